// A target's text on its way to a file: its character set, its compression, and its joining with an older file.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "formats/format.h"

namespace treefold {

class TextStorage {
 public:
  // `options` are a text format's. Any other format's are none, since its writer does all this itself.
  TextStorage(const Yaml& options, const std::string& path);

  // Takes UTF-8. `file` must outlive the stream, and is closed with it.
  [[nodiscard]] std::unique_ptr<OutputStream> store(OutputStream& file, const std::string& name) const;

  // Reads `old`, which may be null, to its end. Throws BadValue if `writer` cannot continue it.
  [[nodiscard]] Seam find_seam(const std::shared_ptr<const RandomInput>& old, const Writer& writer,
                               const std::string& name) const;
  // `added` is plain UTF-8. Closes `joined`.
  void join(const std::shared_ptr<const RandomInput>& old, const Seam& seam,
            const std::shared_ptr<const RandomInput>& added, OutputStream& joined, const std::string& name) const;

 private:
  [[nodiscard]] std::unique_ptr<InputStream> load(std::shared_ptr<const RandomInput> file,
                                                  const std::string& name) const;

  Compression compression_;
  Text encoding_{.value = "UTF-8"};
};

// Until the end, or until `take` gives false.
void for_each_piece(InputStream& input, const std::function<bool(std::string_view)>& take);

// Gives the first `head_bytes`. Throws BadValue unless the text ends in a line feed.
std::string read_lines_to_end(InputStream& text, std::size_t head_bytes = 0);

}  // namespace treefold
