#include "formats/format.h"

namespace treefold {

std::span<const Format> formats() {
  static const std::vector<Format> all{};
  return all;
}

}  // namespace treefold
