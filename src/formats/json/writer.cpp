// NDJSON has one compact record a line. JSON is one array, in which each record starts a line.
#include <algorithm>
#include <cmath>

#include "base/errors.h"
#include "formats/contract.h"
#include "formats/json/array_end.h"
#include "formats/json/json.h"
#include "formats/text/buffer_pool.h"
#include "formats/text/text_output.h"
#include "storage/encoding.h"
#include "values/first_row.h"
#include "values/json/encoder.h"
#include "values/json/extended.h"

namespace treefold {
namespace {

// The first row that holds a double which JSON has no number for.
std::optional<std::size_t> find_non_finite(const Column& column) {
  return first_row_holding(
      column, [](const Type& type) { return type.kind == Kind::real; },
      [](const Column& reals, std::size_t row) { return !std::isfinite(reals.at<double>(row)); });
}

// What stands around the records: in JSON around them all, and in NDJSON around each.
struct Block {
  Block(const Yaml* option, bool is_pretty) {
    if (option == nullptr) return;
    name = option->as_text().value;
    opening = is_pretty ? "{\n  " + json_string(*name) + ": " : "{" + json_string(*name) + ":";
    closing = is_pretty ? "\n}" : "}";
  }

  std::optional<std::string> name;
  std::string opening;
  std::string closing;
};

// What the two framings share.
class RecordWriter : public Writer {
 public:
  explicit RecordWriter(const Writing& writing)
      : writing_(writing),
        omits_nulls_(writing.options.flag("omit_nulls")),
        wraps_(writing.options.flag("extended_json")) {}

  void begin(OutputStream& output) override { output_ = &output; }
  void check_records(const Batch& batch) override {
    const Batch records = as_written(batch);
    validate(JsonEncoder(records.records, omits_nulls_), batch);
  }
  std::function<void()> prepare(const Batch& batch) final { return wraps_ ? encode(as_written(batch)) : encode(batch); }

 protected:
  virtual std::function<void()> encode(const Batch& batch) = 0;

  [[nodiscard]] JsonEncoder encoder_for(const Batch& batch) const {
    if (const auto row = find_non_finite(batch.records)) {
      writing_.context.warn(
          warning("not-a-number", writing_.span,
                  fmt::format("{} has NaN or an infinity, which JSON has no number for, so it is written as a string",
                              writing_.dataset)),
          0, ordinal_at(batch.ordinals, *row));
    }
    JsonEncoder encoder(batch.records, omits_nulls_);
    if (writing_.contract && !writing_.were_checked) validate(encoder, batch);
    return encoder;
  }

  void write(std::string_view text) { output_->write(text); }
  BufferPool& buffers() { return buffers_; }

 private:
  [[nodiscard]] Batch as_written(const Batch& batch) const {
    return {wraps_ ? with_wrappers(batch.records) : batch.records, batch.ordinals};
  }

  void validate(const JsonEncoder& encoder, const Batch& batch) const {
    Bytes text;
    char* out = text.room(encoder.most_bytes() + batch.size());
    for (std::size_t row = 0; row < batch.size(); ++row) out = std::copy_n("\n", 1, encoder.write(out, row));
    text.end_at(out);
    JsonCursor cursor(text);
    json_schema::Validator validator = writing_.contract->validator_for(*writing_.contract->record);
    for (std::size_t row = 0; row < batch.size(); ++row) {
      try {
        validator.check(cursor);
      } catch (const BadValue& bad) {
        throw unwritable_error(writing_, bad, ordinal_at(batch.ordinals, row), "invalid");
      }
    }
  }

  const Writing& writing_;
  bool omits_nulls_;
  bool wraps_;
  OutputStream* output_ = nullptr;
  BufferPool buffers_;
};

class LinesWriter final : public RecordWriter {
 public:
  explicit LinesWriter(const Writing& writing) : RecordWriter(writing), block_(writing.options.find("block"), false) {
    const auto refusal = [&](std::string_view option, std::string message) {
      return mapping_error("bad-option", writing.options.find(option)->span(), std::move(message))
          .with_hint("write a .json file, or set the option `format` to json");
    };
    if (writing.options.flag("pretty")) {
      throw refusal("pretty", "NDJSON has each record on one line, so it cannot be `pretty`");
    }
    if (const Yaml* option = writing.options.find("encoding"); option != nullptr && !is_utf8(option->as_text())) {
      throw refusal("encoding", "NDJSON is always UTF-8, so it takes no other `encoding`");
    }
  }

  std::function<void()> encode(const Batch& batch) override {
    const JsonEncoder encoder = encoder_for(batch);
    const std::shared_ptr<Bytes> text = buffers().borrow();
    char* out = text->room(encoder.most_bytes() + (batch.size() * (block_.opening.size() + 2)));
    for (std::size_t row = 0; row < batch.size(); ++row) {
      if (block_.name) out = std::ranges::copy(block_.opening, out).out;
      out = encoder.write(out, row);
      if (block_.name) *out++ = '}';
      *out++ = '\n';
    }
    text->end_at(out);
    return [this, text] { write(view(*text)); };
  }

  void finish() override { buffers().release_spares(); }

  [[nodiscard]] Seam seam(InputStream& old) const override {
    read_lines_to_end(old);
    return {};
  }

 private:
  Block block_;
};

class ArrayWriter final : public RecordWriter {
 public:
  explicit ArrayWriter(const Writing& writing)
      : RecordWriter(writing),
        is_pretty_(writing.options.flag("pretty")),
        forces_array_(writing.options.flag("force_array", true)),
        block_(writing.options.find("block"), is_pretty_),
        level_(is_pretty_ && block_.name ? 1 : 0) {
    if (!forces_array_ && writing.options.flag("append")) {
      throw mapping_error("bad-option", writing.options.find("force_array")->span(),
                          "`append` adds to an array, so it cannot go with `force_array: false`")
          .with_hint("leave out one of the two");
    }
  }

  std::function<void()> encode(const Batch& batch) override {
    const JsonEncoder encoder = encoder_for(batch);
    const std::shared_ptr<Bytes> text = buffers().borrow();
    encode_elements(encoder, batch.size(), *text);
    std::string alone = !forces_array_ && batch.size() == 1 ? encode_alone(encoder) : "";
    return [this, text, alone = std::move(alone)] {
      if (std::exchange(has_records_, true)) {
        if (first_) write(view(*std::exchange(first_, nullptr)));
        return write(view(*text));
      }
      write(block_.opening);
      (*text)[0] = '[';  // in place of the comma that stands before each record
      if (alone.empty()) return write(view(*text));
      first_ = text;
      first_alone_ = alone;
    };
  }

  void finish() override {
    const std::string array_end = has_records_ ? "\n" + std::string(level_ * 2, ' ') + "]" : block_.opening + "[]";
    write((first_ ? first_alone_ : array_end) + block_.closing + "\n");
    buffers().release_spares();
  }

  [[nodiscard]] Seam seam(InputStream& old) const override {
    const std::optional<ArrayEnd> end = find_array_end(old, block_.name);
    if (!end) return {.kept = 0};
    return {end->offset, end->has_elements ? "," : "", block_.opening.size() + 1};
  }

 private:
  void encode_elements(const JsonEncoder& encoder, std::size_t rows, Bytes& text) const {
    if (is_pretty_) {
      Bytes compact(encoder.most_bytes());
      for (std::size_t row = 0; row < rows; ++row) {
        append(text, level_ == 0 ? ",\n  " : ",\n    ");
        indent_json(text, {compact.data(), encoder.write(compact.data(), row)}, level_ + 1);
      }
      return;
    }
    char* out = text.room(encoder.most_bytes() + (rows * 2));
    for (std::size_t row = 0; row < rows; ++row) out = encoder.write(std::copy_n(",\n", 2, out), row);
    text.end_at(out);
  }

  [[nodiscard]] std::string encode_alone(const JsonEncoder& encoder) const {
    Bytes compact(encoder.most_bytes());
    compact.end_at(encoder.write(compact.data(), 0));
    if (!is_pretty_) return std::string(view(compact));
    Bytes indented;
    indent_json(indented, view(compact), level_);
    return std::string(view(indented));
  }

  bool is_pretty_;
  bool forces_array_;
  Block block_;
  std::size_t level_;  // of the array
  bool has_records_ = false;
  // A record that may stay the only one waits, in both its forms.
  std::shared_ptr<Bytes> first_;
  std::string first_alone_;
};

}  // namespace

std::unique_ptr<Writer> make_json_writer(const Writing& writing, Framing framing) {
  if (framing == Framing::lines) return std::make_unique<LinesWriter>(writing);
  return std::make_unique<ArrayWriter>(writing);
}

}  // namespace treefold
