// The `hierarchy` step against a recursive search of the rows, on random forests, acyclic graphs and cyclic graphs.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <numeric>
#include <set>
#include <sstream>

#include "property/random.h"
#include "treefold/job.h"

namespace property {
namespace {

constexpr int kNone = -1;
constexpr std::size_t kMaxDepth = 2;

enum class GraphKind : std::uint8_t { forest, acyclic, cyclic };

struct LinkRow {
  int parent;
  int child;
  int weight;
  int rank;
};

struct Trial {
  std::vector<LinkRow> rows;
  bool starts = false;  // at the rows of rank 0
  bool orders = false;  // by falling rank
  bool drops_orphans = false;
  bool breaks_cycles = false;
  bool leaves_only = false;
  bool longest = false;
  bool has_text_keys = false;
};

Trial random_trial(Random& random, GraphKind kind) {
  const auto below = [&](int count) { return static_cast<int>(random.below(count)); };
  Trial trial{.starts = random.chance(25),
              .orders = random.chance(40),
              .drops_orphans = random.chance(25),
              .breaks_cycles = random.chance(70),
              .leaves_only = random.chance(25),
              .longest = random.chance(50),
              .has_text_keys = random.chance(50)};
  const auto add = [&](int parent, int child) {
    trial.rows.insert(trial.rows.begin() + below(static_cast<int>(trial.rows.size()) + 1),
                      {parent, child, 1 + below(4), below(3)});
  };
  const int nodes = 2 + below(10);
  add(0, 1);
  for (int node = 0; node < nodes; node += node == 0 ? 2 : 1) {
    if (node > 0 && random.chance(80)) {
      add(below(node), node);
    } else if (random.chance(60)) {
      add(random.chance(20) ? node : kNone, node);
    }
  }
  for (int more = kind == GraphKind::forest ? 0 : 1 + below(6); more > 0; --more) {
    const int child = 1 + below(nodes - 1);
    add(random.chance(10) ? kNone : below(kind == GraphKind::cyclic ? nodes : child), child);
  }
  return trial;
}

// A node, and the row that enters it.
struct Entry {
  int node;
  const LinkRow* row;
};
using Trail = std::vector<Entry>;

class NaiveHierarchy {
 public:
  explicit NaiveHierarchy(const Trial& trial) : trial_(&trial), rows_(trial.rows) {
    for (LinkRow& row : rows_) {
      const auto is_other = [&](const LinkRow& r) {
        return r.child == row.child && r.parent != kNone && r.parent != r.child;
      };
      if (row.parent == row.child && std::ranges::none_of(rows_, is_other)) row.parent = kNone;
    }
    for (const LinkRow& row : trial.rows) {
      for (const int node : {row.parent, row.child}) {
        if (node != kNone && std::ranges::count(nodes_, node) == 0) nodes_.push_back(node);
      }
    }
    break_cycles();
    if (!trial.drops_orphans) return;
    const std::vector<int> kept = meet(natural_roots(false));
    for (const LinkRow& row : rows_) {
      if (std::ranges::count(kept, row.parent == kNone ? row.child : row.parent) == 0) dropped_.insert(&row);
    }
  }

  [[nodiscard]] bool has_cycle() const { return has_cycle_; }

  [[nodiscard]] std::string horizontal() const {
    std::string text;
    for (const Trail& path : all_paths(true)) {
      text += fmt::format("{},{}", path.back().node, path.size() - 1);
      for (std::size_t i = 0; i <= kMaxDepth; ++i) text += i < path.size() ? fmt::format(",{}", path[i].node) : ",";
      text += '\n';
    }
    return text;
  }

  [[nodiscard]] std::string vertical() const {
    std::string text;
    const Trail tops = roots();
    const std::vector<int> order = meet(tops);
    for (const int ancestor : order) {
      for (const int descendant : order) {
        std::set<std::size_t> depths;
        for (const Trail& path : paths_from({ancestor, nullptr}, false)) {
          if (path.back().node == descendant) depths.insert(path.size() - 1);
        }
        if (depths.empty() || (trial_->leaves_only && !is_leaf(descendant))) continue;
        text += fmt::format("{},{},{},{},{:d}\n", ancestor, descendant,
                            trial_->longest ? *depths.rbegin() : *depths.begin(),
                            std::ranges::count(tops, ancestor, &Entry::node), is_leaf(descendant));
      }
    }
    return text;
  }

  [[nodiscard]] std::string paths() const {
    std::string text;
    for (const Trail& path : all_paths(false)) {
      std::vector<int> nodes;
      int product = 1;
      for (const Entry& entry : path) {
        product *= nodes.empty() ? 1 : entry.row->weight;
        nodes.push_back(entry.node);
      }
      const std::vector<Trail> subtree = paths_from(path.back(), false);
      std::vector<int> weights;
      for (const Trail& below : subtree) {
        if (below.back().row != nullptr) weights.push_back(below.back().row->weight);
      }
      const std::string rollups = weights.empty()
                                      ? ",,,"
                                      : fmt::format("{},{},{},{}", std::reduce(weights.begin(), weights.end()),
                                                    std::ranges::min(weights), weights.back(), fmt::join(weights, "+"));
      text += fmt::format("{},{},{},{},{:d},{},{},{}\n", nodes.back(), nodes.front(), nodes.size() - 1,
                          fmt::join(nodes, "/"), is_leaf(nodes.back()), subtree.size(), product, rollups);
    }
    return text;
  }

  [[nodiscard]] std::string edges() const {
    std::string text;
    int ids = 0;
    const std::function<void(const Trail&, const std::string&)> list = [&](const Trail& siblings,
                                                                           const std::string& parent) {
      for (std::size_t i = 0; i < siblings.size(); ++i) {
        text += fmt::format("{},{},{},{}\n", ++ids, parent, i, siblings[i].node);
        list(children(siblings[i].node, false), std::to_string(ids));
      }
    };
    list(roots(), "");
    return text;
  }

 private:
  [[nodiscard]] Trail ordered(Trail entries) const {
    const auto rank = [](const Entry& entry) { return entry.row == nullptr ? kNone : entry.row->rank; };
    if (trial_->orders) std::ranges::stable_sort(entries, std::greater<>(), rank);
    return entries;
  }

  static Trail each_once(const Trail& entries) {
    Trail once;
    for (const Entry& entry : entries) {
      if (std::ranges::count(once, entry.node, &Entry::node) == 0) once.push_back(entry);
    }
    return once;
  }

  template <class Test>
  [[nodiscard]] Trail entries_where(const Test& test) const {
    Trail entries;
    for (const LinkRow& row : rows_) {
      if (!dropped_.contains(&row) && test(row)) entries.push_back({row.child, &row});
    }
    return entries;
  }

  [[nodiscard]] Trail children(int node, bool merges) const {
    const Trail all =
        ordered(entries_where([&](const LinkRow& row) { return row.parent == node && !closing_.contains(&row); }));
    return merges ? each_once(all) : all;
  }
  [[nodiscard]] bool is_leaf(int node) const { return children(node, false).empty(); }

  [[nodiscard]] Trail natural_roots(bool with_orphans) const {
    Trail roots;
    for (const int node : nodes_) {
      const Trail own = entries_where([&](const LinkRow& row) { return row.child == node && row.parent == kNone; });
      if (!own.empty()) roots.push_back(own.front());
      if (with_orphans && std::ranges::count(rows_, node, &LinkRow::child) == 0) roots.push_back({node, nullptr});
    }
    return roots;
  }

  [[nodiscard]] Trail roots() const {
    if (!trial_->starts) return ordered(natural_roots(!trial_->drops_orphans));
    return ordered(each_once(entries_where([](const LinkRow& row) { return row.rank == 0; })));
  }

  void meet(int node, std::vector<int>& way, std::vector<int>& met, std::set<const LinkRow*>& closing) const {
    if (std::ranges::count(met, node) > 0) return;
    met.push_back(node);
    way.push_back(node);
    for (const Entry& child : children(node, false)) {
      if (std::ranges::count(way, child.node) > 0) closing.insert(child.row);
      meet(child.node, way, met, closing);
    }
    way.pop_back();
  }

  std::vector<int> meet(const Trail& tops, std::set<const LinkRow*>* closing = nullptr) const {
    std::vector<int> way;
    std::vector<int> met;
    std::set<const LinkRow*> unused;
    for (const Entry& top : tops) meet(top.node, way, met, closing != nullptr ? *closing : unused);
    return met;
  }

  void break_cycles() {
    Trail tops = roots();
    std::ranges::copy(natural_roots(true), std::back_inserter(tops));
    for (const int node : nodes_) tops.push_back({node, nullptr});
    std::set<const LinkRow*> closing;
    meet(tops, &closing);
    has_cycle_ = !closing.empty();
    closing_ = closing;
    for (LinkRow& row : rows_) {
      const auto enters = [&](const LinkRow& other) { return other.child == row.child && !closing_.contains(&other); };
      if (!closing_.contains(&row) || std::ranges::any_of(rows_, enters)) continue;
      row.parent = kNone;
      closing_.erase(&row);
    }
  }

  [[nodiscard]] std::vector<Trail> paths_from(const Entry& top, bool merges) const {
    std::vector<Trail> paths{{top}};
    for (const Entry& child : children(top.node, merges)) {
      for (Trail& path : paths_from(child, merges)) {
        path.insert(path.begin(), top);
        paths.push_back(path);
      }
    }
    return paths;
  }

  [[nodiscard]] std::vector<Trail> all_paths(bool merges) const {
    std::vector<Trail> paths;
    for (const Entry& root : roots()) std::ranges::copy(paths_from(root, merges), std::back_inserter(paths));
    std::erase_if(paths, [&](const Trail& path) { return trial_->leaves_only && !is_leaf(path.back().node); });
    return paths;
  }

  const Trial* trial_;
  std::vector<LinkRow> rows_;
  std::vector<int> nodes_;
  std::set<const LinkRow*> closing_;
  std::set<const LinkRow*> dropped_;
  bool has_cycle_ = false;
};

std::string links_text(const Trial& trial) {
  std::string text = "p,c,w,r\n";
  for (const auto& [parent, child, weight, rank] : trial.rows) {
    text += fmt::format("{},{},{},{}\n", parent == kNone ? "" : std::to_string(parent), child, weight, rank);
  }
  return text;
}

std::string hierarchy_mapping(const Trial& trial) {
  const std::string links = fmt::format("hierarchy: Links, parent: p, child: c, orphans: {}, cycles: {}{}{}",
                                        trial.drops_orphans ? "drop" : "root", trial.breaks_cycles ? "break" : "error",
                                        trial.starts ? ", start: r = 0" : "", trial.orders ? ", order_by: r DESC" : "");
  return fmt::format(R"yaml(treefold: 1
sources: {{Links: {{path: links.csv, types: {{p: {4}, c: {4}}}}}}}
steps:
  horizontal: {{{0}, mode: horizontal, leaves_only: {1}, max_depth: {2}}}
  vertical: {{{0}, mode: vertical, leaves_only: {1}, longest: {3}}}
  Walked: {{{0}, mode: paths, leaves_only: {1}, quantity: w,
           rollup: {{total: SUM(w), least: MIN(w), latest: LAST(w), every: "STRING_AGG(w, '+')"}}}}
  paths:
    from: Walked
    fields: [NODE, ROOT, LEVEL, way: "CONCAT_ARRAY('/', PATH)", LEAF_FLAG, TREE_SIZE, TOTAL_QUANTITY, total, least, latest, every]
  Nested: {{{0}, mode: nested, fields: c}}
  edges: {{hierarchy: Nested, mode: edges}}
targets:
  horizontal: {{path: horizontal.csv, header: false}}
  vertical: {{path: vertical.csv, header: false}}
  paths: {{path: paths.csv, header: false}}
  edges: {{path: edges.csv, header: false}}
)yaml",
                     links, trial.leaves_only, kMaxDepth, trial.longest, trial.has_text_keys ? "string" : "integer");
}

class HierarchyStep : public testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder_); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  // Gives the number of trials that had a cycle.
  int compare(GraphKind kind) {
    constexpr std::uint64_t kSeeds = 100;
    int cyclic = 0;
    for (std::uint64_t seed = 1; seed <= kSeeds && !HasFailure(); ++seed) {
      Random random(seed);
      const Trial trial = random_trial(random, kind);
      const NaiveHierarchy naive(trial);
      SCOPED_TRACE(fmt::format("seed {}\n{}{}", seed, hierarchy_mapping(trial), links_text(trial)));
      const std::string fault =
          run(trial, {.threads = 1 + random.below(3), .batch_bytes = random.pick<std::size_t>({0, 1, 200})});
      cyclic += naive.has_cycle() ? 1 : 0;
      EXPECT_EQ(fault, naive.has_cycle() && !trial.breaks_cycles ? "cycle" : "");
      if (!fault.empty()) continue;
      EXPECT_EQ(written("horizontal.csv"), naive.horizontal());
      EXPECT_EQ(written("vertical.csv"), naive.vertical());
      EXPECT_EQ(written("paths.csv"), naive.paths());
      EXPECT_EQ(written("edges.csv"), naive.edges());
    }
    return cyclic;
  }

 private:
  // Gives the error's code.
  [[nodiscard]] std::string run(const Trial& trial, const treefold::Settings& settings) const {
    std::ofstream(folder_ / "links.csv") << links_text(trial);
    try {
      treefold::run({.text = hierarchy_mapping(trial), .folder = folder_}, settings);
    } catch (const treefold::Error& error) {
      return error.diagnostics().front().code;
    }
    return "";
  }

  [[nodiscard]] std::string written(const std::string& file) const {
    std::ostringstream text;
    text << std::ifstream(folder_ / file).rdbuf();
    return text.str();
  }

  std::filesystem::path folder_ =
      std::filesystem::temp_directory_path() / fmt::format("treefold-hierarchy-{}", getpid());
};

TEST_F(HierarchyStep, AgreesWithANaiveSearchOfForests) { EXPECT_EQ(compare(GraphKind::forest), 0); }
TEST_F(HierarchyStep, AgreesWithANaiveSearchOfAcyclicGraphs) { compare(GraphKind::acyclic); }
TEST_F(HierarchyStep, AgreesWithANaiveSearchOfCyclicGraphs) { EXPECT_GT(compare(GraphKind::cyclic), 25); }

}  // namespace
}  // namespace property
