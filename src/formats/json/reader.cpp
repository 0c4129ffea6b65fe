// A record's position is its line in NDJSON. In JSON, where all may stand on one line, it is its offset.
#include <mutex>

#include "base/strings.h"
#include "formats/json/cutter.h"
#include "formats/json/records.h"
#include "formats/text/text_reader.h"
#include "values/bare_record.h"
#include "values/inference.h"
#include "values/json/decoder.h"
#include "values/json/shape.h"
#include "values/packed_structs.h"
#include "values/size_hints.h"

namespace treefold {
namespace {

// The column of a record that is not an object.
constexpr std::string_view kValue = "value";

// Records of any kind as one struct. Those whose keys are data are a map, in its one inlined field.
class RecordDecoder {
 public:
  // With a `column`, every record goes there whole.
  RecordDecoder(ColumnBuilder& builder, const JsonDecoding& decoding, const Yaml* column)
      : builder_(builder), type_(builder.type()), decoder_(builder, decoding), is_whole_(column != nullptr) {
    const std::vector<Field>& fields = type_.fields;
    is_map_ = !fields.empty() && fields.front().inlined && fields.front().name == kValue;
    auto found = std::ranges::find(fields, kBareRecordDescription, &Field::description);
    if (is_whole_ || (found == fields.end() && !type_.inferred && !is_map_)) {
      found = std::ranges::find(fields, is_whole_ ? column->as_text().value : kValue, &Field::name);
    }
    if (found != fields.end()) value_ = found - fields.begin();
  }

  void decode(JsonCursor& cursor) {
    if (is_whole_ || cursor.peek() != '{') return decode_whole(cursor);
    if (is_map_) return decoder_.decode_as_field(cursor, 0);
    decoder_.decode(cursor);
    // A late key has the name that was given to the records that are not objects.
    if (value_ && type_.inferred && builder_.child(*value_).size() == builder_.size()) throw WrongGuess();
  }

 private:
  void decode_whole(JsonCursor& cursor) {
    if (value_) return decoder_.decode_as_field(cursor, *value_);
    cursor.skip();
    if (type_.inferred) throw WrongGuess();
    throw BadValue("this record is not an object", "add the field `value` to the schema");
  }

  ColumnBuilder& builder_;
  const Type& type_;
  JsonDecoder decoder_;
  bool is_whole_;
  std::optional<std::size_t> value_;
  bool is_map_ = false;
};

class JsonReader final : public TextReader {
 public:
  JsonReader(Reading& reading, Framing framing)
      : TextReader(reading),
        selection_(reading.options, framing),
        column_(reading.options.find("column")),
        unwraps_(reading.options.flag("extended_json")) {}

  Inference infer(Extent extent) override {
    shape_ = {};
    bare_shape_.reset();
    has_kept_.assign(selection_.keep.size(), false);
    Inference inference;
    if (column_ == nullptr || !selection_.keep.empty()) inference.is_final = survey(extent);
    is_guess_ = !inference.is_final;
    warn_of_likely_maps(inference);
    inference.type = column_ == nullptr ? record_type(inference.is_unstable) : column_type();
    for (std::size_t path = 0; path < has_kept_.size(); ++path) {
      if (has_kept_[path]) continue;
      inference.is_unstable = true;
      const Text& text = selection_.keep[path].text();
      if (inference.is_final) {
        inference.warnings.push_back(
            {.diagnostic = warning("no-match", text.span,
                                   fmt::format("the path {} of `keep` matches nothing", excerpt(text.value)),
                                   "its $ is the record, after any `split`; letter case counts")});
      }
    }
    return inference;
  }

  [[nodiscard]] std::optional<std::string> memo() const override { return ""; }
  void recall(std::string_view /*memo*/, const Inference& inference) override { is_guess_ = !inference.is_final; }

  [[nodiscard]] DataPlace locate(std::size_t file, std::uint64_t position) const override {
    constexpr std::uint64_t kPieceBytes = std::size_t{256} << 10;
    if (selection_.framing == Framing::lines) return TextReader::locate(file, position);
    const std::scoped_lock lock(bookmark_mutex_);
    std::unique_ptr<Bookmark> at = std::move(bookmark_);
    if (!at || at->file != file || at->position > position) at = std::make_unique<Bookmark>(reading_, file);
    for (std::string_view text; !(text = at->input.peek(std::min(position - at->position, kPieceBytes))).empty();) {
      at->column = column_after(text, at->column);
      at->position += text.size();
      at->input.take(text.size());
    }
    bookmark_ = std::move(at);
    return {.file = reading_.files[file].name(), .line = bookmark_->input.line(), .column = bookmark_->column};
  }

 private:
  // Where the last search for a place has ended, so that the next may go on from there.
  struct Bookmark {
    Bookmark(Reading& reading, std::size_t of_file) : file(of_file), input(reading, file, LineEnds::line_feed) {}

    std::size_t file;
    TextInput input;
    std::uint64_t position = 0;
    std::uint64_t column = 1;
  };
  mutable std::mutex bookmark_mutex_;
  mutable std::unique_ptr<Bookmark> bookmark_;

  void warn_of_likely_maps(Inference& inference) const {
    std::vector<std::string> start;
    std::vector<std::vector<std::string>> paths;
    shape_.find_likely_maps(reading_.stated_kinds, start, paths);
    for (const std::vector<std::string>& path : paths) {
      const std::string name = path.empty() ? "$" : join(path, ".");
      inference.warnings.push_back(
          {path, warning("keys-are-data", reading_.span,
                         fmt::format("{} has over 50 members of one shape, and each becomes a field",
                                     path.empty() ? "the record" : name),
                         fmt::format("if their names are data, set `types: {{{}: map}}`; if not, say struct",
                                     spell_yaml(name)))});
    }
  }

  TypePtr record_type(bool& is_unstable) {
    std::vector<std::string> path;
    TypePtr type = std::exchange(shape_, {}).type(reading_.stated_kinds, path, is_unstable);
    std::vector<Field> fields = type->fields;
    if (type->kind == Kind::map) fields.push_back({std::string(kValue), type, true});
    if (bare_shape_) {
      path.emplace_back(kValue);
      for (int copy = 2; std::ranges::count(fields, path.back(), &Field::name) != 0; ++copy) {
        path.back() = fmt::format("{}_{}", kValue, copy);
      }
      const TypePtr bare = bare_shape_->type(reading_.stated_kinds, path, is_unstable);
      fields.push_back({path.back(), bare, false, std::string(kBareRecordDescription)});
    }
    return as_inferred(struct_type(std::move(fields)));
  }

  [[nodiscard]] TypePtr column_type() const {
    return struct_type({{column_->as_text().value, plain_type(Kind::json)}});
  }

  template <class Result>
  Pass<Result> pass(std::size_t file, InputFile::OnRead on_read,
                    const std::function<Result(TextChunk&, const JsonChunkPlace&)>& work) const {
    const auto input = std::make_shared<TextInput>(reading_, file, LineEnds::line_feed, std::move(on_read));
    return [this, input, work, next = JsonChunkPlace{&reading_, &selection_, file}](
               std::size_t bytes) mutable -> std::optional<Piece<Result>> {
      const JsonChunkPlace place = next;
      auto chunk = input->next(bytes, [&](std::string_view text) {
        if (selection_.framing == Framing::lines) return text.rfind('\n') + 1;
        const std::size_t end = find_json_cut(text, selection_, next.frames);
        next.column = column_after(text.substr(0, end), place.column);
        return end;
      });
      if (!chunk) return std::nullopt;
      return Piece<Result>{std::move(*chunk), [work, place](TextChunk& text) { return work(text, place); }};
    };
  }

  Pass<void> observing(std::size_t file) override {
    return pass<void>(file, nullptr, [this](TextChunk& chunk, const JsonChunkPlace& place) { observe(chunk, place); });
  }

  void observe(TextChunk& chunk, const JsonChunkPlace& place) {
    JsonShape shape(unwraps_);
    std::optional<JsonShape> bare_shape;
    const auto visit = [&](JsonCursor& cursor, Ordinal, std::uint64_t base) {
      if (column_ != nullptr) return cursor.skip();
      if (cursor.peek() == '{') return shape.observe(cursor, base);
      (bare_shape ? *bare_shape : bare_shape.emplace(unwraps_)).observe(cursor, base);
    };
    const JsonChunkFacts facts = each_record(chunk, place, {visit, [&] {
                                                              shape = JsonShape(unwraps_);
                                                              bare_shape.reset();
                                                            }});
    const std::scoped_lock lock(mutex_);
    shape_.merge(shape);
    if (bare_shape) (bare_shape_ ? *bare_shape_ : bare_shape_.emplace()).merge(*bare_shape);
    for (std::size_t path = 0; path < has_kept_.size(); ++path)
      has_kept_[path] = has_kept_[path] || facts.has_kept[path];
  }

  Pass<Batch> decoding(std::size_t file, const TypePtr& type, const Usage& usage) override {
    if (column_ != nullptr && std::ranges::count(type->fields, column_->as_text().value, &Field::name) == 0) {
      throw mapping_error("unknown-field", column_->span(),
                          fmt::format("the column {} is not in the schema", excerpt(column_->as_text().value)));
    }
    const TypePtr built = reading_.takes_packed_structs ? with_packed_structs(type) : type;
    return pass<Batch>(file, reading_.context.on_bytes_read,
                       [this, built, &usage](TextChunk& chunk, const JsonChunkPlace& place) {
                         return decode(chunk, place, built, usage);
                       });
  }

  Batch decode(TextChunk& chunk, const JsonChunkPlace& place, const TypePtr& type, const Usage& usage) const {
    Vec<Ordinal> ordinals;
    const JsonDecoding rules{
        .verifies_guess = true,
        .on_repeated_key = [&](std::optional<std::string_view> key) { warn_of_repeated_key(key, ordinals.back()); },
        .push_date = [&](ColumnBuilder& dates, std::string_view text) { reading_.dates.push(dates, text); },
        .unwraps = unwraps_};
    ColumnBuilder builder(type, usage);
    const std::size_t bytes = chunk.text.size();
    sizes_.reserve(builder, bytes);
    RecordDecoder decoder(builder, rules, column_);
    const auto keep_only = [&](std::size_t records) {
      builder.truncate(records);
      ordinals.resize(records);
    };
    const auto visit = [&](JsonCursor& cursor, Ordinal ordinal, std::uint64_t) {
      ordinals.push_back(ordinal);
      try {
        decoder.decode(cursor);
      } catch (const BadJson&) {
        throw;
      } catch (const BadValue&) {
        // The rest of the record has not been held to the guess.
        if (is_guess_ && reading_.rejects.are_allowed()) throw WrongGuess();
        keep_only(ordinals.size() - 1);
        throw;
      }
    };
    reading_.empty_rows += each_record(chunk, place, {visit, [&] { keep_only(0); }}).empty_lines;
    Column records = std::move(builder).finish();
    sizes_.learn(records, bytes);
    return {std::move(records), ordinal_column(std::move(ordinals))};
  }

  void warn_of_repeated_key(std::optional<std::string_view> key, Ordinal ordinal) const {
    const std::string message =
        fmt::format("an object has {} twice, and the last value stands", key ? "the key " + excerpt(*key) : "a key");
    reading_.context.warn(
        warning("repeated-key", reading_.span, message, "to keep both, give the object the type json in `types`"), 0,
        ordinal);
  }

  JsonSelection selection_;
  const Yaml* column_;
  bool unwraps_;
  bool is_guess_ = false;
  mutable SizeHints sizes_;
  std::mutex mutex_;
  JsonShape shape_;
  std::optional<JsonShape> bare_shape_;  // of the records that are not objects
  std::vector<bool> has_kept_;           // for each path of `keep`
};

}  // namespace

std::unique_ptr<Reader> make_json_reader(Reading& reading, Framing framing) {
  return std::make_unique<JsonReader>(reading, framing);
}

}  // namespace treefold
