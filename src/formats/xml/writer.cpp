// One root element, in which each record starts a line. Without a root, the file's one record is the document.
#include "base/strings.h"
#include "formats/text/buffer_pool.h"
#include "formats/xml/xml.h"
#include "storage/encoding.h"
#include "values/xml/encoder.h"
#include "values/xml/names.h"

namespace treefold {
namespace {

std::string root_of(const Yaml& options) {
  const Yaml* option = options.find("root");
  if (option == nullptr) return "records";
  const std::string& name = option->as_text().value;
  if (name.empty() || is_xml_name(name)) return name;
  throw mapping_error("bad-option", option->span(), fmt::format("{} cannot name the root element", excerpt(name)))
      .with_hint("a name starts with a letter or _, and goes on with these, digits, - and .");
}

std::string record_of(const Yaml& options) {
  const Yaml* option = options.find("record");
  if (option == nullptr) return "record";
  const std::string& name = option->as_text().value;
  const std::vector<std::string> parts = split(name, ':');
  if (!name.empty() && parts.size() <= 2 && std::ranges::all_of(parts, is_xml_name)) return name;
  throw mapping_error("bad-option", option->span(), fmt::format("{} cannot name a record's element", excerpt(name)))
      .with_hint("a name starts with a letter or _, and goes on with these, digits, - and .");
}

class XmlWriter final : public Writer {
 public:
  explicit XmlWriter(const Writing& writing)
      : writing_(writing),
        root_(root_of(writing.options)),
        record_(record_of(writing.options)),
        is_pretty_(writing.options.flag("pretty")),
        omits_nulls_(writing.options.flag("omit_nulls")) {}

  void begin(OutputStream& output) override {
    output_ = &output;
    const Yaml* encoding = writing_.options.find("encoding");
    const bool is_usual = encoding == nullptr || is_utf8(encoding->as_text());
    output.write(
        fmt::format("<?xml version=\"1.0\" encoding=\"{}\"?>\n", is_usual ? "UTF-8" : encoding->as_text().value));
    if (!root_.empty()) output.write(fmt::format("<{}>\n", root_));
  }

  std::function<void()> prepare(const Batch& batch) override {
    const std::shared_ptr<Bytes> text = buffers_.borrow();
    const std::size_t level = root_.empty() ? 0 : 1;
    XmlEncoder encoder(*text, is_pretty_ ? std::optional(level) : std::nullopt, omits_nulls_);
    for (std::size_t row = 0; row < batch.size(); ++row) {
      if (is_pretty_ && level != 0) append(*text, "  ");
      try {
        encoder.write_element(record_, batch.records, row);
      } catch (const BadValue& bad) {
        throw unwritable(bad, ordinal_at(batch.ordinals, row));
      }
      text->push_back('\n');
    }
    return [this, text, count = batch.size()] {
      records_ += count;
      if (root_.empty() && records_ > 1) throw not_one_record("several", "write a file for each with `split_rows: 1`");
      output_->write(view(*text));
    };
  }

  void finish() override {
    if (root_.empty() && records_ == 0) throw not_one_record("none", "write no file with `skip_empty: true`");
    if (!root_.empty()) output_->write(fmt::format("</{}>\n", root_));
    buffers_.release_spares();
  }

 private:
  [[nodiscard]] Error unwritable(const BadValue& bad, Ordinal ordinal) const {
    const std::string what = bad.path.empty() ? writing_.dataset : writing_.dataset + '.' + bad.path;
    return data_error("bad-value", fmt::format("cannot write {}: {}", what, bad.message), writing_.span)
        .with_place(writing_.context.place_of(ordinal))
        .with_hint(bad.hint);
  }

  [[nodiscard]] Error not_one_record(std::string_view count, std::string_view remedy) const {
    return data_error("not-one-record",
                      fmt::format("without a `root` the file is one record, but {} has {}", writing_.dataset, count),
                      writing_.span)
        .with_hint(fmt::format("name a `root`, or {}", remedy));
  }

  const Writing& writing_;
  std::string root_;
  std::string record_;
  bool is_pretty_;
  bool omits_nulls_;
  OutputStream* output_ = nullptr;
  std::uint64_t records_ = 0;
  BufferPool buffers_;
};

}  // namespace

std::unique_ptr<Writer> make_xml_writer(const Writing& writing) { return std::make_unique<XmlWriter>(writing); }

}  // namespace treefold
