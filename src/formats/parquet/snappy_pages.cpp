#include "formats/parquet/snappy_pages.h"

#include <parquet/column_page.h>

#include "base/memory.h"
#include "base/varint.h"
#include "formats/arrow/status.h"
#include "formats/parquet/snappy.h"
#include "formats/typed/typed_reader.h"

namespace treefold {
namespace {

// -1 if there is none.
std::int64_t take_size(std::string_view& bytes) {
  const std::optional<std::uint64_t> size = take_varint(bytes, 32);
  return size ? static_cast<std::int64_t>(*size) : -1;
}

class SnappyPages final : public parquet::PageReader {
 public:
  SnappyPages(std::shared_ptr<arrow::io::InputStream> chunk, std::int64_t slots, const parquet::ColumnDescriptor& leaf,
              const parquet::ReaderProperties& properties)
      : chunk_(std::move(chunk)),
        packed_(Open(chunk_, slots, parquet::Compression::UNCOMPRESSED, properties, leaf)),
        unpacked_(parquet::AllocateBuffer(properties.memory_pool())) {}

  std::shared_ptr<parquet::Page> NextPage() override {
    const std::optional<std::int64_t> dictionary_size = stated_dictionary_size();
    std::shared_ptr<parquet::Page> page = packed_->NextPage();
    if (const auto* packed = dynamic_cast<const parquet::DictionaryPage*>(page.get())) {
      std::string_view bytes(*packed->buffer());
      return std::make_shared<parquet::DictionaryPage>(unpack(*packed, 0, dictionary_size.value_or(take_size(bytes))),
                                                       packed->num_values(), packed->encoding());
    }
    if (const auto* packed = dynamic_cast<const parquet::DataPageV1*>(page.get())) {
      return std::make_shared<parquet::DataPageV1>(
          unpack(*packed, 0, packed->uncompressed_size()), packed->num_values(), packed->encoding(),
          packed->definition_level_encoding(), packed->repetition_level_encoding(), packed->uncompressed_size());
    }
    const auto* packed = dynamic_cast<const parquet::DataPageV2*>(page.get());
    if (packed == nullptr || !packed->is_compressed()) return page;
    const std::int32_t definitions = packed->definition_levels_byte_length();
    const std::int32_t repetitions = packed->repetition_levels_byte_length();
    return std::make_shared<parquet::DataPageV2>(
        unpack(*packed, std::int64_t{definitions} + repetitions, packed->uncompressed_size()), packed->num_values(),
        packed->num_nulls(), packed->num_rows(), packed->encoding(), definitions, repetitions,
        packed->uncompressed_size());
  }

  void set_max_page_header_size(std::uint32_t size) override { packed_->set_max_page_header_size(size); }

 private:
  // libparquet does not pass on this field of a dictionary's header. In Thrift it follows the type, and is doubled.
  std::optional<std::int64_t> stated_dictionary_size() {
    constexpr std::string_view kBefore = "\x15\x04\x15";
    std::string_view header = unwrap(chunk_->Peek(8));
    if (!header.starts_with(kBefore)) return std::nullopt;
    header.remove_prefix(kBefore.size());
    const std::int64_t doubled = take_size(header);
    return doubled % 2 == 0 ? doubled / 2 : -1;
  }

  // The first `plain` bytes are not packed. The result lasts until the next call.
  std::shared_ptr<arrow::Buffer> unpack(const parquet::Page& page, std::int64_t plain, std::int64_t size) {
    constexpr std::int64_t kMostGrowth = 22;  // a copy of 64 bytes takes 3
    const auto damaged = [] { return DamagedFile("a page cannot be unpacked to the size that its header states"); };
    if (plain < 0 || plain > page.size() || plain > size || size > kMostGrowth * page.size() ||
        size > std::numeric_limits<std::int32_t>::max()) {
      throw damaged();
    }
    check(unpacked_->Reserve(size + static_cast<std::int64_t>(kPadding)));
    const std::string_view stored(*page.buffer());
    const std::span<char> out(unpacked_->mutable_data_as<char>(), static_cast<std::size_t>(size));
    stored.copy(out.data(), plain);
    // Some writers store nothing for no values.
    if (plain != size && !unpack_snappy(stored.substr(plain), out.subspan(plain))) throw damaged();
    return std::make_shared<arrow::Buffer>(unpacked_->data(), size);
  }

  std::shared_ptr<arrow::io::InputStream> chunk_;
  std::unique_ptr<parquet::PageReader> packed_;
  std::shared_ptr<arrow::ResizableBuffer> unpacked_;
};

}  // namespace

std::unique_ptr<parquet::PageReader> open_snappy_pages(std::shared_ptr<arrow::io::InputStream> chunk,
                                                       std::int64_t slots, const parquet::ColumnDescriptor& leaf,
                                                       const parquet::ReaderProperties& properties) {
  return std::make_unique<SnappyPages>(std::move(chunk), slots, leaf, properties);
}

}  // namespace treefold
