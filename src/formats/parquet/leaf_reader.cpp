#include "formats/parquet/leaf_reader.h"

#include "formats/typed/typed_reader.h"

namespace treefold {
namespace {

constexpr std::size_t kSlotsAtOnce = 2048;

void decode_levels(parquet::LevelDecoder& decoder, std::span<StoredLevel> levels) {
  if (decoder.Decode(static_cast<int>(levels.size()), levels.data()) != std::ssize(levels)) {
    throw DamagedFile("a page has fewer levels than it promises");
  }
}

// Of at most `kSlotsAtOnce`. It sums in 16 bits, which the compiler does many at a time.
std::size_t count_equal(std::span<const StoredLevel> levels, StoredLevel wanted) {
  std::uint16_t count = 0;
  for (const StoredLevel level : levels) count += level == wanted ? 1 : 0;
  return count;
}

}  // namespace

LeafReader::LeafReader(const parquet::ColumnDescriptor& leaf, std::unique_ptr<parquet::PageReader> pages)
    : leaf_(leaf), pages_(std::move(pages)), values_(make_page_values(leaf)) {}

LeafLevels LeafReader::read(std::size_t records) {
  const bool is_repeated = leaf_.max_repetition_level() != 0;
  const std::size_t expected = is_repeated ? usual_slots_ + (usual_slots_ / 8) : records;
  LeafLevels levels;
  if (is_repeated) levels.repetitions.reserve(expected + 1);
  levels.definitions.reserve(expected + 1);
  values_->reserve(expected);
  while (is_repeated ? ahead_.empty() || ahead_.front() != 0 || records != 0 : records != 0) {
    if (slots_left_ == 0 && !next_page()) break;
    records -= is_repeated ? read_repeated(records, levels) : read_flat(records, levels);
  }
  if (records != 0 || (is_repeated && levels.repetitions[0] != 0)) {
    throw DamagedFile("a column does not have the rows that its row group promises");
  }
  usual_slots_ = levels.slots;
  return levels;
}

std::size_t LeafReader::read_flat(std::size_t records, LeafLevels& levels) {
  const std::size_t count = std::min({records, slots_left_, kSlotsAtOnce});
  read_slots(count, levels);
  return count;
}

std::size_t LeafReader::read_repeated(std::size_t records, LeafLevels& levels) {
  if (ahead_.empty()) {
    window_.resize(std::min(slots_left_, kSlotsAtOnce));
    decode_levels(repetitions_, window_);
    ahead_ = window_;
  }
  std::size_t count = ahead_.size();
  std::size_t starts = count_equal(ahead_, 0);
  if (starts > records) {
    for (count = starts = 0; ahead_[count] != 0 || starts < records; ++count) starts += ahead_[count] == 0 ? 1 : 0;
  }
  levels.repetitions.append(ahead_.first(count));
  ahead_ = ahead_.subspan(count);
  if (count != 0) read_slots(count, levels);
  return starts;
}

void LeafReader::read_slots(std::size_t count, LeafLevels& levels) {
  slots_left_ -= count;
  levels.slots += count;
  if (leaf_.max_definition_level() == 0) return values_->decode(count);
  const std::span<StoredLevel> added(levels.definitions.extend(count), count);
  decode_levels(definitions_, added);
  values_->decode(count_equal(added, leaf_.max_definition_level()));
}

bool LeafReader::next_page() {
  // The old page goes first, since it may be large.
  for (page_ = nullptr; slots_left_ == 0;) {
    page_ = pages_->NextPage();
    if (!page_) return false;
    if (page_->type() == parquet::PageType::DICTIONARY_PAGE) {
      values_->set_dictionary(static_cast<const parquet::DictionaryPage&>(*page_));
    } else if (page_->type() == parquet::PageType::DATA_PAGE || page_->type() == parquet::PageType::DATA_PAGE_V2) {
      start_page(static_cast<const parquet::DataPage&>(*page_));
    }
  }
  return true;
}

void LeafReader::start_page(const parquet::DataPage& page) {
  const int slots = page.num_values();
  if (slots < 0) throw DamagedFile("a page has a negative number of values");
  if (slots == 0) return;
  std::span<const std::uint8_t> bytes(page.data(), static_cast<std::size_t>(page.size()));
  const auto take = [&](int count) {
    if (count < 0 || count > std::ssize(bytes)) throw DamagedFile("a page is shorter than its levels");
    return std::exchange(bytes, bytes.subspan(static_cast<std::size_t>(count))).data();
  };
  const auto start_first_version = [&](parquet::LevelDecoder& decoder, StoredLevel highest, auto encoding) {
    if (highest != 0) take(decoder.SetData(encoding, highest, slots, bytes.data(), static_cast<int>(bytes.size())));
  };
  const auto start_second_version = [&](parquet::LevelDecoder& decoder, StoredLevel highest, int length) {
    const std::uint8_t* levels = take(length);
    if (highest != 0) decoder.SetDataV2(length, highest, slots, levels);
  };
  if (page.type() == parquet::PageType::DATA_PAGE) {
    const auto& header = static_cast<const parquet::DataPageV1&>(page);
    start_first_version(repetitions_, leaf_.max_repetition_level(), header.repetition_level_encoding());
    start_first_version(definitions_, leaf_.max_definition_level(), header.definition_level_encoding());
  } else {
    const auto& header = static_cast<const parquet::DataPageV2&>(page);
    start_second_version(repetitions_, leaf_.max_repetition_level(), header.repetition_levels_byte_length());
    start_second_version(definitions_, leaf_.max_definition_level(), header.definition_levels_byte_length());
  }
  values_->start_page(page, bytes);
  slots_left_ = static_cast<std::size_t>(slots);
}

}  // namespace treefold
