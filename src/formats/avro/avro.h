// Avro's object container files.
//
// A file is a header, which holds the schema as JSON and names the codec, and then blocks:
//   number of records | size in bytes | the records, compressed | the header's 16 bytes of sync marker
#pragma once

#include "formats/format.h"

namespace treefold {

inline constexpr std::string_view kAvroMagic{"Obj\x01"};
inline constexpr std::string_view kAvroSchemaKey = "avro.schema";
inline constexpr std::string_view kAvroCodecKey = "avro.codec";
inline constexpr std::size_t kAvroSyncBytes = 16;

std::unique_ptr<Reader> make_avro_reader(Reading& reading);
std::unique_ptr<Writer> make_avro_writer(const Writing& writing);

inline Format avro_format() {
  return {.name = "avro", .extensions = {".avro"}, .make_reader = make_avro_reader, .make_writer = make_avro_writer};
}

}  // namespace treefold
