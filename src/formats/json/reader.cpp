// A record's position is its line in NDJSON. In JSON, where all may stand on one line, it is its offset.
#include <mutex>

#include "base/strings.h"
#include "formats/json/cutter.h"
#include "formats/json/records.h"
#include "formats/text/text_reader.h"
#include "values/json/decoder.h"
#include "values/json/shape.h"

namespace treefold {
namespace {

// The column of a record that is not an object.
constexpr std::string_view kValue = "value";

// Records of any kind as one struct. Those whose keys are data are a map, in its one inlined field.
class RecordDecoder {
 public:
  RecordDecoder(ColumnBuilder& builder, const JsonDecoding& decoding)
      : type_(builder.type()), decoder_(builder, decoding) {
    const auto found = std::ranges::find(type_.fields, kValue, &Field::name);
    if (found != type_.fields.end()) value_ = found - type_.fields.begin();
    is_map_ = type_.fields.size() == 1 && value_ && found->inlined;
  }

  void decode(JsonCursor& cursor) {
    const bool is_object = cursor.peek() == '{';
    if (is_object && !is_map_) return decoder_.decode(cursor);
    if (value_ && is_object == is_map_) return decoder_.decode_as_field(cursor, *value_);
    Bytes wrapped;
    append(wrapped, fmt::format("{{\"{}\":", kValue));
    cursor.copy(wrapped);
    wrapped.push_back('}');
    if (!is_map_ && type_.inferred) throw WrongGuess();
    if (!is_map_) throw BadValue("this record is not an object", "add the field `value` to the schema");
    JsonCursor member(wrapped);
    decoder_.decode_as_field(member, *value_);
  }

 private:
  const Type& type_;
  JsonDecoder decoder_;
  std::optional<std::size_t> value_;
  bool is_map_ = false;
};

class JsonReader final : public TextReader {
 public:
  JsonReader(Reading& reading, Framing framing) : TextReader(reading), framing_(framing) {}

  Inference infer(Extent extent) override {
    shape_ = {};
    Inference inference{.settled = survey(extent)};
    std::vector<std::string> path;
    inference.type = shape_.type(reading_.object_kinds, path, inference.wavers);
    shape_ = {};
    if (inference.type->kind != Kind::structure) {
      std::vector<Field> fields;
      if (inference.type->kind == Kind::map) fields.push_back({std::string(kValue), inference.type, true});
      inference.type = as_inferred(struct_type(std::move(fields)));
    }
    return inference;
  }

  [[nodiscard]] DataPlace locate(std::size_t file, std::uint64_t position) const override {
    constexpr std::uint64_t kPieceBytes = std::size_t{256} << 10;
    if (framing_ == Framing::lines) return TextReader::locate(file, position);
    TextInput input(reading_, file, LineEnds::line_feed);
    std::uint64_t column = 1;
    while (true) {
      const std::string_view text = input.peek(std::min(position, kPieceBytes));
      if (text.empty()) return {.file = reading_.files[file].name(), .line = input.line(), .column = column};
      const std::size_t line_start = text.rfind('\n') + 1;
      column = (line_start == 0 ? column : 1) + count_characters(text.substr(line_start));
      position -= text.size();
      input.take(text.size());
    }
  }

 private:
  template <class Result>
  Pass<Result> pass(std::size_t file, InputFile::OnRead on_read,
                    const std::function<Result(Chunk&, const JsonChunkPlace&)>& work) const {
    const auto input = std::make_shared<TextInput>(reading_, file, LineEnds::line_feed, std::move(on_read));
    return [this, file, input, work, in_array = false](std::size_t bytes) mutable -> std::optional<Piece<Result>> {
      const JsonChunkPlace place{framing_, in_array, this, file};
      auto chunk = input->next(bytes, [&](std::string_view text) {
        if (framing_ == Framing::lines) return text.rfind('\n') + 1;
        const JsonCut cut = find_json_cut(text, place.in_array);
        in_array = cut.in_array;
        return cut.end;
      });
      if (!chunk) return std::nullopt;
      return Piece<Result>{std::move(*chunk), [work, place](Chunk& text) { return work(text, place); }};
    };
  }

  Pass<void> observing(std::size_t file) override {
    return pass<void>(file, nullptr, [this](Chunk& chunk, const JsonChunkPlace& place) {
      JsonShape shape;
      const std::uint64_t base = reading_.ordinals[place.file] + chunk.offset;
      each_record(chunk, place, [&](JsonCursor& cursor, std::uint64_t) {
        if (cursor.peek() == '{') return shape.observe(cursor, base);
        shape.observe_as_member(cursor, kValue, base);
      });
      const std::scoped_lock lock(mutex_);
      shape_.merge(shape);
    });
  }

  Pass<Batch> decoding(std::size_t file, const TypePtr& type, const Usage& usage) override {
    return pass<Batch>(
        file, reading_.context.on_bytes_read,
        [this, type, &usage](Chunk& chunk, const JsonChunkPlace& place) { return decode(chunk, place, type, usage); });
  }

  Batch decode(Chunk& chunk, const JsonChunkPlace& place, const TypePtr& type, const Usage& usage) const {
    Vec<Ordinal> ordinals;
    const JsonDecoding rules{.verifies_guess = true, .on_repeated_key = [&](std::optional<std::string_view> key) {
                               warn_of_repeated_key(key, ordinals.back());
                             }};
    ColumnBuilder builder(type, usage);
    RecordDecoder decoder(builder, rules);
    reading_.empty_rows += each_record(chunk, place, [&](JsonCursor& cursor, std::uint64_t position) {
      ordinals.push_back(reading_.ordinals[place.file] + position);
      decoder.decode(cursor);
    });
    return {std::move(builder).finish(), ordinal_column(std::move(ordinals))};
  }

  void warn_of_repeated_key(std::optional<std::string_view> key, Ordinal ordinal) const {
    const std::string message =
        fmt::format("an object has {} twice, and the last value stands", key ? "the key " + excerpt(*key) : "a key");
    reading_.context.warn(
        warning("repeated-key", reading_.span, message, "to keep both, give the object the type json in `types`"), 0,
        ordinal);
  }

  Framing framing_;
  std::mutex mutex_;
  JsonShape shape_;
};

}  // namespace

std::unique_ptr<Reader> make_json_reader(Reading& reading, Framing framing) {
  return std::make_unique<JsonReader>(reading, framing);
}

}  // namespace treefold
