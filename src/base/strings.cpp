#include "base/strings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <numeric>
#include <random>

namespace treefold {
namespace {

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

char upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }

// The length of the character at `at`, or a negative number where the bytes are none.
std::ptrdiff_t decode(std::string_view text, std::size_t at, std::int32_t& code) {
  return utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(text.data() + at),
                          static_cast<std::ptrdiff_t>(text.size() - at), &code);
}

// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> current(b.size() + 1);
  std::iota(current.begin(), current.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(previous);
    previous.swap(current);
    current[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      current[j] = std::min({previous[j] + 1, current[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        current[j] = std::min(current[j], before[j - 2] + 1);
      }
    }
  }
  return current.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string ascii_upper(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), upper);
  return result;
}

std::string fold_case(std::string_view text) {
  if (is_ascii(text) || find_invalid_utf8(text)) return ascii_upper(text);
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    std::int32_t code = 0;
    at += static_cast<std::size_t>(decode(text, at, code));
    std::array<std::uint8_t, 4> bytes{};
    result.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(utf8proc_toupper(code), bytes.data()));
  }
  return result;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  if (is_ascii(a) || is_ascii(b)) return std::ranges::equal(a, b, {}, upper, upper);
  return fold_case(a) == fold_case(b);
}

std::optional<std::size_t> find_name(std::span<const std::string> names, std::string_view name) {
  if (const auto exact = std::ranges::find(names, name); exact != names.end()) return exact - names.begin();
  const auto is_like = [&](const std::string& other) { return equal_ignoring_case(other, name); };
  if (std::ranges::count_if(names, is_like) != 1) return std::nullopt;
  return std::ranges::find_if(names, is_like) - names.begin();
}

std::size_t count_characters(std::string_view text) {
  constexpr std::size_t kRun = 240;  // sums in bytes, which the compiler does many at a time
  std::size_t total = 0;
  for (; !text.empty(); text.remove_prefix(std::min(text.size(), kRun))) {
    std::uint8_t count = 0;
    for (const char c : text.substr(0, kRun)) count += starts_character(c) ? 1 : 0;
    total += count;
  }
  return total;
}

std::optional<std::size_t> find_invalid_utf8(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    std::int32_t code = 0;
    const std::ptrdiff_t length = decode(text, at, code);
    if (length <= 0) return at;
    at += static_cast<std::size_t>(length);
  }
  return std::nullopt;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view digits = text[at] == '%' ? text.substr(at + 1, 2) : std::string_view();
    unsigned char byte = 0;
    const bool is_escape =
        digits.size() == 2 && std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    decoded += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += digits.size();
  }
  return decoded;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  return fmt::to_string(fmt::join(parts, separator));
}

std::string list_first(std::span<const std::string> names, std::size_t most) {
  return join(names.first(std::min(names.size(), most)), ", ") + (names.size() > most ? ", ..." : "");
}

std::string enclose(std::string_view text, char quote) {
  std::string result(1, quote);
  for (const char c : text) result.append(c == quote ? 2 : 1, c);
  return result + quote;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 80;
  std::size_t end = std::min(text.size(), kLongest);
  end = find_invalid_utf8(text.substr(0, end)).value_or(end);
  std::string shown;
  for (const char c : text.substr(0, end)) {
    if (c == '\n') {
      shown += "\\n";
    } else if (c == '\t') {
      shown += "\\t";
    } else if (static_cast<unsigned char>(c) < ' ') {
      shown += fmt::format("\\x{:02x}", c);
    } else {
      shown += c;
    }
  }
  return fmt::format("'{}{}'", shown, end < text.size() ? "..." : "");
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::vector<std::string> nearest_names(std::string_view name, std::span<const std::string> known) {
  constexpr std::size_t kLongestName = 200;
  constexpr std::size_t kMostCandidates = 3;
  const std::string wanted = fold_case(name.substr(0, kLongestName));
  std::size_t best = std::max<std::size_t>(1, (wanted.size() + 1) / 3);
  std::vector<std::string> nearest;
  for (const std::string& candidate : known) {
    const std::string folded = fold_case(std::string_view(candidate).substr(0, kLongestName));
    std::size_t distance = edit_distance(wanted, folded);
    if (distance >= std::max(wanted.size(), folded.size())) continue;
    const bool abbreviates = std::min(wanted.size(), folded.size()) >= 3 &&
                             (folded.find(wanted) != std::string::npos || wanted.starts_with(folded));
    if (abbreviates) distance = std::min(distance, std::max<std::size_t>(1, (wanted.size() + 1) / 3));
    if (distance < best) nearest.clear();
    best = std::min(best, distance);
    if (distance == best && nearest.size() < kMostCandidates && std::ranges::count(nearest, candidate) == 0) {
      nearest.push_back(candidate);
    }
  }
  return nearest;
}

std::string random_name() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

}  // namespace treefold
