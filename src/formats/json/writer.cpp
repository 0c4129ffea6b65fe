// NDJSON has one compact record a line. JSON is one array, in which each record starts a line.
#include <algorithm>
#include <cmath>

#include "base/errors.h"
#include "formats/json/json.h"
#include "formats/text/buffer_pool.h"
#include "values/json/encoder.h"

namespace treefold {
namespace {

// The first row that holds a double which JSON has no number for.
std::optional<std::size_t> find_non_finite(const Column& column) {
  for (std::size_t row = 0; column.type->kind == Kind::real && row < column.size; ++row) {
    if (!std::isfinite(column.at<double>(row)) && !column.is_missing(row)) return row;
  }
  std::optional<std::size_t> first;
  for (const Column& child : column.children) {
    std::optional<std::size_t> row = find_non_finite(child);
    if (row && column.type->is_list()) row = segment_of(offsets_of(column), *row);
    if (row && (!first || row < first)) first = row;
  }
  return first;
}

class JsonWriter final : public Writer {
 public:
  JsonWriter(const Writing& writing, Framing framing)
      : writing_(writing),
        is_array_(framing == Framing::document),
        is_pretty_(writing.options.flag("pretty")),
        omits_nulls_(writing.options.flag("omit_nulls")) {
    if (is_pretty_ && !is_array_) {
      throw mapping_error("bad-option", writing.options.find("pretty")->span(),
                          "NDJSON has each record on one line, so it cannot be `pretty`")
          .with_hint("write a .json file, or set the option `format` to json");
    }
  }

  void begin(OutputStream& output) override {
    output_ = &output;
    has_records_ = false;
  }

  std::function<void()> prepare(const Batch& batch) override {
    if (const auto row = find_non_finite(batch.records)) {
      writing_.context.warn(
          warning("not-a-number", writing_.span,
                  fmt::format("{} has NaN or an infinity, which JSON has no number for, so it is written as a string",
                              writing_.dataset)),
          0, ordinal_at(batch.ordinals, *row));
    }
    const std::shared_ptr<Bytes> text = buffers_.borrow();
    const JsonEncoder encoder(batch.records, omits_nulls_);
    if (is_pretty_) {
      encode_pretty(encoder, batch.size(), *text);
    } else {
      encode_compact(encoder, batch.size(), *text);
    }
    return [this, text] {
      // In an array, a comma stands before each record. The first one's becomes the bracket.
      if (!std::exchange(has_records_, true) && is_array_) (*text)[0] = '[';
      output_->write(view(*text));
    };
  }

  void finish() override {
    if (is_array_) output_->write(has_records_ ? "\n]\n" : "[]\n");
    buffers_.release_spares();
  }

 private:
  void encode_compact(const JsonEncoder& encoder, std::size_t rows, Bytes& text) const {
    char* out = text.room(encoder.most_bytes() + (rows * 2));
    for (std::size_t row = 0; row < rows; ++row) {
      if (is_array_) out = std::copy_n(",\n", 2, out);
      out = encoder.write(out, row);
      if (!is_array_) *out++ = '\n';
    }
    text.end_at(out);
  }

  static void encode_pretty(const JsonEncoder& encoder, std::size_t rows, Bytes& text) {
    Bytes compact(encoder.most_bytes());
    for (std::size_t row = 0; row < rows; ++row) {
      append(text, ",\n  ");
      indent_json(text, {compact.data(), encoder.write(compact.data(), row)}, 1);
    }
  }

  const Writing& writing_;
  bool is_array_;
  bool is_pretty_;
  bool omits_nulls_;
  OutputStream* output_ = nullptr;
  bool has_records_ = false;
  BufferPool buffers_;
};

}  // namespace

std::unique_ptr<Writer> make_json_writer(const Writing& writing, Framing framing) {
  return std::make_unique<JsonWriter>(writing, framing);
}

}  // namespace treefold
