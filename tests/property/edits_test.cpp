// Random edits of random commented mappings: untouched fields keep their values, and untouched lines their bytes.
#include <gtest/gtest.h>

#include <regex>
#include <set>

#include "base/strings.h"
#include "property/shop.h"
#include "recipes/edits/nodes.h"
#include "treefold/workbench.h"

namespace property {
namespace {

using treefold::FieldAddress;
using treefold::MappingEdit;
using treefold::MappingPath;
using treefold::Yaml;
namespace edits = treefold::edits;

// By the path of a field, such as "/Out/Bought/id/". Sets, since an edit may repeat a row or a value.
using LeafValues = std::map<std::string, std::set<std::string>>;

void add_leaves(const Yaml& json, const std::string& path, LeafValues& values) {
  if (json.is_scalar() && json.text.value != "null") values[path].insert(json.text.value);
  for (const Yaml& item : json.items) add_leaves(item, path, values);
  for (const auto& [key, value] : json.entries) add_leaves(value, path + key.value + "/", values);
}

struct EditPlace {
  MappingPath path;
  std::string leaves;  // that its values' paths begin with
  std::string name;
  bool holds_fields = false;
  std::size_t offset = 0;
};

// What an edit is meant to change.
struct Intent {
  MappingEdit edit;
  std::string from;  // the values below this path go,
  std::string to;    // or are below this one afterwards
  std::optional<std::size_t> item_offset;
};

class EditSession {
 public:
  EditSession(const Folder& folder, treefold::Workbench& bench, Random& random)
      : bench_(&bench), random_(&random), mapping_{random_shop_mapping(random), "mapping.yaml", folder.path()} {}

  // Says whether the edit was made without a question.
  bool edit_once() {
    const Intent intent = random_intent();
    SCOPED_TRACE(fmt::format("edit {} of {} to {}{} {} in\n{}", static_cast<int>(intent.edit.op),
                             treefold::join(intent.edit.path, "."), treefold::join(intent.edit.to, "."),
                             intent.edit.name, treefold::join(intent.edit.field, "."), mapping_.text));
    treefold::Edited edited;
    try {
      edited = bench_->edit(mapping_, {intent.edit});
    } catch (const treefold::Error& error) {
      EXPECT_EQ(error.diagnostics().front().code, "refused-edit") << error.what();
      return false;
    }
    const auto lacks_link = [](const std::string& note) { return note.starts_with("No link"); };
    if (!edited.changes.empty() || std::ranges::any_of(edited.notes, lacks_link)) return false;
    SCOPED_TRACE("which gave\n" + edited.text);
    const LeafValues before = values();
    const std::string old_text = std::exchange(mapping_.text, edited.text);
    expect_values(intent, before, values());
    expect_lines(intent, old_text);
    return true;
  }

 private:
  LeafValues values() {
    LeafValues values;
    const treefold::Outline outline = bench_->outline(mapping_);
    for (const treefold::Diagnostic& found : outline.diagnostics)
      EXPECT_EQ(found.severity, treefold::Severity::warning) << found.message;
    for (const treefold::OutlineDataset& dataset : outline.datasets) {
      if (!treefold::find_name({{"Out", "Later", "Flat"}}, dataset.name)) continue;
      for (const std::string& record : bench_->preview(mapping_, dataset.name, 1000).records)
        add_leaves(treefold::parse_yaml("", record), "/" + dataset.name + "/", values);
    }
    return values;
  }

  static void add_places(Yaml& root, const EditPlace& node, std::vector<EditPlace>& places) {
    places.push_back(node);
    const std::vector<edits::Item> items = edits::items_of(edits::node_at(root, node.path));
    for (std::size_t i = 0; node.holds_fields && i < items.size(); ++i) {
      if (items[i].is_wildcard()) continue;
      add_places(root,
                 {edits::child_path(root, node.path, i), node.leaves + items[i].name() + "/", items[i].name(),
                  edits::holds_fields(*items[i].value), items[i].head().span.offset},
                 places);
    }
  }

  MappingEdit random_addition(const MappingPath& node) {
    using enum MappingEdit::Way;
    FieldAddress address = random_->pick<FieldAddress>(
        {{"Shop"}, {"Shop", "orders"}, {"Shop", "orders", "items"}, {"Customers"}, {"Orders"}, {"Items"}});
    const bool is_plain = random_->chance(60);
    if (is_plain) address.push_back(random_->word({"id", "name", "status"}));
    const MappingEdit::Way way = is_plain ? field : random_->pick<MappingEdit::Way>({group, array, flatten});
    return {.op = MappingEdit::Op::add, .path = node, .field = address, .way = way};
  }

  Intent random_intent() {
    Yaml root = treefold::parse_yaml("", mapping_.text);
    std::vector<EditPlace> places;
    add_places(root, {{"steps", "Out"}, "/Out/", "Out", true}, places);
    std::vector<EditPlace> nodes = places;
    std::erase_if(nodes, [](const EditPlace& place) { return !place.holds_fields; });
    const EditPlace node = random_->pick(nodes);
    const EditPlace item = random_->pick(places);
    const std::string parent = item.leaves.substr(0, item.leaves.size() - item.name.size() - 1);
    const std::string name = random_->word({"id", "name", "status", "price", "label", "fresh", "Unit Price"});
    switch (item.path.size() == 2 ? random_->below(2) : 1 + random_->below(4)) {
      case 0: {
        const auto& source = random_->pick(root.find("sources")->entries);
        return {{.op = MappingEdit::Op::rename, .path = {"sources", source.key.value}, .name = source.key.value + "X"}};
      }
      case 1:
        return {random_addition(node.path)};
      case 2:
        return {{.op = MappingEdit::Op::remove, .path = item.path}, item.leaves, "", item.offset};
      case 3:
        return {{.op = MappingEdit::Op::rename, .path = item.path, .name = name},
                item.leaves,
                parent + name + "/",
                item.offset};
      default:
        return {{.op = MappingEdit::Op::move, .path = item.path, .to = node.path, .index = random_->below(6)},
                item.leaves,
                node.leaves + item.name + "/",
                item.offset};
    }
  }

  static void expect_values(const Intent& intent, const LeafValues& before, const LeafValues& after) {
    for (const auto& [path, values] : before) {
      const bool is_edited = !intent.from.empty() && path.starts_with(intent.from);
      if (is_edited && intent.to.empty()) {
        EXPECT_FALSE(after.contains(path)) << path;
        continue;
      }
      std::string now = is_edited ? intent.to + path.substr(intent.from.size()) : path;
      // A field that moves gets a number if its name is taken.
      const bool is_taken = is_edited && intent.to != intent.from;
      for (int count = 2; is_taken && count < 9 && (before.contains(now) || !after.contains(now)); ++count)
        now =
            fmt::format("{}_{}/{}", intent.to.substr(0, intent.to.size() - 1), count, path.substr(intent.from.size()));
      EXPECT_EQ(after.contains(now) ? after.at(now) : std::set<std::string>(), values) << path << " as " << now;
    }
  }

  // A line that the edit has not touched may differ only in its names and their qualifiers.
  static bool differs_in_names_alone(const std::string& a, const std::string& b) {
    static const std::regex path(R"re(('?"?[A-Za-z_]\w*( Price)?"?\.)*"?[A-Za-z_]\w*( Price)?"?'?)re");
    const auto without_names = [](const std::string& line) {
      std::string rest = std::regex_replace(line, path, "x");
      std::erase(rest, '\'');
      return rest;
    };
    return without_names(a) == without_names(b);
  }

  void expect_lines(const Intent& intent, const std::string& old_text) const {
    const std::vector<std::string> lines = treefold::split(mapping_.text, '\n');
    std::size_t offset = 0;
    std::optional<std::size_t> item_indent;
    for (const std::string& line : treefold::split(old_text, '\n')) {
      const std::size_t start = std::exchange(offset, offset + line.size() + 1);
      const std::size_t indent = line.find_first_not_of(' ');
      const std::size_t comment = line.find('#');
      if (item_indent && indent <= *item_indent) item_indent.reset();
      const bool is_head = intent.item_offset >= start && intent.item_offset < offset;
      if (is_head) item_indent = indent;
      if (std::ranges::count(lines, line) > 0 || comment == std::string::npos) continue;
      const bool heads_item =
          comment == indent && intent.item_offset >= offset && intent.item_offset < old_text.find('\n', offset);
      const bool is_own = item_indent || heads_item;
      if (is_own && intent.edit.op == MappingEdit::Op::remove) continue;
      const auto now =
          std::ranges::find_if(lines, [&](const auto& other) { return other.ends_with(line.substr(comment)); });
      ASSERT_NE(now, lines.end()) << "the comment is lost: " << line;
      // A list on one line, or an empty one, is changed by whatever enters or leaves it.
      const bool holds_list = line.find('[') != std::string::npos || now->find('[') != std::string::npos;
      const bool was_implied = line.find("{type") != std::string::npos || line.find('*') != std::string::npos;
      EXPECT_TRUE(is_own || holds_list || was_implied || differs_in_names_alone(line, *now)) << line << "\n" << *now;
    }
  }

  treefold::Workbench* bench_;
  Random* random_;
  treefold::Mapping mapping_;
};

TEST(Edits, KeepTheValuesAndTheLinesThatTheyDoNotTouch) {
  constexpr std::size_t kEditsInARow = 6;
  const Folder folder;
  write_shop(folder);
  treefold::Workbench bench({.threads = 1});
  std::size_t tried = 0;
  std::size_t made = 0;
  for (const std::uint64_t seed : seeds(60)) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    EditSession session(folder, bench, random);
    for (std::size_t i = 0; i < kEditsInARow && !HasFailure(); ++i, ++tried) made += session.edit_once() ? 1 : 0;
    if (HasFailure()) return;
  }
  // Refusing all would keep everything too.
  EXPECT_GT(made * 2, tried);
}

}  // namespace
}  // namespace property
