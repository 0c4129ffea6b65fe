// Reads the files of a source as one type. A record's position is its row, from 0.
#include <parquet/metadata.h>

#include <future>
#include <numeric>

#include "base/errors.h"
#include "base/parallel.h"
#include "formats/arrow/status.h"
#include "formats/parquet/parquet.h"
#include "formats/parquet/row_group.h"
#include "values/cast.h"
#include "values/gather.h"
#include "values/type_text.h"

namespace treefold {
namespace {

constexpr std::size_t kMostOpenRowGroups = 8;

// Calls `visit(from, to)` for the parts of `from` that a cast changes as a whole; `to` is null for a field that it
// lacks. A BadValue gets the path.
template <class Visit>
void each_conversion(const Type& from, const Type* to, const Visit& visit) {
  if (to == nullptr || from.kind != to->kind || !from.is_nested()) {
    visit(from, to);
  } else if (from.is_list()) {
    each_conversion(*from.element, to->element.get(), visit);
  } else {
    const auto matches = match_fields(from, *to);
    for (std::size_t i = 0; i < matches.size(); ++i) {
      try {
        each_conversion(*from.fields[i].type, matches[i] ? to->fields[*matches[i]].type.get() : nullptr, visit);
      } catch (BadValue& bad) {
        bad.inside(spell_name(from.fields[i].name));
        throw;
      }
    }
  }
}

void check_castable(const Type& from, const Type* to) {
  if (to == nullptr)
    throw BadValue("the file has a field that is not in the schema", "add it to the schema or the type");
  if (can_cast(from, *to)) return;
  throw BadValue(
      fmt::format("the file holds {} here, which cannot become {}", brief_type_name(from), brief_type_name(*to)),
      "the types json and string hold any value");
}

// A glob may have exact numbers in one file and doubles in another.
void warn_of_rounding(const Type& file, const Span& span, Inference& inference) {
  constexpr int kAlwaysInDouble = 15;
  const auto matches = match_fields(file, *inference.type);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const Field& field = inference.type->fields[matches[i].value()];
    bool may_round = false;
    each_conversion(*file.fields[i].type, field.type.get(), [&](const Type& from, const Type* to) {
      may_round |=
          to && to->kind == Kind::real && from.is_exact() && from.whole_digits() + from.scale > kAlwaysInDouble;
    });
    if (!may_round) continue;
    inference.warnings.emplace_back(
        field.name, warning("mixed-numbers", span,
                            fmt::format("{} is exact in one file and a double in another; it is read as a double, "
                                        "which rounds numbers of over {} digits",
                                        spell_name(field.name), kAlwaysInDouble),
                            "give it the type json or a decimal in `types`"));
  }
}

// A cast fills the fields that a file lacks, and a struct may be read for its outline alone.
void drop_unused(Column& column, const Usage& usage) {
  if (usage.is_whole()) return;
  if (column.type->kind == Kind::array) drop_unused(column.children.front(), usage);
  for (std::size_t i = 0; i < column.type->fields.size(); ++i) {
    if (const Usage* field = usage.field(i)) {
      drop_unused(column.children[i], *field);
    } else {
      column.children[i] = {.size = column.size};
    }
  }
}

class ParquetScan : public Scan {
 public:
  ParquetScan(const Reading& reading, std::size_t file, std::shared_ptr<const Selection> selection, TypePtr type,
              const Usage& usage)
      : reading_(reading),
        file_(file),
        selection_(std::move(selection)),
        type_(std::move(type)),
        usage_(usage),
        unreported_bytes_(reading.files[file].stored_bytes()) {
    const parquet::FileMetaData& metadata = selection_->file->metadata();
    for (int group = 0; group < metadata.num_row_groups(); ++group) {
      const std::int64_t rows = metadata.RowGroup(group)->num_rows();
      if (rows < 0) throw ArrowFailure("a row group has a negative number of rows");
      rows_ += static_cast<std::uint64_t>(rows);
    }
  }

  Morsel next(std::size_t bytes) override {
    if (chunk_offset_ == chunk_rows_ && !start_chunk()) {
      report(unreported_bytes_);
      return nullptr;
    }
    // Equal parts of up to twice the size that is wanted, since cutting a chunk costs a copy.
    const std::size_t left = chunk_rows_ - chunk_offset_;
    const std::size_t wanted = std::max<std::size_t>(1, bytes / group_->row_bytes());
    const std::size_t rows = left / (1 + ((left - 1) / (2 * wanted)));
    report(static_cast<std::uint64_t>(Int128{unreported_bytes_} * rows / (rows_ - row_)));
    const std::size_t offset = std::exchange(chunk_offset_, chunk_offset_ + rows);
    const Ordinal first = reading_.ordinals[file_] + std::exchange(row_, row_ + rows);
    return [chunk = chunk_, group = group_, later = later_, offset, rows, first] {
      // The chunk's first morsel is most likely decoding it now.
      for (bool helps = offset != 0; helps && chunk.wait_for(std::chrono::seconds(0)) != std::future_status::ready;) {
        helps = group->help(later);
      }
      Vec<Ordinal> ordinals(rows);
      std::iota(ordinals.begin(), ordinals.end(), first);
      return Batch{slice(chunk.get(), offset, offset + rows), ordinal_column(std::move(ordinals))};
    };
  }

 private:
  void report(std::uint64_t bytes) {
    unreported_bytes_ -= bytes;
    if (reading_.context.on_bytes_read) reading_.context.on_bytes_read(bytes);
  }

  bool start_row_group() {
    const std::size_t wanted = std::min(reading_.context.threads, kMostOpenRowGroups);
    try {
      while (later_.size() < wanted && opened_groups_ < selection_->file->metadata().num_row_groups()) {
        later_.push_back(std::make_shared<RowGroupDecoder>(selection_, opened_groups_++,
                                                           later_.empty() ? row_ : later_.back()->end_row()));
      }
    } catch (...) {
      rethrow_in_file(selection_->file->name());
    }
    if (later_.empty()) return false;
    group_ = later_.front();
    later_.pop_front();
    next_chunk_ = 0;
    return true;
  }

  bool start_chunk() {
    while (!group_ || row_ == group_->end_row()) {
      if (!start_row_group()) return false;
    }
    chunk_offset_ = 0;
    chunk_rows_ = group_->rows_in(next_chunk_);
    // The first of the chunk's morsels to run decodes it.
    chunk_ = std::async(std::launch::deferred, [group = group_, later = later_, chunk = next_chunk_++, type = type_,
                                                &usage = usage_, &input = reading_.files[file_], first_row = row_] {
      try {
        Column records = cast(group->take(chunk, later), type, CastMode::exact);
        drop_unused(records, usage);
        return records;
      } catch (...) {
        rethrow_in_file(input.name(), first_row);
      }
    });
    return true;
  }

  const Reading& reading_;
  std::size_t file_;
  std::shared_ptr<const Selection> selection_;
  TypePtr type_;
  const Usage& usage_;
  std::uint64_t unreported_bytes_;
  std::uint64_t rows_ = 0;
  std::uint64_t row_ = 0;

  int opened_groups_ = 0;
  std::shared_ptr<RowGroupDecoder> group_;
  RowGroupDecoder::Queue later_;

  std::size_t next_chunk_ = 0;
  std::shared_future<Column> chunk_;
  std::size_t chunk_rows_ = 0;
  std::size_t chunk_offset_ = 0;
};

class ParquetReader : public Reader {
 public:
  explicit ParquetReader(const Reading& reading) : reading_(reading), nanosecond_leaves_(reading.files.size()) {}

  Inference infer(Extent /*extent*/) override {
    std::vector<TypePtr> types(reading_.files.size());
    parallel_for(reading_.context.threads, types.size(), [&](std::size_t file) { types[file] = open(file)->type(); });
    types.erase(std::unique(types.begin(), types.end(), [](const auto& a, const auto& b) { return same_type(*a, *b); }),
                types.end());
    Inference inference{.type = types.front()};
    for (const TypePtr& type : types) inference.type = common_type(inference.type, type, Clash::become_json);
    for (const TypePtr& type : types) warn_of_rounding(*type, reading_.span, inference);
    return inference;
  }

  std::unique_ptr<Scan> scan(std::size_t file, const TypePtr& type, const Usage& usage) override {
    const auto selection = std::make_shared<Selection>(open(file));
    try {
      each_conversion(*selection->file->type(), type.get(), check_castable);
      selection->fields = selection->file->select(*type, usage);
      return std::make_unique<ParquetScan>(reading_, file, selection, type, usage);
    } catch (...) {
      rethrow_in_file(selection->file->name());
    }
  }

  [[nodiscard]] DataPlace locate(std::size_t file, std::uint64_t position) const override {
    return {.file = reading_.files[file].name(), .row = position + 1};
  }

 private:
  // Footers are read again for each scan: those of a large glob would fill the memory.
  std::unique_ptr<ParquetFile> open(std::size_t file) {
    reading_.context.check_cancel();
    try {
      return std::make_unique<ParquetFile>(reading_.files[file], reading_.context, nanosecond_leaves_[file]);
    } catch (...) {
      rethrow_in_file(reading_.files[file].name());
    }
  }

  const Reading& reading_;
  std::vector<std::optional<std::set<int>>> nanosecond_leaves_;
};

}  // namespace

std::unique_ptr<Reader> make_parquet_reader(Reading& reading) { return std::make_unique<ParquetReader>(reading); }

}  // namespace treefold
