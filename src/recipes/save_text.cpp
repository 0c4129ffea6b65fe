#include "storage/commit.h"
#include "treefold/report.h"

namespace treefold {

void save_text(const std::string& path, std::string_view text) {
  Commit commit;
  OutputStream& stream = commit.create(file_system_of(path), path);
  stream.write(text);
  stream.close();
  commit.publish();
}

}  // namespace treefold
