// The paths that an XML or a JSON document can be split by. Its start is tallied into a tree with a node for each
// path, and the nodes that repeat are offered.
#include "recipes/contents/file_parts.h"
#include "storage/encoding.h"
#include "storage/xml_text.h"
#include "values/json/cursor.h"
#include "values/path/path.h"
#include "values/xml/parser.h"

namespace treefold {
namespace {

constexpr std::size_t kTalliedBytes = std::size_t{16} << 20;
constexpr std::size_t kMostDocumentParts = 100;

struct PathTally {
  PathTally& member(std::string_view key) {
    auto found = places.find(key);
    if (found == places.end()) {
      found = places.emplace(key, members.size()).first;
      members.emplace_back(std::make_unique<PathTally>())->name = key;
    }
    return *members[found->second];
  }

  PathTally& element() {
    if (!elements) elements = std::make_unique<PathTally>();
    return *elements;
  }

  void add(const PathTally& other) {
    count += other.count;
    for (const auto& inner : other.members) member(inner->name).add(*inner);
    if (other.elements) element().add(*other.elements);
  }

  std::string name;
  std::uint64_t count = 0;
  std::vector<std::unique_ptr<PathTally>> members;  // in the order in which they first occur
  std::map<std::string, std::size_t, std::less<>> places;

  std::unique_ptr<PathTally> elements;  // of a JSON array
  std::uint64_t last_parent = 0;        // of an XML element: the parent's `count` when it last occurred
  bool repeats = false;
};

FilePart part_of(const PathTally& tally, const std::string& path, const std::string& name, bool is_all) {
  FilePart part{.label = path, .name = name, .records = tally.count, .is_all = is_all};
  if (!path.empty()) part.options["split"] = path;
  for (const auto& member : tally.members) {
    if (part.fields.size() < kMostFieldsOfPart) part.fields.push_back(member->name);
  }
  return part;
}

std::string path_to_member(std::string path, std::string_view key) {
  append_path_key(path, key);
  return path;
}

class XmlTally final : public XmlParser {
 public:
  explicit XmlTally(InputStream& input) : XmlParser([&input](std::span<char> out) { return input.read(out); }) {}

  PathTally root;

 private:
  void on_start(std::string_view name, XmlAttributes attributes) override {
    PathTally& tally = open_.empty() ? root : open_.back()->member(original_name(local_name(name)));
    if (!open_.empty()) tally.repeats |= std::exchange(tally.last_parent, open_.back()->count) == open_.back()->count;
    for (; tally.count == 0 && *attributes != nullptr; attributes += 2) {
      if (!declared_by(*attributes)) tally.member(fmt::format("@{}", local_name(*attributes)));
    }
    ++tally.count;
    open_.push_back(&tally);
  }

  void on_end(std::string_view /*name*/) override {
    open_.pop_back();
    if (!open_.empty() && end_offset() > kTalliedBytes) pause();
  }

  void on_text(std::string_view /*text*/) override {}

  std::vector<PathTally*> open_;
};

void add_repeating(std::vector<FilePart>& parts, const PathTally& parent, const std::string& path, bool is_all) {
  for (const auto& child : parent.members) {
    if (parts.size() == kMostDocumentParts) return;
    const std::string own = path_to_member(path, child->name);
    if (child->repeats) parts.push_back(part_of(*child, own, child->name, is_all));
    add_repeating(parts, *child, own, is_all);
  }
}

// The length up to the last comma that is in no string, so that no token is cut in two.
std::size_t length_of_whole_tokens(std::string_view text) {
  std::size_t length = 0;
  bool is_in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\\') {
      ++at;
    } else if (text[at] == '"') {
      is_in_string = !is_in_string;
    } else if (text[at] == ',' && !is_in_string) {
      length = at;
    }
  }
  return length;
}

void tally_json(PathTally& tally, JsonCursor& cursor, std::size_t depth) {
  cursor.check_depth(depth);
  ++tally.count;
  if (cursor.peek() == '{') {
    cursor.each_member([&](std::string_view key) { tally_json(tally.member(key), cursor, depth + 1); });
  } else if (cursor.peek() == '[') {
    cursor.each_element([&] { tally_json(tally.element(), cursor, depth + 1); });
  } else {
    cursor.skip(depth);
  }
}

// Many objects with the same first field, under keys that are data.
bool is_keyed_by_data(const PathTally& tally) {
  constexpr std::size_t kLeastKeys = 20;
  const auto is_like_first = [&](const auto& member) {
    return !member->members.empty() && member->members.front()->name == tally.members.front()->members.front()->name;
  };
  return tally.members.size() >= kLeastKeys && std::ranges::all_of(tally.members, is_like_first);
}

// Arrays of plain values are left out, since a table of one column is seldom what is wanted.
void add_arrays(std::vector<FilePart>& parts, const PathTally& tally, const std::string& path, const std::string& name,
                bool is_all) {
  const auto offer = [&](const PathTally& records, const std::string& own) {
    // The elements of an array at the top are the records anyway.
    if (!records.members.empty() && own != "$[*]") parts.push_back(part_of(records, own, name, is_all));
    add_arrays(parts, records, own, name, is_all);
  };
  if (parts.size() >= kMostDocumentParts) return;
  if (tally.elements) offer(*tally.elements, path + "[*]");
  if (is_keyed_by_data(tally)) {
    PathTally values;
    for (const auto& member : tally.members) values.add(*member);
    return offer(values, path + ".*");
  }
  for (const auto& member : tally.members)
    add_arrays(parts, *member, path_to_member(path, member->name), member->name, is_all);
}

}  // namespace

std::vector<FilePart> repeating_elements_of(const InputFile& file) {
  const std::unique_ptr<InputStream> input = xml_as_utf8(file.open_stream(), nullptr, file.name());
  XmlTally tally(*input);
  try {
    tally.advance();
  } catch (const BadXml& bad) {
    throw data_error(bad.code, bad.message)
        .with_place(DataPlace{.file = file.name(), .line = bad.line, .column = bad.column})
        .with_hint(bad.hint);
  }
  std::vector<FilePart> parts{part_of(tally.root, "", "", true)};
  add_repeating(parts, tally.root, "$", tally.has_ended());
  return parts;
}

std::vector<FilePart> arrays_of(const InputFile& file) {
  const std::unique_ptr<InputStream> input = file.open_stream();
  std::string start;
  std::vector<char> piece(std::size_t{64} << 10);
  bool is_all = false;
  while (!is_all && start.size() < kTalliedBytes) {
    const std::size_t size = input->read(piece);
    start.append(piece.data(), size);
    is_all = size == 0;
  }
  if (start.starts_with(kUtf8Mark)) start.erase(0, kUtf8Mark.size());
  if (!is_all) start.resize(length_of_whole_tokens(start));

  PathTally top;
  try {
    JsonCursor cursor{std::string_view(start)};
    while (!cursor.at_end()) tally_json(top, cursor, 0);
  } catch (const BadJson& bad) {
    if (is_all || bad.offset < start.size()) {
      const auto lines = std::ranges::count(std::string_view(start).substr(0, bad.offset), '\n');
      throw data_error("bad-json", bad.message)
          .with_place(DataPlace{.file = file.name(), .line = static_cast<std::uint64_t>(lines) + 1})
          .with_hint(bad.hint);
    }
  }
  const PathTally& records = top.elements ? *top.elements : top;
  std::vector<FilePart> parts{part_of(records, "", "", is_all || (!top.elements && top.count == 1))};
  add_arrays(parts, top, "$", "", is_all);
  return parts;
}

}  // namespace treefold
