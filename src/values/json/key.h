// A member's name, ready to be compared with the text of a document.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace treefold {

// The first bytes of a text, which are handled at once, with no branch on how many there are.
using TextHead = std::array<std::uint64_t, 2>;

// `text` lies in padded memory.
inline TextHead load_head(const char* text) {
  TextHead head{};
  std::memcpy(head.data(), text, sizeof head);
  return head;
}

// All bits of the first `size` bytes.
inline TextHead head_mask(std::size_t size) {
  static constexpr auto kOnesThenZeros = [] {
    std::array<char, 2 * sizeof(TextHead)> bytes{};
    std::fill_n(bytes.begin(), sizeof(TextHead), '\xFF');
    return bytes;
  }();
  return load_head(&kOnesThenZeros[sizeof(TextHead) - std::min(size, sizeof(TextHead))]);
}

class JsonKey {
 public:
  JsonKey() = default;
  explicit JsonKey(std::string_view quoted)
      : mask_(head_mask(quoted.size())), tail_(quoted.substr(std::min(quoted.size(), sizeof head_))) {
    std::memcpy(head_.data(), quoted.data(), quoted.size() - tail_.size());
  }

  // `text` lies in padded memory, and has a zero byte after its end.
  [[nodiscard]] bool starts(std::string_view text) const {
    const TextHead head = load_head(text.data());
    if ((((head[0] ^ head_[0]) & mask_[0]) | ((head[1] ^ head_[1]) & mask_[1])) != 0) return false;
    return tail_.empty() || text.substr(sizeof head_).starts_with(tail_);
  }

 private:
  TextHead head_{};
  TextHead mask_{};
  std::string tail_;
};

}  // namespace treefold
