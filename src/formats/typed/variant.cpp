// A value starts with a byte whose two low bits say whether it is a primitive, a short text, an object or an array. The
// other six give the primitive's type, the text's length, or the widths of the numbers that follow. An object has a
// count, the keys' numbers, the offsets of the values, and the values. An array has no keys. All is little-endian.
#include "formats/typed/variant.h"

#include <map>

#include "base/errors.h"
#include "base/limits.h"
#include "base/strings.h"
#include "formats/typed/floats.h"
#include "formats/typed/foreign_values.h"
#include "formats/typed/typed_reader.h"
#include "values/json/encoder.h"
#include "values/print.h"

namespace treefold {
namespace {

using Members = std::map<std::string, std::string>;  // keys, and JSON texts

class VariantBytes {
 public:
  explicit VariantBytes(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::size_t size) {
    if (size > rest_.size()) throw DamagedFile("a variant ends too early");
    const std::string_view part = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return part;
  }
  template <class T>
  T take_number(std::size_t width = sizeof(T)) {
    T value{};
    std::memcpy(&value, take(width).data(), width);
    return value;
  }
  std::size_t take_size(std::size_t width) { return take_number<std::uint32_t>(width); }
  [[nodiscard]] VariantBytes from(std::size_t offset) const {
    VariantBytes later = *this;
    later.take(offset);
    return later;
  }

 private:
  std::string_view rest_;
};

std::string variant_text(std::string_view text) {
  if (find_invalid_utf8(text)) throw not_utf8(text);
  return json_string(text);
}

template <class T>
std::string scalar_json(const TypePtr& type, const T& value) {
  return std::string(encode_json(single_value(type, value)).text(0));
}

template <class Digits>
std::string decimal_json(VariantBytes& bytes) {
  const int scale = bytes.take_number<std::uint8_t>();
  if (scale > kMaxPrecision) throw DamagedFile("a variant's decimal has over 38 places");
  std::array<char, kLongestScalar> text{};
  return {text.data(), write_decimal(text.data(), bytes.take_number<Digits>(), scale, Zeros::trim)};
}

std::string primitive_json(unsigned type, VariantBytes bytes) {
  const auto ticks = [&](Kind kind, int scale) {
    return scalar_json(temporal_type(kind, scale), bytes.take_number<std::int64_t>());
  };
  switch (type) {
    case 0:
      return "null";
    case 1:
      return "true";
    case 2:
      return "false";
    case 3:
      return std::to_string(bytes.take_number<std::int8_t>());
    case 4:
      return std::to_string(bytes.take_number<std::int16_t>());
    case 5:
      return std::to_string(bytes.take_number<std::int32_t>());
    case 6:
      return std::to_string(bytes.take_number<std::int64_t>());
    case 7:
      return scalar_json(plain_type(Kind::real), bytes.take_number<double>());
    case 8:
      return decimal_json<std::int32_t>(bytes);
    case 9:
      return decimal_json<std::int64_t>(bytes);
    case 10:
      return decimal_json<Int128>(bytes);
    case 11:
      return scalar_json(plain_type(Kind::date), std::int64_t{bytes.take_number<std::int32_t>()});
    case 12:
      return ticks(Kind::timestamptz, kMicroseconds);
    case 13:
      return ticks(Kind::timestamp, kMicroseconds);
    case 14:
      return scalar_json(plain_type(Kind::real), float_as_double(bytes.take_number<float>()));
    case 15:
      return json_string(encode_base64(bytes.take(bytes.take_size(4))));
    case 16:
      return variant_text(bytes.take(bytes.take_size(4)));
    case 17:
      return ticks(Kind::time, kMicroseconds);
    case 18:
      return ticks(Kind::timestamptz, kNanoseconds);
    case 19:
      return ticks(Kind::timestamp, kNanoseconds);
    case 20:
      return json_string(uuid_text(bytes.take(16)));
    default:
      throw BadValue(fmt::format("a variant has a value of the unknown type {}", type));
  }
}

std::string object_json(const Members& members) {
  std::string json = "{";
  for (const auto& [key, value] : members) json += (json.size() == 1 ? "" : ",") + variant_text(key) + ':' + value;
  return json + '}';
}

// The values of one row.
class VariantDecoder {
 public:
  explicit VariantDecoder(std::string_view metadata) : offsets_(metadata) {
    const unsigned header = offsets_.take_number<std::uint8_t>();
    if ((header & 0xFU) != 1) throw BadValue(fmt::format("a variant has the unknown version {}", header & 0xFU));
    width_ = (header >> 6U) + 1;
    keys_ = offsets_.take_size(width_);
  }

  std::string json(VariantBytes bytes, std::size_t depth = 0) {
    // Several offsets may lead to the same bytes, so a small value could stand for an endless one.
    if (depth > kMaxNesting || spent_ > kMaxRecordBytes) throw BadValue("a variant is too deep, or too large");
    const unsigned first = VariantBytes(bytes).take_number<std::uint8_t>();
    std::string text;
    if ((first & 3U) == kObject) {
      Members members;
      add_members(bytes, members, depth);
      text = object_json(members);
    } else if ((first & 3U) == kArray) {
      text = array_json(bytes, depth);
    } else {
      text = (first & 3U) == 0 ? primitive_json(first >> 2U, bytes.from(1))
                               : variant_text(bytes.from(1).take(first >> 2U));
      spent_ += text.size();
    }
    spent_ += 2;
    return text;
  }

  void add_members(VariantBytes bytes, Members& members, std::size_t depth) {
    const unsigned first = bytes.take_number<std::uint8_t>();
    if ((first & 3U) != kObject) throw DamagedFile("a variant is an object in its columns, and none in its bytes");
    const std::size_t offset_width = ((first >> 2U) & 3U) + 1;
    const std::size_t key_width = ((first >> 4U) & 3U) + 1;
    const std::size_t count = bytes.take_size((first & 0x40U) != 0 ? 4 : 1);
    VariantBytes keys(bytes.take(count * key_width));
    VariantBytes offsets(bytes.take((count + 1) * offset_width));
    for (std::size_t i = 0; i < count; ++i) {
      const std::string_view name = key(keys.take_size(key_width));
      spent_ += name.size();
      members.emplace(name, json(bytes.from(offsets.take_size(offset_width)), depth + 1));
    }
  }

 private:
  static constexpr unsigned kObject = 2;
  static constexpr unsigned kArray = 3;

  std::string array_json(VariantBytes bytes, std::size_t depth) {
    const unsigned first = bytes.take_number<std::uint8_t>();
    const std::size_t width = ((first >> 2U) & 3U) + 1;
    const std::size_t count = bytes.take_size((first & 0x10U) != 0 ? 4 : 1);
    VariantBytes offsets(bytes.take((count + 1) * width));
    std::string text = "[";
    for (std::size_t i = 0; i < count; ++i)
      text += (i == 0 ? "" : ",") + json(bytes.from(offsets.take_size(width)), depth + 1);
    return text + ']';
  }

  [[nodiscard]] std::string_view key(std::size_t number) const {
    if (number >= keys_) throw DamagedFile("a variant has a key that its metadata lacks");
    VariantBytes ends = offsets_.from(number * width_);
    const std::size_t begin = ends.take_size(width_);
    return offsets_.from((keys_ + 1) * width_).from(begin).take(ends.take_size(width_) - begin);
  }

  VariantBytes offsets_;  // of the keys, whose bytes follow
  std::size_t width_ = 1;
  std::size_t keys_ = 0;
  std::size_t spent_ = 0;
};

// A struct of `value` and `typed_value`, either of which may be left out.
class Shredded {
 public:
  explicit Shredded(const Column& group) {
    if (group.type->kind != Kind::structure) throw DamagedFile("a variant's part has no `value` or `typed_value`");
    if (const auto field = group.type->find_field("value")) bytes_ = &group.children[*field];
    if (bytes_ != nullptr && bytes_->type->kind != Kind::binary) throw DamagedFile("a variant's `value` is not bytes");
    if (const auto field = group.type->find_field("typed_value")) typed_ = &group.children[*field];
    if (typed_ == nullptr) return;
    if (!typed_->type->is_nested()) plain_ = encode_json(*typed_);
    for (const Column& child : typed_->children) parts_.emplace_back(child);
  }

  // Nothing for a member that the object lacks.
  std::optional<std::string> json(std::size_t row, VariantDecoder& decoder) const {
    const bool has_bytes = bytes_ != nullptr && !bytes_->is_missing(row);
    if (typed_ == nullptr || typed_->is_missing(row)) {
      return has_bytes ? std::optional(decoder.json(VariantBytes(bytes_->text(row)))) : std::nullopt;
    }
    if (plain_.is_read()) return std::string(plain_.text(row));
    if (typed_->type->is_list()) {
      std::string text = "[";
      for (std::size_t at = typed_->begin_of(row); at < typed_->end_of(row); ++at) {
        text += (text.size() == 1 ? "" : ",") + parts_.front().json(at, decoder).value_or("null");
      }
      return text + ']';
    }
    Members members;
    for (std::size_t i = 0; i < parts_.size(); ++i) {
      if (auto value = parts_[i].json(row, decoder)) members.emplace(typed_->type->fields[i].name, std::move(*value));
    }
    if (has_bytes) decoder.add_members(VariantBytes(bytes_->text(row)), members, 0);
    return object_json(members);
  }

 private:
  const Column* bytes_ = nullptr;
  const Column* typed_ = nullptr;
  Column plain_;
  std::vector<Shredded> parts_;
};

}  // namespace

bool is_variant_type(const Type& stored) {
  const std::optional<std::size_t> metadata = stored.find_field("metadata");
  return metadata && stored.fields[*metadata].type->kind == Kind::binary;
}

Column variant_as_json(const Column& stored) {
  const Column& metadata = stored.children[*stored.type->find_field("metadata")];
  const Shredded values(stored);
  ColumnBuilder builder(plain_type(Kind::json));
  return build_present(stored, builder, [&](std::size_t row) {
    VariantDecoder decoder(metadata.text(row));
    const std::string json = values.json(row, decoder).value_or("null");
    if (json == "null") return builder.push_missing();
    builder.push(json);
  });
}

}  // namespace treefold
