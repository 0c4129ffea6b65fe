#include "formats/format.h"

#include "formats/parquet/parquet.h"

namespace treefold {

std::span<const Format> formats() {
  static const std::vector<Format> all{
      {.name = "parquet",
       .extensions = {".parquet", ".pq"},
       .make_reader = make_parquet_reader,
       .make_writer = make_parquet_writer},
  };
  return all;
}

}  // namespace treefold
