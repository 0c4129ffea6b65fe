// A null is nothing and an empty text is `""`. A cell is quoted only where it must be, and lines end in LF.
#include <algorithm>

#include "base/byte_masks.h"
#include "base/errors.h"
#include "base/strings.h"
#include "formats/csv/csv.h"
#include "formats/csv/options.h"
#include "formats/text/buffer_pool.h"
#include "formats/text/text_output.h"
#include "storage/encoding.h"
#include "values/builder.h"
#include "values/json/encoder.h"
#include "values/number.h"
#include "values/print.h"

namespace treefold {
namespace {

// With quotes and spaces, another program's spelling of a header may be so many times as long as ours.
constexpr std::size_t kHeaderSlack = 16;

// Over all texts of a column at once.
template <class... Chars>
bool holds_any(const Column& texts, Chars... wanted) {
  const std::string_view bytes = texts.all_bytes();
  for (std::size_t at = 0; at < bytes.size(); at += kBlockBytes) {
    if ((match_block(bytes.data() + at, wanted...) & bits_inside(at, bytes.size())) != 0) return true;
  }
  return false;
}

// Which texts go in quotes.
struct Quoting {
  char delimiter;
  // In a header, in a lone column and in a table without a header, any usual delimiter could mislead a reader that has
  // to find the true one. So could what it would take for padding, for a mark of the encoding or for `sep=;`.
  bool guards_all_delimiters;

  [[nodiscard]] bool applies(std::string_view text) const {
    const auto is_special = [mark = delimiter](char c) { return (c == mark) | (c == '"') | (c == '\n') | (c == '\r'); };
    if (any_byte(text, is_special)) return true;
    return guards_all_delimiters && !text.empty() &&
           (text.find_first_of(kUsualDelimiters) != std::string_view::npos || is_space(text.front()) ||
            text.starts_with(kUtf8Mark) || equal_ignoring_case(text.substr(0, 4), "sep="));
  }
  [[nodiscard]] bool applies_to_any(const Column& texts) const {
    return guards_all_delimiters || holds_any(texts, delimiter, '"', '\n', '\r');
  }
};

char* write_quoted(char* out, std::string_view text) {
  *out++ = '"';
  for (const char c : text) {
    *out++ = c;
    if (c == '"') *out++ = c;
  }
  *out++ = '"';
  return out;
}

// Numbers, dates and text stay as they are, and all else becomes text.
Column as_cells(const Column& column, char delimiter) {
  const Type& type = *column.type;
  if (type.is_nested()) return encode_json(column);
  const bool holds_delimiter = delimiter == ':' && type.is_temporal();
  if (type.kind != Kind::json && type.kind != Kind::binary && !holds_delimiter) return column;
  ColumnBuilder texts(plain_type(Kind::string));
  for (std::size_t row = 0; row < column.size; ++row) {
    if (column.is_missing(row)) {
      texts.push_missing();
    } else if (type.kind == Kind::json && !column.text(row).starts_with('"')) {
      texts.push_padded(column.text(row));
    } else {
      texts.push(value_text(column, row));
    }
  }
  return std::move(texts).finish();
}

// Whether a spreadsheet would run it. It looks past leading tabs and line ends.
inline bool is_formula(std::string_view text) {
  if (text.empty() || text[0] > '@') return false;  // most texts start with a letter
  while (!text.empty() && text[0] != ' ' && is_space(text[0])) text.remove_prefix(1);
  if (text.size() < 2 || (text[0] != '=' && text[0] != '@' && text[0] != '+' && text[0] != '-')) return false;
  return !scan_numeral(text, NumberGrammar::lenient);
}

// `@name`, which Treefold makes of an XML attribute. It has no brackets with which to call anything.
bool is_attribute_name(std::string_view name) {
  return name.starts_with('@') && std::ranges::all_of(name.substr(1), [](char c) {
           return is_word_byte(c) || c == '.' || c == '-' || c == ':';
         });
}

std::optional<std::size_t> find_row_of_nulls(const Batch& batch) {
  const std::vector<Column>& columns = batch.records.children;
  const auto may_be_null = [](const Column& column) { return static_cast<bool>(column.states); };
  if (!std::ranges::all_of(columns, may_be_null)) return std::nullopt;
  for (std::size_t row = 0; row < batch.size(); ++row) {
    if (std::ranges::all_of(columns, [&](const Column& column) { return column.is_missing(row); })) return row;
  }
  return std::nullopt;
}

std::optional<std::size_t> find_formula(const Column& cells) {
  if (cells.type->kind != Kind::string || !holds_any(cells, '=', '@', '+', '-')) return std::nullopt;
  for (std::size_t row = 0; row < cells.size; ++row) {
    if (is_formula(cells.text(row))) return row;
  }
  return std::nullopt;
}

Column guard_formulas(const Column& texts) {
  ColumnBuilder guarded(plain_type(Kind::string));
  for (std::size_t row = 0; row < texts.size; ++row) {
    if (texts.is_missing(row)) {
      guarded.push_missing();
      continue;
    }
    if (is_formula(texts.text(row))) guarded.text_bytes().push_back('\'');
    guarded.push_padded(texts.text(row));
  }
  return std::move(guarded).finish();
}

// The trimmed cells of the first row.
std::vector<std::string> read_header(std::string_view text, char delimiter) {
  if (text.starts_with(kUtf8Mark)) text.remove_prefix(kUtf8Mark.size());
  std::vector<std::string> names(1);
  bool is_quoted = false;
  for (std::size_t at = 0; at < text.size() && (is_quoted || text[at] != '\n'); ++at) {
    if (text[at] == '"') {
      if (!is_quoted && at > 0 && text[at - 1] == '"') names.back() += '"';
      is_quoted = !is_quoted;
    } else if (text[at] == delimiter && !is_quoted) {
      names.emplace_back();
    } else {
      names.back() += text[at];
    }
  }
  for (std::string& name : names) name = std::string(trim(name));
  return names;
}

class CellWriter {
 public:
  CellWriter(Column cells, Quoting quoting)
      : cells_(std::move(cells)),
        kind_(cells_.type->layout() == Layout::bytes ? Kind::string : cells_.type->kind),
        quoting_(quoting),
        may_need_quotes_(kind_ == Kind::string && quoting.applies_to_any(cells_)),
        shortcut_(find_shortcut()) {}

  // For all rows, each with a delimiter.
  [[nodiscard]] std::size_t most_bytes() const {
    if (kind_ != Kind::string) return cells_.size * (kLongestScalar + 1);
    return (cells_.all_bytes().size() * (may_need_quotes_ ? 2 : 1)) + (cells_.size * 3);
  }

  [[gnu::always_inline]] char* write(char* out, std::size_t row) const {
    if (shortcut_ == Shortcut::integers) return write_integer(out, cells_.at<std::int64_t>(row));
    if (shortcut_ == Shortcut::bare_texts) {
      const std::string_view text = cells_.text(row);
      if (!text.empty()) return copy_padded(out, text.data(), text.size());
    }
    return write_any(out, row);
  }

 private:
  // The commonest columns need no questions for each cell.
  enum class Shortcut : std::uint8_t { none, integers, bare_texts };

  [[nodiscard]] Shortcut find_shortcut() const {
    if (cells_.states) return Shortcut::none;
    if (kind_ == Kind::integer) return Shortcut::integers;
    return kind_ == Kind::string && !may_need_quotes_ ? Shortcut::bare_texts : Shortcut::none;
  }

  [[gnu::noinline]] char* write_any(char* out, std::size_t row) const {
    if (cells_.is_missing(row)) return out;
    if (kind_ == Kind::integer) return write_integer(out, cells_.at<std::int64_t>(row));
    if (kind_ != Kind::string) return write_scalar(out, cells_, row, Zeros::keep);
    const std::string_view text = cells_.text(row);
    if (text.empty() || (may_need_quotes_ && quoting_.applies(text))) return write_quoted(out, text);
    return copy_padded(out, text.data(), text.size());
  }

  Column cells_;
  Kind kind_;
  Quoting quoting_;
  bool may_need_quotes_;
  Shortcut shortcut_;
};

class CsvWriter final : public Writer {
 public:
  CsvWriter(const Writing& writing, char delimiter)
      : writing_(writing), delimiter_(delimiter), is_for_excel_(writing.options.flag("excel")) {
    if (const Yaml* option = writing.options.find("delimiter")) delimiter_ = delimiter_of(*option);
    if (is_for_excel_) preamble_ = kUtf8Mark;
    std::vector<std::string> names = writing_.type->field_names();
    has_header_ = writing.options.flag("header", true) && !names.empty();
    if (!has_header_) return;
    for (std::string& name : names) {
      if (is_formula(name)) guard_name(name);
      if (name.empty() || Quoting{delimiter_, true}.applies(name)) name = enclose(name, '"');
    }
    preamble_ += join(names, {&delimiter_, 1}) + '\n';
  }

  void begin(OutputStream& output) override {
    output_ = &output;
    output.write(preamble_);
  }

  std::function<void()> prepare(const Batch& batch) override {
    const std::vector<Column>& columns = batch.records.children;
    std::vector<CellWriter> writers;
    writers.reserve(columns.size());
    std::size_t most_bytes = batch.size();
    if (const auto row = find_row_of_nulls(batch)) warn_of_empty_row(ordinal_at(batch.ordinals, *row));
    const Quoting quoting{delimiter_, columns.size() == 1 || !has_header_};
    for (const Column& column : columns) {
      Column cells = as_cells(column, delimiter_);
      const std::optional<std::size_t> formula = find_formula(cells);
      if (formula && is_for_excel_) cells = guard_formulas(cells);
      if (formula && !is_for_excel_) warn_of_formula(ordinal_at(batch.ordinals, *formula));
      most_bytes += writers.emplace_back(std::move(cells), quoting).most_bytes();
    }
    const std::shared_ptr<Bytes> text = buffers_.borrow();
    char* out = text->room(most_bytes);
    const char delimiter = delimiter_;
    // A write through `out` could change anything that is not a local, so that it would be read again.
    const std::span<const CellWriter> in_turn = writers;
    for (std::size_t row = 0, rows = batch.size(); row < rows; ++row) {
      for (const CellWriter& writer : in_turn) {
        out = writer.write(out, row);
        *out++ = delimiter;
      }
      out -= in_turn.empty() ? 0 : 1;
      *out++ = '\n';
    }
    text->end_at(out);
    return [this, text] { output_->write(view(*text)); };
  }

  void finish() override { buffers_.release_spares(); }

  [[nodiscard]] Seam seam(InputStream& old) const override {
    const std::vector<std::string> found =
        read_header(read_lines_to_end(old, preamble_.size() * kHeaderSlack), delimiter_);
    const std::vector<std::string> wanted = read_header(preamble_, delimiter_);
    if (has_header_ && found != wanted) {
      const std::string_view between(&delimiter_, 1);
      throw BadValue(fmt::format("its header is {}, and that of {} is {}", excerpt(join(found, between)),
                                 writing_.dataset, excerpt(join(wanted, between))),
                     "write the same columns in the same order, with the file's `delimiter`");
    }
    return {.skipped = preamble_.size()};
  }

 private:
  void guard_name(std::string& name) const {
    if (is_for_excel_) {
      name.insert(0, 1, '\'');
    } else if (!is_attribute_name(name)) {
      warn_of_formula(kNoOrdinal);
    }
  }

  void warn_of_empty_row(Ordinal ordinal) const {
    writing_.context.warn(
        warning("empty-row", writing_.span,
                fmt::format("a record of {} has only nulls, so it is written as an empty row, which readers skip",
                            writing_.dataset),
                "add a column that always has a value, or leave such records out with `where`"),
        0, ordinal);
  }

  void warn_of_formula(Ordinal ordinal) const {
    writing_.context.warn(
        warning("formula", writing_.span,
                fmt::format("{} has text that starts with =, +, - or @, which a spreadsheet would run as a formula",
                            writing_.dataset),
                "if the file is for a spreadsheet, set the option `excel: true`"),
        0, ordinal);
  }

  const Writing& writing_;
  char delimiter_;
  bool is_for_excel_;
  bool has_header_ = false;
  std::string preamble_;  // all before the first record
  OutputStream* output_ = nullptr;
  BufferPool buffers_;
};

}  // namespace

std::unique_ptr<Writer> make_csv_writer(const Writing& writing, char delimiter) {
  return std::make_unique<CsvWriter>(writing, delimiter);
}

}  // namespace treefold
