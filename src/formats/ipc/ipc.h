// Arrow's own files (Feather 2) and streams, through the bridge to Arrow.
#pragma once

#include "formats/format.h"

namespace treefold {

// Tells a file from a stream by its first bytes.
std::unique_ptr<Reader> make_ipc_reader(Reading& reading);
std::unique_ptr<Writer> make_ipc_file_writer(const Writing& writing);
std::unique_ptr<Writer> make_ipc_stream_writer(const Writing& writing);

inline Format ipc_file_format() {
  return {.name = "arrow",
          .extensions = {".arrow", ".feather", ".ipc"},
          .make_reader = make_ipc_reader,
          .make_writer = make_ipc_file_writer};
}

inline Format ipc_stream_format() {
  return {.name = "arrows",
          .extensions = {".arrows"},
          .make_reader = make_ipc_reader,
          .make_writer = make_ipc_stream_writer};
}

}  // namespace treefold
