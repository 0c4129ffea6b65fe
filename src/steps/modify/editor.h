// Runs a list of edits on a document, for one row after another.
#pragma once

#include "steps/modify/edit.h"
#include "values/path/document.h"

namespace treefold {

class Editor {
 public:
  using RunQuery = std::function<void(const Edit& edit, std::size_t row)>;

  // The first three must outlive the editor. `run_query` makes the edits that are queries.
  Editor(std::span<const Edit> edits, std::span<const Column> columns, Document& document, RunQuery run_query)
      : edits_(edits), columns_(columns), document_(document), run_query_(std::move(run_query)) {}

  // Throws BadValue.
  void apply(std::size_t row);
  // The edit that was running last.
  [[nodiscard]] const Edit& edit() const { return *edit_; }

 private:
  // A segment, resolved. It is `unknown` where an edit that does not apply to the row has no key or index.
  struct Step {
    enum class Form : std::uint8_t { unknown, key, index };

    Form form = Form::unknown;
    std::string_view key;
    std::int64_t index = 0;
  };
  // How far the resolved path leads into the document as it is.
  struct Reach {
    NodeId node = kRootNode;
    std::size_t depth = 0;
    bool below_wildcard = false;
  };

  void run(const Edit& edit, std::size_t earlier_length);
  void walk(std::size_t depth, Reach reach);
  void walk_children(std::size_t depth, NodeId container);
  void resolve(std::size_t depth, std::int64_t elements);
  [[nodiscard]] Step step_from_row(std::size_t depth) const;
  [[nodiscard]] Step earlier_step(const PathSelector& selector) const;
  [[nodiscard]] bool can_enter(NodeId node, std::size_t depth, bool is_wildcard) const;
  void arrive(const Reach& reach);
  void make_path(Reach reach, std::string_view json);
  [[nodiscard]] std::string spell(std::size_t depth) const;

  std::span<const Edit> edits_;
  std::span<const Column> columns_;
  Document& document_;
  RunQuery run_query_;

  std::size_t row_ = 0;
  const Edit* edit_ = nullptr;
  bool applies_ = false;
  std::vector<Step> path_;
  std::span<const Step> earlier_path_;
  Vec<Step> paths_;  // of this edit and of the one before, end to end
  Vec<Step> earlier_paths_;
  Vec<NodeId> doomed_;  // removed when the edit ends, so that its indices hold
};

}  // namespace treefold
