#include "engine/spill/pieces.h"

#include "base/strings.h"
#include "engine/morsels.h"
#include "engine/spill/routes.h"
#include "values/print.h"

namespace treefold {
namespace {

// A table for each input of the stage.
using Piece = std::vector<Table>;

class TransformScan final : public Scan {
 public:
  TransformScan(std::unique_ptr<Scan> input, std::unique_ptr<Transform> transform)
      : input_(std::move(input)), transform_(std::move(transform)) {}

  Morsel next(std::size_t bytes) override {
    Morsel read = input_->next(bytes);
    if (!read) return nullptr;
    return [this, read = std::move(read)] { return transform_->apply(read(), [](const auto& step) { step(); }); };
  }

 private:
  std::unique_ptr<Scan> input_;
  std::unique_ptr<Transform> transform_;
};

class Divider {
 public:
  Divider(const Stage& stage, const Piece& whole, Workspace& workspace) : workspace_(&workspace) {
    if (const auto* op = dynamic_cast<const LookupOperator*>(stage.op.get())) keyed_ = op->keyed_inputs();
    // Every piece may as well have all of a small input. Not so a link's, whose rows without a parent are counted here.
    const std::size_t small = workspace.piece_weight() / (4 * whole.size());
    std::erase_if(keyed_, [&](const KeyedInput& of) { return !of.link_field && whole[of.input].weight() <= small; });
    for (std::size_t i = 1; i < whole.size(); ++i) {
      if (whole[i].weight() <= workspace.most_weight() || std::ranges::count(keyed_, i, &KeyedInput::input) > 0)
        continue;
      throw workspace.too_heavy(fmt::format("for {}, all rows of {}", stage.output, stage.inputs[i]), whole[i].weight(),
                                "tie them to the other rows by 'link', or by an equality");
    }
  }

  std::vector<Piece> divide(Piece whole, Summary& summary) {
    if (keyed_.empty()) return {std::move(whole)};
    const std::size_t count = workspace_->pieces_for(weight(whole, keyed_.size()));
    return divide(std::move(whole), keyed_.size(), count, &summary);
  }

 private:
  // Of the first so many keyed inputs.
  [[nodiscard]] std::size_t weight(const Piece& piece, std::size_t routed) const {
    std::size_t total = 0;
    for (const KeyedInput& keyed : std::span(keyed_).first(routed)) total += piece[keyed.input].weight();
    return total;
  }

  // Only the first `routed` of the keyed inputs are divided; all pieces share the others.
  std::vector<Piece> divide(Piece whole, std::size_t routed, std::size_t count, Summary* summary = nullptr) {
    std::vector<Piece> pieces;
    for (Table& rows : whole.front().cut(count)) pieces.emplace_back(whole).front() = std::move(rows);
    std::size_t whole_weight = 0;
    for (std::size_t next = 0; next < routed; ++next) {
      const KeyedInput& keyed = keyed_[next];
      Table wanted = wishes(keyed, pieces);
      whole_weight += whole[keyed.input].weight();
      for (Piece& piece : pieces) piece[keyed.input] = Table();
      Routed result = route(std::exchange(whole[keyed.input], Table()), keyed.offered(workspace_->context()),
                            std::move(wanted), pieces.size(), *workspace_);
      for (std::size_t i = 0; i < pieces.size(); ++i) pieces[i][keyed.input] = std::move(result.tables[i]);
      if (summary != nullptr && keyed.link_field) {
        summary->links.push_back({*keyed.link_field, keyed.label, result.rows_without_place});
      }
      pieces = refine(std::move(pieces), next + 1, whole_weight);
    }
    return pieces;
  }

  std::vector<Piece> refine(std::vector<Piece> pieces, std::size_t routed, std::size_t whole_weight) {
    // Where a cut has hardly helped, most rows look up the same keys.
    constexpr std::size_t kPiecesWhenStuck = 16;
    std::vector<Piece> refined;
    for (Piece& piece : pieces) {
      const std::size_t own = weight(piece, routed);
      const bool is_stuck = own > whole_weight - (whole_weight / 8);
      const bool is_one_row = piece.front().rows() == 1;
      if (own <= (is_stuck || is_one_row ? workspace_->most_weight() : workspace_->piece_weight())) {
        refined.push_back(std::move(piece));
        continue;
      }
      if (is_one_row) throw key_error(piece, routed);
      const std::size_t count = std::max(workspace_->pieces_for(own), is_stuck ? kPiecesWhenStuck : 0);
      std::ranges::move(divide(std::move(piece), routed, count), std::back_inserter(refined));
    }
    return refined;
  }

  [[nodiscard]] Table wishes(const KeyedInput& keyed, const std::vector<Piece>& pieces) const {
    Context& context = workspace_->context();
    TableKeeper writer(wishes_type(), *workspace_);
    std::mutex mutex;
    for (std::size_t place = 0; place < pieces.size(); ++place) {
      const Piece& piece = pieces[place];
      std::vector<Batch> inputs(piece.size());
      for (const std::size_t need : keyed.needs) inputs[need] = piece[need].load(context.threads);
      const KeysOfBatch wanted = keyed.wanted(inputs, context);
      MorselRun run(context.threads);
      drain(*scan_of(piece.front(), *workspace_), run, context, [&](const Batch& batch, std::size_t) {
        Table::Part part = writer.prepare(wishes_for(wanted(batch), place));
        const std::scoped_lock lock(mutex);
        writer.add(std::move(part));
      });
    }
    return writer.finish();
  }

  [[nodiscard]] Error key_error(const Piece& piece, std::size_t routed) const {
    Context& context = workspace_->context();
    const KeyedInput& heaviest = *std::ranges::max_element(
        std::span(keyed_).first(routed), {}, [&](const KeyedInput& keyed) { return piece[keyed.input].weight(); });
    const Table& rows = piece[heaviest.input];
    const std::string what =
        fmt::format("the {} of {} that one record looks up, starting with the key {},", counted(rows.rows(), "row"),
                    heaviest.label, show_key(heaviest.offered(context)(rows.first_row()).columns));
    return workspace_->too_heavy(what, weight(piece, routed), "use fewer of their columns")
        .with_place(context.place_of(ordinal_at(piece.front().first_row().ordinals, 0)));
  }

  Workspace* workspace_;
  std::vector<KeyedInput> keyed_;
};

}  // namespace

std::string show_key(std::span<const Column> key) {
  std::vector<std::string> values;
  for (const Column& column : key) values.push_back(show_value(column, 0));
  return join(values, ", ");
}

std::unique_ptr<Scan> transformed(std::unique_ptr<Scan> input, std::unique_ptr<Transform> transform) {
  return std::make_unique<TransformScan>(std::move(input), std::move(transform));
}

std::unique_ptr<Scan> run_in_pieces(const Stage& stage, std::vector<Table> inputs, Workspace& workspace,
                                    Summary& summary) {
  Divider divider(stage, inputs, workspace);
  std::vector<Piece> pieces = divider.divide(std::move(inputs), summary);
  return chain(
      [&stage, &workspace, pieces = std::move(pieces), next = std::size_t{0}]() mutable -> std::shared_ptr<Scan> {
        if (next == pieces.size()) return nullptr;
        const Piece piece = std::move(pieces[next++]);
        std::vector<Batch> tables(piece.size());
        for (std::size_t i = 1; i < piece.size(); ++i) tables[i] = piece[i].load(workspace.context().threads);
        return transformed(scan_of(piece.front(), workspace),
                           stage.streaming()->start(std::move(tables), workspace.context()));
      });
}

}  // namespace treefold
