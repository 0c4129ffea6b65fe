#include "formats/xlsx/cell_encoder.h"

#include <cmath>

#include "base/errors.h"
#include "base/strings.h"
#include "formats/xlsx/sheet.h"
#include "values/calendar.h"
#include "values/json/encoder.h"
#include "values/print.h"

namespace treefold {
namespace {

using Digits = std::array<char, kLongestScalar>;

// As a spreadsheet counts them: in UTF-16.
std::size_t count_units(std::string_view text) {
  return count_characters(text) + static_cast<std::size_t>(std::ranges::count_if(
                                      text, [](char c) { return static_cast<unsigned char>(c) >= 0xF0; }));
}

}  // namespace

CellEncoder::CellEncoder(Column values, std::uint32_t column)
    : values_(values.type->is_nested() ? encode_json(values) : std::move(values)),
      start_("<c r=\"" + column_letters(column)) {}

void CellEncoder::append_cell(Bytes& out, std::size_t row, std::string_view number) {
  if (values_.is_missing(row)) return;
  const Type& type = *values_.type;
  if (type.kind == Kind::string) return append_text(out, values_.text(row), number);
  if (type.kind == Kind::boolean) {
    append_start(out, number, 0);
    append(out, values_.at<bool>(row) ? R"( t="b"><v>1</v></c>)" : R"( t="b"><v>0</v></c>)");
    width = std::string_view("FALSE ").size();
    return;
  }
  if (type.kind == Kind::real && (values_.at<double>(row) == 0 || std::isnormal(values_.at<double>(row)))) {
    Digits digits{};
    const std::string_view text(digits.data(), write_double(digits.data(), values_.at<double>(row)));
    return append_number(out, number, 0, text, text.size());
  }
  if (type.is_exact() ? append_exact(out, row, number) : type.is_temporal() && append_moment(out, row, number)) return;
  if ((type.is_number() || type.is_temporal()) && texts++ == 0) first_text = row;
  append_text(out, value_text(values_, row), number);
}

// A spreadsheet keeps 15 digits.
bool CellEncoder::append_exact(Bytes& out, std::size_t row, std::string_view number) {
  const Int128 limit = power_of_ten(std::numeric_limits<double>::digits10);
  const int scale = values_.type->scale;
  Int128 significant = values_.digits(row);
  for (int places = scale; places > 0 && (significant >= limit || significant <= -limit) && significant % 10 == 0;
       --places)
    significant /= 10;
  if (significant >= limit || significant <= -limit) return false;
  Digits digits{};
  const std::string_view text(digits.data(), write_scalar(digits.data(), values_, row, Zeros::keep));
  append_number(out, number, static_cast<int>(CellFormat::whole) + std::min(scale, kMostShownPlaces), text,
                text.size());
  return true;
}

// Its clock has milliseconds, and programs disagree about the days before March 1900.
bool CellEncoder::append_moment(Bytes& out, std::size_t row, std::string_view number) {
  constexpr std::int64_t kDayOfEpoch = 25'569;
  constexpr std::int64_t kFirstDay = 61;
  constexpr std::int64_t kLastDay = 2'958'465;
  const Kind kind = values_.type->kind;
  const Moment moment = moment_of(values_.at<std::int64_t>(row), *values_.type);
  const std::int64_t day = kind == Kind::time ? 0 : moment.days + kDayOfEpoch;
  if (moment.nanos % kNanosPerMilli != 0 || (kind != Kind::time && (day < kFirstDay || day > kLastDay))) return false;
  const auto [format, shown] = kind == Kind::date        ? std::pair(CellFormat::date, "yyyy-mm-dd")
                               : kind == Kind::time      ? std::pair(CellFormat::time, "hh:mm:ss")
                               : kind == Kind::timestamp ? std::pair(CellFormat::timestamp, "yyyy-mm-dd hh:mm:ss")
                                                         : std::pair(CellFormat::instant, "yyyy-mm-dd hh:mm:ss UTC");
  const bool has_fraction = moment.nanos % kNanosPerSecond != 0;
  const double days =
      static_cast<double>(day) + (static_cast<double>(moment.nanos) / static_cast<double>(kNanosPerDay));
  Digits digits{};
  char* end = moment.nanos == 0 ? write_integer(digits.data(), day) : write_double(digits.data(), days);
  append_number(out, number, static_cast<int>(format) + (has_fraction ? 1 : 0), {digits.data(), end},
                std::string_view(shown).size() + (has_fraction ? 4 : 0));
  return true;
}

void CellEncoder::append_start(Bytes& out, std::string_view number, int format) const {
  append(out, start_);
  append(out, number);
  append(out, "\" s=\"");
  out.end_at(write_integer(out.room(kLongestScalar), format));
  out.push_back('"');
}

void CellEncoder::append_number(Bytes& out, std::string_view number, int format, std::string_view digits,
                                std::size_t shown) {
  append_start(out, number, format);
  append(out, "><v>");
  append(out, digits);
  append(out, "</v></c>");
  width = std::max(width, shown);
}

void CellEncoder::append_text(Bytes& out, std::string_view text, std::string_view number, CellFormat format) {
  constexpr std::size_t kMostUnits = 32'767;
  if (text.size() > kMostUnits && count_units(text) > kMostUnits) {
    throw BadValue(fmt::format("it has {}, and a cell holds {}", counted(count_units(text), "character"),
                               fmt::group_digits(kMostUnits)),
                   "shorten it in a step, or write another format");
  }
  if (text.size() > width) width = std::max(width, count_characters(text));
  append_start(out, number, static_cast<int>(text.empty() ? CellFormat::empty_text : format));
  const bool keeps_spaces =
      !text.empty() && (is_space(text.front()) || is_space(text.back()) || text.find('\n') != std::string_view::npos);
  append(out, keeps_spaces ? R"( t="inlineStr"><is><t xml:space="preserve">)" : R"( t="inlineStr"><is><t>)");
  append_cell_text(out, text);
  append(out, "</t></is></c>");
}

}  // namespace treefold
