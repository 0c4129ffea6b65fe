#include "engine/spill/pieces.h"

#include "base/strings.h"
#include "engine/morsels.h"
#include "engine/numbering.h"
#include "engine/spill/ranges.h"
#include "engine/spill/routes.h"
#include "engine/spill/shuffle.h"
#include "values/print.h"

namespace treefold {
namespace {

// A table for each input of the stage.
using Piece = std::vector<Table>;

constexpr std::size_t kSampleBytes = std::size_t{1} << 20U;

class Divider {
 public:
  Divider(const Stage& stage, const Piece& whole, Workspace& workspace)
      : workspace_(&workspace), keyed_(stage.streaming()->keyed_inputs()) {
    // Every piece may as well have all of a small input. Not so a link's, whose rows without a parent are counted here.
    const std::size_t small = workspace.piece_budget() / (4 * whole.size());
    std::erase_if(keyed_,
                  [&](const KeyedInput& of) { return !of.link_field && whole[of.input].estimated_bytes() <= small; });
    for (std::size_t i = 1; i < whole.size(); ++i) {
      if (whole[i].estimated_bytes() <= workspace.hard_budget() ||
          std::ranges::count(keyed_, i, &KeyedInput::input) > 0)
        continue;
      throw workspace.over_budget_error(fmt::format("for {}, all rows of {}", stage.output, stage.inputs[i]),
                                        whole[i].estimated_bytes(),
                                        "tie them to the other rows by 'link', or by an equality");
    }
  }

  std::vector<Piece> divide(Piece whole, Summary& summary) {
    if (keyed_.empty()) return {std::move(whole)};
    const std::size_t count = workspace_->pieces_for(estimated_bytes(whole, keyed_.size()));
    is_by_key = is_many_to_many(whole);
    return divide(std::move(whole), keyed_.size(), is_by_key ? 2 * count : count, &summary);
  }

  // The pieces are not runs of rows. Each row has its number in its ordinal instead.
  bool is_by_key = false;

 private:
  // Of the first so many keyed inputs.
  [[nodiscard]] std::size_t estimated_bytes(const Piece& piece, std::size_t routed) const {
    std::size_t total = 0;
    for (const KeyedInput& keyed : std::span(keyed_).first(routed)) total += piece[keyed.input].estimated_bytes();
    return total;
  }

  // Every run of rows would then need much of the same build rows.
  [[nodiscard]] bool is_many_to_many(const Piece& whole) const {
    const KeyedInput& keyed = keyed_.front();
    const Table& build = whole[keyed.input];
    if (whole.front().rows() < 2 || build.rows() < 2 ||
        2 * build.estimated_bytes() < estimated_bytes(whole, keyed_.size()))
      return false;
    const auto sample = [&](const Table& table) {
      return table.cut_to(std::max(workspace_->run_budget(), kSampleBytes)).front().load();
    };
    const Batch probing = sample(whole.front());
    return !probing.ordinals.numbers && has_many_repeats(probe_keys(keyed, whole)(probing)) &&
           has_many_repeats(keyed.build_keys(workspace_->context())(sample(build)));
  }

  // By key where that still parts the rows, and otherwise into runs.
  std::vector<Table> cut(const Piece& whole, std::size_t count, bool is_first) {
    if (!is_by_key) return whole.front().cut(count);
    const KeysOfBatch wanted = probe_keys(keyed_.front(), whole);
    const auto partitioner = [&, round = rounds_++](Batch& batch, std::uint64_t rows_before) {
      if (is_first) batch.ordinals.numbers = numbers_from(static_cast<std::int64_t>(rows_before) + 1, batch.size());
      return assign_probing_rows(wanted(batch), batch.size(), count, round);
    };
    std::vector<Table> parts = scatter(whole.front(), count, partitioner, *workspace_);
    std::erase_if(parts, [](const Table& part) { return part.rows() == 0; });
    return parts.size() > 1 ? parts : parts.front().cut(count);
  }

  // Only the first `routed` of the keyed inputs are divided; all pieces share the others.
  std::vector<Piece> divide(Piece whole, std::size_t routed, std::size_t count, Summary* summary = nullptr) {
    std::vector<Piece> pieces;
    for (Table& rows : cut(whole, count, summary != nullptr)) pieces.emplace_back(whole).front() = std::move(rows);
    std::size_t whole_bytes = 0;
    for (std::size_t next = 0; next < routed; ++next) {
      const KeyedInput& keyed = keyed_[next];
      Table wanted = probes(keyed, pieces);
      whole_bytes += whole[keyed.input].estimated_bytes();
      for (Piece& piece : pieces) piece[keyed.input] = Table();
      Routed result = route(std::exchange(whole[keyed.input], Table()), keyed.build_keys(workspace_->context()),
                            std::move(wanted), pieces.size(), *workspace_);
      for (std::size_t i = 0; i < pieces.size(); ++i) pieces[i][keyed.input] = std::move(result.tables[i]);
      if (summary != nullptr && keyed.link_field) {
        summary->links.push_back({*keyed.link_field, keyed.label, result.unrouted_rows});
      }
      pieces = refine(std::move(pieces), next + 1, whole_bytes);
    }
    return pieces;
  }

  std::vector<Piece> refine(std::vector<Piece> pieces, std::size_t routed, std::size_t whole_bytes) {
    // Where a cut has hardly helped, most rows look up the same keys.
    constexpr std::size_t kPiecesWhenStuck = 16;
    std::vector<Piece> refined;
    for (Piece& piece : pieces) {
      const std::size_t own = estimated_bytes(piece, routed);
      const bool is_stuck = own > whole_bytes - (whole_bytes / 8);
      const bool is_one_row = piece.front().rows() == 1;
      if (own <= (is_stuck || is_one_row ? workspace_->hard_budget() : workspace_->piece_budget())) {
        refined.push_back(std::move(piece));
        continue;
      }
      if (is_one_row) {
        std::ranges::move(divide_matches(piece, routed), std::back_inserter(refined));
        continue;
      }
      const std::size_t count = std::max(workspace_->pieces_for(own), is_stuck ? kPiecesWhenStuck : 0);
      std::ranges::move(divide(std::move(piece), routed, count), std::back_inserter(refined));
    }
    return refined;
  }

  // For a piece of one row, of which the input that was routed last has too many matches.
  [[nodiscard]] std::vector<Piece> divide_matches(const Piece& piece, std::size_t routed) const {
    const KeyedInput& keyed = keyed_[routed - 1];
    // The results of several probes would be interleaved.
    const auto probes_once = [&] { return probe_keys(keyed, piece)(piece.front().first_row()).rows.size() == 1; };
    const bool others_fit = estimated_bytes(piece, routed - 1) <= workspace_->hard_budget();
    if (keyed.matches == KeyedInput::Matches::all_at_once || !others_fit || !probes_once())
      throw key_error(piece, routed);
    std::vector<Piece> parts;
    for (Table& rows : piece[keyed.input].cut_to(workspace_->run_budget() * 2)) {
      parts.emplace_back(piece)[keyed.input] = std::move(rows);
      if (keyed.matches == KeyedInput::Matches::any_one) break;
    }
    return parts;
  }

  [[nodiscard]] KeysOfBatch probe_keys(const KeyedInput& keyed, const Piece& piece) const {
    std::vector<Batch> inputs(piece.size());
    for (const std::size_t need : keyed.needs) inputs[need] = piece[need].load(workspace_->context().threads);
    return keyed.probe_keys(inputs, workspace_->context());
  }

  [[nodiscard]] Table probes(const KeyedInput& keyed, const std::vector<Piece>& pieces) const {
    Context& context = workspace_->context();
    TableKeeper writer(probe_keys_type(), *workspace_);
    for (std::size_t partition = 0; partition < pieces.size(); ++partition) {
      const Piece& piece = pieces[partition];
      const KeysOfBatch wanted = probe_keys(keyed, piece);
      MorselRun run(context.threads);
      drain(morsels_of(piece.front(), *workspace_), run, context,
            [&](const Batch& batch, MorselRun::Part) { writer.take(probe_key_records(wanted(batch), partition)); });
    }
    return writer.finish();
  }

  [[nodiscard]] Error key_error(const Piece& piece, std::size_t routed) const {
    Context& context = workspace_->context();
    const KeyedInput& largest =
        *std::ranges::max_element(std::span(keyed_).first(routed), {},
                                  [&](const KeyedInput& keyed) { return piece[keyed.input].estimated_bytes(); });
    const Table& rows = piece[largest.input];
    const std::string what =
        fmt::format("the {} of {} that one record looks up, starting with the key {},", counted(rows.rows(), "row"),
                    largest.label, show_key(largest.build_keys(context)(rows.first_row()).columns));
    return workspace_->over_budget_error(what, estimated_bytes(piece, routed), "use fewer of their columns")
        .with_place(context.place_of(ordinal_at(piece.front().first_row().ordinals, 0)));
  }

  Workspace* workspace_;
  std::vector<KeyedInput> keyed_;
  int rounds_ = 0;
};

}  // namespace

std::string show_key(std::span<const Column> key) {
  std::vector<std::string> values;
  for (const Column& column : key) values.push_back(show_value(column, 0));
  return join(values, ", ");
}

Morsels run_in_pieces(const Stage& stage, std::vector<Table> inputs, Workspace& workspace, Summary& summary) {
  Divider divider(stage, inputs, workspace);
  std::vector<Piece> pieces = divider.divide(std::move(inputs), summary);
  Morsels results = chain([&stage, &workspace, pieces = std::move(pieces), next = std::size_t{0}]() mutable -> Morsels {
    if (next == pieces.size()) return nullptr;
    const Piece piece = std::move(pieces[next++]);
    std::vector<Batch> tables(piece.size());
    for (std::size_t i = 1; i < piece.size(); ++i) tables[i] = piece[i].load(workspace.context().threads);
    return transformed(morsels_of(piece.front(), workspace),
                       stage.streaming()->start({workspace.context(), std::move(tables), stage.wanted}));
  });
  if (!divider.is_by_key) return results;
  Table all = collect(results, stage.type, workspace);
  if (all.rows() == 0) return morsels_of(all, workspace);
  return run_in_ranges({.output = stage.output, .type = stage.type, .op = first_row_order()}, std::move(all), workspace,
                       true);
}

}  // namespace treefold
