// A null is nothing and an empty text is `""`. A cell is quoted only where it must be, and lines end in LF.
#include <algorithm>

#include "base/byte_masks.h"
#include "base/errors.h"
#include "base/strings.h"
#include "formats/csv/csv.h"
#include "formats/csv/options.h"
#include "formats/text/buffer_pool.h"
#include "values/builder.h"
#include "values/json/encoder.h"
#include "values/number.h"
#include "values/print.h"

namespace treefold {
namespace {

// Which texts go in quotes.
struct Quoting {
  char delimiter;
  // In a header or a lone column, any usual delimiter could mislead a reader that has to find the true one.
  bool guards_all_delimiters;

  [[nodiscard]] bool applies(std::string_view text) const {
    const auto is_special = [mark = delimiter](char c) { return (c == mark) | (c == '"') | (c == '\n') | (c == '\r'); };
    return any_byte(text, is_special) ||
           (guards_all_delimiters && text.find_first_of(kUsualDelimiters) != std::string_view::npos);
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

class CellWriter {
 public:
  CellWriter(const Column& column, Quoting quoting)
      : cells_(as_cells(column, quoting.delimiter)),
        kind_(cells_.type->layout() == Layout::bytes ? Kind::string : cells_.type->kind),
        quoting_(quoting),
        may_need_quotes_(kind_ == Kind::string && quoting.applies(cells_.all_bytes())) {}

  // For all rows, each with a delimiter.
  [[nodiscard]] std::size_t most_bytes() const {
    if (kind_ != Kind::string) return cells_.size * (kLongestScalar + 1);
    return (cells_.all_bytes().size() * (may_need_quotes_ ? 2 : 1)) + (cells_.size * 3);
  }

  char* write(char* out, std::size_t row) const {
    if (cells_.is_missing(row)) return out;
    if (kind_ == Kind::integer) return write_integer(out, cells_.at<std::int64_t>(row));
    if (kind_ != Kind::string) return write_scalar(out, cells_, row, Zeros::keep);
    const std::string_view text = cells_.text(row);
    if (text.empty() || (may_need_quotes_ && quoting_.applies(text))) return write_quoted(out, text);
    return copy_padded(out, text.data(), text.size());
  }

  // The first row whose text a spreadsheet would run.
  [[nodiscard]] std::optional<std::size_t> find_formula() const {
    for (std::size_t row = 0; kind_ == Kind::string && row < cells_.size; ++row) {
      const std::string_view text = cells_.text(row);
      if (text.size() < 2 || (text[0] != '=' && text[0] != '@' && text[0] != '+' && text[0] != '-')) continue;
      if (!scan_numeral(text, NumberGrammar::lenient)) return row;
    }
    return std::nullopt;
  }

 private:
  Column cells_;
  Kind kind_;
  Quoting quoting_;
  bool may_need_quotes_;
};

class CsvWriter final : public Writer {
 public:
  CsvWriter(const Writing& writing, char delimiter)
      : writing_(writing), delimiter_(delimiter), has_header_(writing.options.flag("header", true)) {
    if (const Yaml* option = writing.options.find("delimiter")) delimiter_ = delimiter_of(*option);
  }

  void begin(OutputStream& output) override {
    output_ = &output;
    std::vector<std::string> names = writing_.type->field_names();
    if (!has_header_ || names.empty()) return;
    for (std::string& name : names) {
      if (name.empty() || Quoting{delimiter_, true}.applies(name)) name = enclose(name, '"');
    }
    output.write(join(names, {&delimiter_, 1}) + '\n');
  }

  std::function<void()> prepare(const Batch& batch) override {
    const std::vector<Column>& columns = batch.records.children;
    std::vector<CellWriter> writers;
    writers.reserve(columns.size());
    std::size_t most_bytes = batch.size();
    for (const Column& column : columns) {
      const CellWriter& writer = writers.emplace_back(column, Quoting{delimiter_, columns.size() == 1});
      most_bytes += writer.most_bytes();
      if (const auto row = writer.find_formula()) warn_of_formula(ordinal_at(batch.ordinals, *row));
    }
    const std::shared_ptr<Bytes> text = buffers_.borrow();
    char* out = text->room(most_bytes);
    const char delimiter = delimiter_;
    for (std::size_t row = 0; row < batch.size(); ++row) {
      for (const CellWriter& writer : writers) {
        out = writer.write(out, row);
        *out++ = delimiter;
      }
      out -= writers.empty() ? 0 : 1;
      *out++ = '\n';
    }
    text->end_at(out);
    return [this, text] { output_->write(view(*text)); };
  }

  void finish() override { buffers_.release_spares(); }

 private:
  void warn_of_formula(Ordinal ordinal) const {
    writing_.context.warn(
        warning("formula", writing_.span,
                fmt::format("{} has text that starts with =, +, - or @, which a spreadsheet would run as a formula",
                            writing_.dataset),
                "in a spreadsheet, import the file's columns as text"),
        0, ordinal);
  }

  const Writing& writing_;
  char delimiter_;
  bool has_header_;
  OutputStream* output_ = nullptr;
  BufferPool buffers_;
};

}  // namespace

std::unique_ptr<Writer> make_csv_writer(const Writing& writing, char delimiter) {
  return std::make_unique<CsvWriter>(writing, delimiter);
}

}  // namespace treefold
