// Lets a tool hear what the names of a mapping come to mean, for all that its thread binds while it lives.
#pragma once

#include <utility>

#include "steps/tables/route.h"

namespace treefold {

struct Found;
struct Path;
struct Scope;
struct Viewpoint;

// A step may be bound more than once, so each of these may be told again.
class BindObserver {
 public:
  BindObserver() : outer_(std::exchange(current_, this)) {}
  BindObserver(const BindObserver&) = delete;
  BindObserver& operator=(const BindObserver&) = delete;
  virtual ~BindObserver() { current_ = outer_; }

  static BindObserver* current() { return current_; }

  // `root` is what the first word of `path` stands for, or empty for a field of the node that is not computed yet.
  virtual void reference(const Path& path, const Found& root, const Viewpoint& from) = 0;
  // The scope has been given the rows of `source`.
  virtual void source(const Syntax& source, const Scope& scope) = 0;
  // The outputs of its node are listed, and not yet bound.
  virtual void outputs(const Viewpoint& view) = 0;
  // An aggregate or a window. `rows` is null for one over the elements of arrays alone.
  virtual void over_rows(const Span& span, const Scope* rows) = 0;
  // A column of `flatten`, which `item` of its `fields` has asked for.
  virtual void flat_column(const std::string& step, const std::string& name, const Span& item, const Route& route) = 0;

 private:
  static inline thread_local BindObserver* current_ = nullptr;

  BindObserver* outer_;
};

}  // namespace treefold
