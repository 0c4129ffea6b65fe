// In a compact key, a number or a text is its length in one byte, and then its bytes. Other values are as in keys.cpp.
#include "ops/hash_keys.h"

#include "base/shares.h"
#include "base/varint.h"
#include "values/gather.h"

namespace treefold {
namespace {

// In place of a length.
constexpr unsigned char kLengthFollows = 0xFE;
constexpr unsigned char kNoValue = 0xFF;
// That a value takes beside the bytes of a text.
constexpr std::size_t kMostBytesBeside = 1 + sizeof(std::uint64_t);

bool is_word(const Column& column) { return column.is_read() && column.type->layout() == Layout::int64; }

char* put_length_and_word(char* out, unsigned char length, std::uint64_t word) {
  *out++ = static_cast<char>(length);
  std::memcpy(out, &word, sizeof word);
  return out;
}

class KeyPart {
 public:
  KeyPart(const Column& key, std::size_t size)
      : is_encoded_(!is_word(key) && !is_plain_text(key)),
        column_(is_encoded_ ? encode_keys(ascending({&key, 1}), size) : key) {}

  [[nodiscard]] std::size_t text_bytes() const { return column_.offsets ? column_.all_bytes().size() : 0; }

  char* put(char* out, std::size_t row) const {
    if (column_.is_missing(row)) return put_length_and_word(out, kNoValue, 0);
    if (!column_.offsets) {
      const std::uint64_t word = zigzag(column_.at<std::int64_t>(row));
      const auto length = static_cast<unsigned char>((std::bit_width(word | 1U) + 7) / 8);
      return put_length_and_word(out, length, word) + length;
    }
    const std::string_view text = column_.text(row);
    if (text.size() >= kLengthFollows && !is_encoded_) {
      out = put_length_and_word(out, kLengthFollows, text.size()) + sizeof(std::uint64_t);
    } else if (!is_encoded_) {
      *out++ = static_cast<char>(text.size());
    }
    return copy_padded(out, text.data(), text.size());
  }

 private:
  bool is_encoded_;
  Column column_;
};

Column encode_slice(std::span<const Column> keys, std::size_t begin, std::size_t end) {
  std::vector<Column> slices;
  for (const Column& key : keys) slices.push_back(slice(key, begin, end));
  return encode_for_hashing(slices, end - begin);
}

// Those whose number is `kNoRow`.
void add_unknown(KeyTable& table, const Column& keys, std::span<Row> numbers) {
  Rows unknown(numbers.size());
  std::size_t count = 0;
  for (Row row = 0; row < numbers.size(); ++row) {
    unknown[count] = row;
    count += numbers[row] == kNoRow ? 1 : 0;
  }
  unknown.resize(count);
  Rows added(count);
  table.add(gather(keys, unknown), 0, added);
  for (std::size_t i = 0; i < count; ++i) numbers[unknown[i]] = added[i];
}

}  // namespace

Column encode_compactly(std::span<const Column> keys, std::size_t size) {
  std::vector<KeyPart> parts;
  std::size_t most_bytes = 0;
  for (const Column& key : keys) most_bytes += parts.emplace_back(key, size).text_bytes() + (size * kMostBytesBeside);
  Bytes bytes(most_bytes);
  Vec<Offset> offsets(size + 1);
  offsets[0] = 0;
  char* out = bytes.data();
  for (std::size_t row = 0; row < size; ++row) {
    for (const KeyPart& part : parts) out = part.put(out, row);
    offsets[row + 1] = out - bytes.data();
  }
  return {.type = plain_type(Kind::binary), .size = size, .values = std::move(bytes), .offsets = std::move(offsets)};
}

Column encode_for_hashing(std::span<const Column> keys, std::size_t size) {
  const bool is_own_key = keys.size() == 1 && (is_word(keys.front()) || is_plain_text(keys.front()));
  return is_own_key ? keys.front() : encode_compactly(keys, size);
}

// All threads encode a round's keys, and look them up once most are known. Then one adds the rest.
void add_keys(KeyTable& table, std::span<const Column> keys, std::span<Row> numbers, std::size_t threads) {
  constexpr std::size_t kRowsForThread = 65536;
  bool are_known = false;
  for (std::size_t first = 0; first < numbers.size(); first += threads * kRowsForThread) {
    const std::size_t rows = std::min(numbers.size() - first, threads * kRowsForThread);
    std::vector<std::pair<Column, std::span<Row>>> shares(useful_threads(threads, rows));
    each_share(shares.size(), rows, [&](std::size_t share, std::size_t begin, std::size_t end) {
      shares[share] = {encode_slice(keys, first + begin, first + end), numbers.subspan(first + begin, end - begin)};
      if (are_known) table.find(shares[share].first, 0, shares[share].second);
    });
    const std::size_t earlier_keys = table.size();
    for (const auto& [encoded, own] : shares) are_known ? add_unknown(table, encoded, own) : table.add(encoded, 0, own);
    are_known = threads > 1 && (table.size() - earlier_keys) * 4 < rows;
  }
}

}  // namespace treefold
