#include "formats/parquet/page_values.h"

#include <parquet/encoding.h>

#include <array>

#include "base/errors.h"
#include "formats/arrow/input.h"
#include "formats/typed/foreign_values.h"
#include "formats/typed/typed_reader.h"
#include "values/gather.h"
#include "values/number.h"
#include "values/parse.h"

namespace treefold {
namespace {

// Values pass through buffers of this size, which stay in the cache.
constexpr std::size_t kValuesAtOnce = 1024;

using PageBytes = std::span<const std::uint8_t>;

template <class T>
Column checked_decimals(Column column) {
  const Type& type = *column.type;
  const std::span<const T> values(column.values.as<T>(), column.size);
  const auto bound = static_cast<T>(power_of_ten(type.precision));
  // One comparison for both ends.
  using Unsigned = std::conditional_t<sizeof(T) == sizeof(Int128), unsigned __int128, std::uint64_t>;
  const auto wide = std::ranges::find_if(values, [most = static_cast<Unsigned>(bound - 1)](T digits) {
    return static_cast<Unsigned>(digits) + most > 2 * most;
  });
  try {
    if (wide != values.end()) throw_misfit(fmt::format("{}e-{}", *wide, type.scale), type, false);
  } catch (BadValue& bad) {
    bad.row = static_cast<std::size_t>(wide - values.begin());
    throw;
  }
  if (sizeof(T) == value_width(type.layout())) return column;
  Vec<std::int64_t> narrow(column.size);
  std::ranges::copy(values, narrow.begin());
  column.values = std::move(narrow);
  return column;
}

// Values of a fixed width, as T.
template <class T>
class NumberStore {
 public:
  [[nodiscard]] std::size_t size() const { return values_.size(); }
  void reserve(std::size_t count) { values_.reserve(count + 1); }

  template <class Stored>
  void append(std::span<const Stored> stored, const parquet::ColumnDescriptor& /*leaf*/, PageBytes /*page*/) {
    std::ranges::copy(stored, values_.extend(stored.size()));
  }

  // The digits of a decimal, big-endian.
  void append(std::span<const parquet::FixedLenByteArray> stored, const parquet::ColumnDescriptor& leaf,
              PageBytes /*page*/) {
    const auto width = static_cast<std::size_t>(leaf.type_length());
    std::ranges::transform(stored, values_.extend(stored.size()), [width](parquet::FixedLenByteArray value) {
      std::array<std::uint64_t, 2> halves{};
      std::memcpy(halves.data(), value.ptr, width);
      const auto high = static_cast<unsigned __int128>(__builtin_bswap64(halves[0])) << 64U;
      return static_cast<Int128>(high | __builtin_bswap64(halves[1])) >> (8 * (sizeof halves - width));
    });
  }

  void look_up(std::span<const std::int32_t> indices, const NumberStore& dictionary) {
    const T* entries = dictionary.values_.data();
    std::ranges::transform(indices, values_.extend(indices.size()), [entries](auto index) { return entries[index]; });
  }

  Column take(Column column) {
    // From the end, so that no value is written over before it has moved.
    std::size_t left = size();
    values_.resize(column.size);
    for (std::size_t end = column.size; end > left; --end) {
      values_[end - 1] = column.is_missing(end - 1) ? T{} : values_[--left];
    }
    column.values = std::move(values_);
    if constexpr (std::is_same_v<T, std::int64_t> || std::is_same_v<T, Int128>) {
      if (column.type->kind == Kind::decimal) return checked_decimals<T>(std::move(column));
    }
    return column;
  }

 private:
  Vec<T> values_;
};

class TextStore {
 public:
  [[nodiscard]] std::size_t size() const { return offsets_.size() - 1; }
  void reserve(std::size_t count) {
    expected_ = count;
    offsets_.reserve(count + 2);
  }

  void append(std::span<const parquet::ByteArray> stored, const parquet::ColumnDescriptor& /*leaf*/, PageBytes page) {
    char* to = extend(stored, [](parquet::ByteArray text) { return text.len; });
    // A page has no padding, but most of its texts have more of it behind them.
    const std::size_t padded = page.size() - std::min(page.size(), kPadding);
    for (const auto [length, bytes] : stored) {
      const auto* from = reinterpret_cast<const char*>(bytes);
      const auto at = reinterpret_cast<std::uintptr_t>(bytes) - reinterpret_cast<std::uintptr_t>(page.data());
      to = at < padded ? copy_padded(to, from, length) : std::copy_n(from, length, to);
    }
  }

  void look_up(std::span<const std::int32_t> indices, const TextStore& dictionary) {
    const Offset* at = dictionary.offsets_.data();
    const char* entries = dictionary.bytes_.data();
    const auto length_of = [at](std::int32_t index) { return static_cast<std::size_t>(at[index + 1] - at[index]); };
    char* to = extend(indices, length_of);
    for (const std::int32_t index : indices) to = copy_padded(to, entries + at[index], length_of(index));
  }

  Column take(Column column) {
    std::size_t left = size();
    offsets_.resize(column.size + 1);
    for (std::size_t end = column.size; end > left; --end) {
      offsets_[end] = offsets_[left];
      left -= column.is_missing(end - 1) ? 0 : 1;
    }
    column.offsets = std::exchange(offsets_, Vec<Offset>(1, 0));
    column.values = std::move(bytes_);
    const TypePtr type = std::exchange(column.type, plain_type(Kind::binary));
    return checked_text(std::move(column), type);
  }

 private:
  static constexpr std::size_t kMostGrowth = 64;

  // Adds the offsets of so many texts, and gives the place for their bytes.
  template <class Texts, class LengthOf>
  char* extend(const Texts& texts, const LengthOf& length_of) {
    Offset total = offsets_.back();
    Offset* end = offsets_.extend(texts.size());
    for (const auto text : texts) *end++ = total += length_of(text);
    // The first texts tell about how long the rest are, which saves growing.
    if (bytes_.empty()) bytes_.reserve(static_cast<std::size_t>(total) * std::min(expected_ / size() + 1, kMostGrowth));
    return bytes_.extend(static_cast<std::size_t>(total) - bytes_.size());
  }

  std::size_t expected_ = 0;
  Vec<Offset> offsets_ = Vec<Offset>(1, 0);
  Bytes bytes_;
};

template <class Physical, class Store>
class TypedPageValues final : public PageValues {
 public:
  explicit TypedPageValues(const parquet::ColumnDescriptor& leaf) : leaf_(leaf) {}

  void set_dictionary(const parquet::DictionaryPage& page) override {
    if (dictionary_) throw DamagedFile("a column has more than one dictionary");
    if (page.num_values() < 0 ||
        (page.encoding() != Encoding::PLAIN && page.encoding() != Encoding::PLAIN_DICTIONARY)) {
      throw DamagedFile("a dictionary's header is not valid");
    }
    start_decoder(Encoding::PLAIN, page.num_values(), {page.data(), static_cast<std::size_t>(page.size())});
    decode_into(dictionary_.emplace(), static_cast<std::size_t>(page.num_values()));
  }

  void start_page(const parquet::DataPage& page, PageBytes bytes) override {
    has_indices_ = page.encoding() == Encoding::RLE_DICTIONARY || page.encoding() == Encoding::PLAIN_DICTIONARY;
    if (!has_indices_) return start_decoder(page.encoding(), page.num_values(), bytes);
    if (!dictionary_) throw DamagedFile("a page comes before its dictionary");
    if (!indices_) indices_ = parquet::MakeDictDecoder<parquet::Int32Type>(nullptr, reading_pool());
    indices_->SetData(page.num_values(), bytes.data(), static_cast<int>(bytes.size()));
  }

  void reserve(std::size_t count) override { waiting_.reserve(count); }

  void decode(std::size_t count) override {
    if (!has_indices_) return decode_into(waiting_, count);
    each_block<std::int32_t>(count, [&](std::span<std::int32_t> indices) {
      check_count(indices_->DecodeIndices(static_cast<int>(indices.size()), indices.data()), indices.size());
      std::uint32_t highest = 0;
      for (const std::int32_t index : indices) highest = std::max(highest, static_cast<std::uint32_t>(index));
      if (highest >= dictionary_->size()) throw DamagedFile("an index lies outside its dictionary");
      waiting_.look_up(indices, *dictionary_);
    });
  }

  Column take(Column shape) override {
    if (waiting_.size() != count_rows(shape, State::present)) {
      throw DamagedFile("the columns of a nested field do not agree");
    }
    if (shape.type->kind != Kind::null) return waiting_.take(std::move(shape));
    waiting_ = {};
    return missing_column(shape.type, shape.size);
  }

 private:
  using Encoding = parquet::Encoding;
  using Stored = Physical::c_type;

  static void check_count(int decoded, std::size_t wanted) {
    if (std::cmp_not_equal(decoded, wanted)) throw DamagedFile("a page has fewer values than it promises");
  }

  template <class T, class Use>
  static void each_block(std::size_t count, const Use& use) {
    std::array<T, kValuesAtOnce> block;
    for (std::size_t done = 0; done < count; done += block.size()) {
      use(std::span(block).first(std::min(block.size(), count - done)));
    }
  }

  void start_decoder(Encoding::type encoding, int count, PageBytes bytes) {
    if (!decoder_ || encoding_ != encoding) {
      decoder_ = parquet::MakeTypedDecoder<Physical>(encoding, &leaf_, reading_pool());
    }
    encoding_ = encoding;
    bytes_ = bytes;
    decoder_->SetData(count, bytes.data(), static_cast<int>(bytes.size()));
  }

  void decode_into(Store& store, std::size_t count) {
    each_block<Stored>(count, [&](std::span<Stored> stored) {
      check_count(decoder_->Decode(stored.data(), static_cast<int>(stored.size())), stored.size());
      store.append(std::span<const Stored>(stored), leaf_, bytes_);
    });
  }

  const parquet::ColumnDescriptor& leaf_;
  Store waiting_;
  std::optional<Store> dictionary_;
  bool has_indices_ = false;
  std::unique_ptr<parquet::DictDecoder<parquet::Int32Type>> indices_;
  std::unique_ptr<parquet::TypedDecoder<Physical>> decoder_;
  Encoding::type encoding_ = Encoding::PLAIN;
  PageBytes bytes_;
};

bool is_plain_integer(const parquet::ColumnDescriptor& leaf, const Type& type) {
  const parquet::LogicalType& stated = *leaf.logical_type();
  const int bits = 8 * parquet::GetTypeByteSize(leaf.physical_type());
  if (type.kind == Kind::integer) return stated.is_none() || stated.Equals(*parquet::LogicalType::Int(bits, true));
  if (type.is_timestamp() && stated.is_timestamp()) {
    using Unit = parquet::LogicalType::TimeUnit;
    return static_cast<const parquet::TimestampLogicalType&>(stated).time_unit() ==
           (type.scale == kNanoseconds ? Unit::NANOS : Unit::MICROS);
  }
  return (type.kind == Kind::date && stated.is_date()) || (type.kind == Kind::null && stated.is_null());
}

}  // namespace

bool has_plain_values(const parquet::ColumnDescriptor& leaf, const Type& type) {
  const bool is_decimal = leaf.logical_type()->is_decimal();
  const bool has_our_digits = is_decimal && type.kind == Kind::decimal && type.scale == leaf.type_scale();
  switch (leaf.physical_type()) {
    case parquet::Type::BOOLEAN:
      return type.kind == Kind::boolean;
    case parquet::Type::INT32:
    case parquet::Type::INT64:
      return has_our_digits ? type.layout() == Layout::int64 : is_plain_integer(leaf, type);
    case parquet::Type::DOUBLE:
      return type.kind == Kind::real;
    case parquet::Type::BYTE_ARRAY:
      return type.layout() == Layout::bytes && !is_decimal;
    case parquet::Type::FIXED_LEN_BYTE_ARRAY:
      return has_our_digits && leaf.type_length() > 0 && std::cmp_less_equal(leaf.type_length(), sizeof(Int128));
    default:
      return false;
  }
}

std::unique_ptr<PageValues> make_page_values(const parquet::ColumnDescriptor& leaf) {
  switch (leaf.physical_type()) {
    case parquet::Type::BOOLEAN:
      return std::make_unique<TypedPageValues<parquet::BooleanType, NumberStore<bool>>>(leaf);
    case parquet::Type::INT32:
      return std::make_unique<TypedPageValues<parquet::Int32Type, NumberStore<std::int64_t>>>(leaf);
    case parquet::Type::INT64:
      return std::make_unique<TypedPageValues<parquet::Int64Type, NumberStore<std::int64_t>>>(leaf);
    case parquet::Type::DOUBLE:
      return std::make_unique<TypedPageValues<parquet::DoubleType, NumberStore<double>>>(leaf);
    case parquet::Type::BYTE_ARRAY:
      return std::make_unique<TypedPageValues<parquet::ByteArrayType, TextStore>>(leaf);
    default:
      return std::make_unique<TypedPageValues<parquet::FLBAType, NumberStore<Int128>>>(leaf);
  }
}

}  // namespace treefold
