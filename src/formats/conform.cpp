#include "formats/conform.h"

#include <limits>

#include "base/errors.h"
#include "formats/typed/conversion.h"
#include "values/cast.h"
#include "values/first_row.h"
#include "values/gather.h"
#include "values/print.h"
#include "values/type_text.h"

namespace treefold {
namespace {

Column read_dates(const Column& texts, const TypePtr& type, SourceDates& dates) {
  ColumnBuilder builder(type);
  for (std::size_t row = 0; row < texts.size; ++row) {
    if (texts.is_missing(row)) {
      builder.push_missing(texts.state(row));
    } else {
      dates.push(builder, value_text(texts, row));
    }
  }
  return std::move(builder).finish();
}

// The types above the dates stay those of the file, so that `cast` still goes through them.
Column with_dates_read(Column column, const TypePtr& to, SourceDates& dates) {
  if (!column.is_read()) return column;
  const Type& from = *column.type;
  if ((from.kind == Kind::string || from.kind == Kind::json) && dates.reads_spellings_as(*to)) {
    return read_dates(column, to, dates);
  }
  if (from.kind != to->kind || same_type(from, *to)) return column;
  if (from.is_list()) column.children.front() = with_dates_read(column.elements(), to->element, dates);
  const auto matches = match_fields(from, *to);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    try {
      if (matches[i]) column.children[i] = with_dates_read(column.children[i], to->fields[*matches[i]].type, dates);
    } catch (BadValue& bad) {
      bad.inside(spell_name(from.fields[i].name));
      throw;
    }
  }
  return column;
}

// Binary formats have no infinity, so DuckDB stores the highest number of days or ticks, or its negative.
std::optional<std::size_t> find_infinite_date(const Column& column) {
  return first_row_holding(column, std::mem_fn(&Type::is_dated), [](const Column& dates, std::size_t row) {
    const std::int64_t highest = dates.type->kind == Kind::date ? std::numeric_limits<std::int32_t>::max()
                                                                : std::numeric_limits<std::int64_t>::max();
    return dates.at<std::int64_t>(row) == highest || dates.at<std::int64_t>(row) == -highest;
  });
}

void warn_of_infinite_dates(const Batch& batch, const Reading& reading) {
  for (std::size_t field = 0; field < batch.records.children.size(); ++field) {
    const auto row = find_infinite_date(batch.records.children[field]);
    if (!row) continue;
    reading.context.warn(
        warning("infinite-date", reading.span,
                fmt::format("{} holds what DuckDB writes for infinity, which is read as the last or the first date "
                            "that its type can hold",
                            spell_name(batch.records.type->fields[field].name)),
                "replace it with CASE in a step if it should not be written so, and then `allow` this warning"),
        0, ordinal_at(batch.ordinals, *row));
  }
}

// A failure is narrowed down in ever smaller slices, so that the first bad row is found whatever its column.
class Sifter {
 public:
  Sifter(const TypePtr& type, const Reading& reading, const Usage& used)
      : type_(type), reading_(reading), used_(used) {}

  void sift(const Batch& batch) {
    constexpr std::size_t kSlices = 16;
    try {
      Column records = batch.records;
      drop_unused(records, used_);
      records_.push_back(cast(with_dates_read(std::move(records), type_, reading_.dates), type_, CastMode::exact));
      ordinals_.push_back(batch.ordinals);
      return;
    } catch (const BadValue& bad) {
      if (batch.size() == 1) return reject(batch, bad);
    }
    reading_.context.check_cancel();
    const std::size_t step = (batch.size() + kSlices - 1) / kSlices;
    for (std::size_t begin = 0; begin < batch.size(); begin += step) {
      const std::size_t end = std::min(begin + step, batch.size());
      sift(slice(batch, begin, end));
    }
  }

  Batch finish(const Batch& whole) && {
    if (records_.empty()) sift(slice(whole, 0, 0));
    if (records_.size() == 1) return {std::move(records_.front()), std::move(ordinals_.front())};
    return {concatenate(std::move(records_)), concatenate(std::move(ordinals_))};
  }

 private:
  void reject(const Batch& row, const BadValue& bad) const {
    const Ordinal ordinal = ordinal_at(row.ordinals, 0);
    DataPlace place = reading_.context.place_of(ordinal).value_or(DataPlace{});
    place.path = bad.path;
    reading_.rejects.add(ordinal, data_error("bad-value", bad.message).with_place(place).with_hint(bad.hint),
                         row.records, 0);
  }

  const TypePtr& type_;
  const Reading& reading_;
  const Usage& used_;
  std::vector<Column> records_;
  std::vector<Column> ordinals_;
};

}  // namespace

Batch conform(const Batch& batch, const TypePtr& type, const Reading& reading, const Usage& used) {
  warn_of_infinite_dates(batch, reading);
  Sifter sifter(type, reading, used);
  sifter.sift(batch);
  return std::move(sifter).finish(batch);
}

}  // namespace treefold
