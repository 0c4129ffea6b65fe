#include "mapping_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>

#include "http.h"
#include "treefold/report.h"
#include "treefold/workbench.h"

namespace treefold::server {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

// The bytes of the UTF-8 character that `bytes` begins with, or 0 if it begins with none.
std::size_t character_size(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes.front());
  if (lead < 0x80) return 1;
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > bytes.size()) return 0;
  std::uint32_t code = lead & (0x7FU >> size);
  for (const char next : bytes.substr(1, size - 1)) {
    if ((static_cast<unsigned char>(next) & 0xC0U) != 0x80) return 0;
    code = (code << 6U) | (static_cast<unsigned char>(next) & 0x3FU);
  }
  constexpr std::array<std::uint32_t, 3> kLeast{0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= kLeast.at(size - 2) && code <= 0x10FFFF && !is_surrogate ? size : 0;
}

// Of a byte from 0x80 up.
std::string from_windows_1252(unsigned char byte) {
  constexpr std::u16string_view kFrom0x80 = u"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ";
  static_assert(kFrom0x80.size() == 32);
  const std::uint32_t code = byte < 0xA0 ? kFrom0x80[byte - 0x80] : byte;
  const auto trailing = [&](unsigned shift) { return static_cast<char>(0x80U | ((code >> shift) & 0x3FU)); };
  if (code < 0x800) return {static_cast<char>(0xC0U | (code >> 6U)), trailing(0)};
  return {static_cast<char>(0xE0U | (code >> 12U)), trailing(6), trailing(0)};
}

struct Content {
  json text;  // null if there is no file
  std::size_t foreign_line = 0;
};

Content content_of(const fs::path& path) {
  check_within_reach(path);
  if (!fs::exists(path)) return {};
  const std::string bytes = Mapping::load(path).text;
  Content content;
  std::string text;
  for (std::string_view rest = bytes; !rest.empty();) {
    const std::size_t size = character_size(rest);
    if (size == 0 && content.foreign_line == 0) content.foreign_line = std::ranges::count(text, '\n') + 1;
    text += size == 0 ? from_windows_1252(rest.front()) : rest.substr(0, size);
    rest.remove_prefix(std::max<std::size_t>(size, 1));
  }
  content.text = std::move(text);
  return content;
}

std::string free_name_for_copy(const fs::path& path) {
  std::string name = path.string() + ".orig";
  for (int count = 2; fs::exists(fs::symlink_status(name)); ++count)
    name = fmt::format("{}.orig{}", path.string(), count);
  return name;
}

}  // namespace

json MappingFile::read() const {
  const Content content = content_of(path_);
  return {{"name", path_.string()}, {"text", content.text}, {"foreign_line", content.foreign_line}};
}

json MappingFile::save(const std::string& text, const json& base) {
  const std::scoped_lock lock(mutex_);
  const Content old = content_of(path_);
  if (old.text != base)
    throw HttpRefusal(409, "changed-on-disk", fmt::format("{} has changed on disk", path_.string()));
  json reply = json::object();
  if (old.foreign_line != 0) {
    const std::string copy = free_name_for_copy(path_);
    fs::copy_file(path_, copy);
    reply["copy"] = copy;
  }
  save_text(path_, text);
  return reply;
}

}  // namespace treefold::server
