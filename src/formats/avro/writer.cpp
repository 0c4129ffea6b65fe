// Each batch becomes compressed blocks on its own thread, and they are only written in turn.
#include <random>

#include "base/errors.h"
#include "base/limits.h"
#include "formats/arrow/bridge.h"
#include "formats/avro/avro.h"
#include "formats/avro/codec.h"
#include "formats/avro/plain_values.h"
#include "values/cast.h"
#include "values/print.h"

namespace treefold {
namespace {

// A block ends at the first record that takes it past one of these.
constexpr std::size_t kBlockBytes = 64 << 10;
constexpr std::size_t kBlockRows = 64 << 10;

void write_present(Bytes& out, const Column& column, std::size_t row);

void write_nullable(Bytes& out, const Column& column, std::size_t row) {
  if (column.type->kind == Kind::null) return;
  const bool is_present = !column.is_missing(row);
  write_avro_long(out, is_present ? 1 : 0);
  if (is_present) write_present(out, column, row);
}

void write_key(Bytes& out, const Column& keys, std::size_t row) {
  if (keys.type->kind == Kind::string || keys.type->kind == Kind::json) {
    write_avro_bytes(out, keys.text(row));
  } else {
    write_avro_bytes(out, value_text(keys, row));
  }
}

void write_list(Bytes& out, const Column& list, std::size_t row) {
  const Column& items = list.elements();
  const bool is_map = list.type->kind == Kind::map;
  const std::size_t begin = list.begin_of(row);
  const std::size_t end = list.end_of(row);
  if (begin != end) write_avro_long(out, static_cast<std::int64_t>(end - begin));
  for (std::size_t item = begin; item < end; ++item) {
    if (is_map) write_key(out, items.children[0], item);
    write_nullable(out, is_map ? items.children[1] : items, item);
  }
  write_avro_long(out, 0);
}

void write_present(Bytes& out, const Column& column, std::size_t row) {
  switch (column.type->kind) {
    case Kind::boolean:
      out.push_back(column.at<bool>(row) ? 1 : 0);
      break;
    case Kind::decimal:
      write_avro_decimal(out, column.digits(row));
      break;
    case Kind::real:
      std::memcpy(out.extend(sizeof(double)), column.values.as<double>() + row, sizeof(double));
      break;
    case Kind::string:
    case Kind::binary:
    case Kind::json:
      write_avro_bytes(out, column.text(row));
      break;
    case Kind::array:
    case Kind::map:
      write_list(out, column, row);
      break;
    case Kind::structure:
      for (const Column& field : column.children) write_nullable(out, field, row);
      break;
    default:
      write_avro_long(out, column.at<std::int64_t>(row));
  }
}

std::string random_sync_marker() {
  std::random_device random;
  std::string marker(kAvroSyncBytes, '\0');
  std::ranges::generate(marker, [&] { return static_cast<char>(random()); });
  return marker;
}

class AvroWriter final : public Writer {
 public:
  explicit AvroWriter(const Writing& writing)
      : writing_(writing),
        codec_(choose_avro_codec(writing.options.find("compression"))),
        type_(storable_type(writing.type)) {}

  void begin(OutputStream& output) override {
    output_ = &output;
    Bytes header;
    append(header, kAvroMagic);
    write_avro_long(header, 2);
    write_avro_bytes(header, kAvroSchemaKey);
    write_avro_bytes(header, avro_schema_of(*type_, writing_.dataset));
    write_avro_bytes(header, kAvroCodecKey);
    write_avro_bytes(header, avro_codec_name(codec_));
    write_avro_long(header, 0);
    append(header, sync_);
    output.write(view(header));
  }

  std::function<void()> prepare(const Batch& batch) override {
    const Column records = cast(batch.records, type_, CastMode::exact);
    const auto blocks = std::make_shared<Bytes>();
    AvroBlockCodec codec(codec_);
    Bytes plain(0);
    for (std::size_t row = 0; row < records.size; plain.clear()) {
      const std::size_t first = row;
      const std::size_t end = std::min(records.size, first + kBlockRows);
      while (row < end && plain.size() < kBlockBytes) write_present(plain, records, row++);
      if (plain.size() > kMaxRecordBytes) {
        throw data_error("unwritable",
                         fmt::format("{} cannot be written as Avro: a record is over 1 GiB", writing_.dataset),
                         writing_.span);
      }
      write_avro_long(*blocks, static_cast<std::int64_t>(row - first));
      write_avro_bytes(*blocks, codec.compress(view(plain)));
      append(*blocks, sync_);
    }
    return [this, blocks] { output_->write(view(*blocks)); };
  }

  void finish() override {}

 private:
  const Writing& writing_;
  AvroCodec codec_;
  TypePtr type_;
  std::string sync_ = random_sync_marker();
  OutputStream* output_ = nullptr;
};

}  // namespace

std::unique_ptr<Writer> make_avro_writer(const Writing& writing) { return std::make_unique<AvroWriter>(writing); }

}  // namespace treefold
