// JSON straight into column buffers, led by the type.
#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "values/builder.h"
#include "values/json/cursor.h"
#include "values/number.h"

namespace treefold {

struct JsonDecoding {
  Rounding rounding = Rounding::forbid;
  // A value that does not fit an inferred type throws WrongGuess. Otherwise all types count as stated: a value
  // is converted where that loses nothing, and else throws BadValue.
  bool verifies_guess = false;
  // Called for an object that has a key twice, with the key if it is a struct's; the last value then stands.
  // Without it, that throws BadValue.
  std::function<void(std::optional<std::string_view> key)> on_repeated_key;
  // Adds a date or a timestamp. Without it, they are ISO 8601.
  std::function<void(ColumnBuilder& builder, std::string_view text)> push_date;
  bool unwraps = false;  // extended JSON
};

class JsonDecoder {
 public:
  // The builder and `decoding` must outlive the decoder.
  JsonDecoder(ColumnBuilder& builder, const JsonDecoding& decoding, std::size_t depth = 0);

  // Adds the cursor's next value. After a throw the builder may hold part of it.
  void decode(JsonCursor& cursor);
  // Adds the one value in `text`, or throws and adds nothing.
  void decode_text(std::string_view text);
  // For a struct: adds one that has the cursor's next value in this field, and no other.
  void decode_as_field(JsonCursor& cursor, std::size_t field);

 private:
  void decode_value(JsonCursor& cursor);
  void decode_struct(JsonCursor& cursor);
  void decode_array(JsonCursor& cursor);
  void decode_map(JsonCursor& cursor);
  void decode_entry(JsonCursor& cursor, std::string_view key);
  void decode_last_of_each_key(JsonCursor& cursor);
  void decode_unusual(JsonCursor& cursor);
  bool decode_wrapper(JsonCursor& cursor);
  void decode_member(JsonCursor& cursor, std::size_t row);
  std::size_t find_field(JsonCursor& cursor);
  std::size_t find_escaped_field(JsonCursor& cursor);
  void index_fields();
  template <class Matches>
  std::uint32_t& slot_of(std::string_view name, const Matches& matches);

  // What the next value is expected to be, and is tested for first.
  enum class Usual : std::uint8_t { unread, string, narrow_number, structure, packed_struct, array, other };

  ColumnBuilder* builder_;
  const JsonDecoding* decoding_;
  std::size_t depth_;
  Usual usual_ = Usual::other;
  bool is_guess_ = false;
  int scale_ = 0;
  std::string_view name_;  // of a struct's field
  JsonKey key_;
  Vec<std::size_t> key_hashes_;  // of the map that is being decoded
  bool has_repeated_keys_ = false;
  std::vector<JsonDecoder> children_;
  Vec<std::uint32_t> fields_by_name_;  // open addressing: an index and 1, or 0
};

}  // namespace treefold
