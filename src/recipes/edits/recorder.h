// Takes down what the binder tells, as plain data.
#pragma once

#include "recipes/edits/bindings.h"
#include "steps/observer.h"

namespace treefold::edits {

class Recorder final : public BindObserver {
 public:
  struct FlatColumn {
    Serial item = kNoSerial;
    Route route;
  };

  explicit Recorder(Bindings& bindings) : bindings_(&bindings) {}

  void reference(const Path& path, const Found& root, const Viewpoint& from) override;
  void source(const Syntax& source, const Scope& scope) override;
  void outputs(const Viewpoint& view) override;
  void over_rows(const Span& span, const Scope* rows) override;
  void flat_column(const std::string& step, const std::string& name, const Span& item, const Route& route) override;

  // By step and name.
  std::map<std::string, std::map<std::string, FlatColumn>> flat_columns;

 private:
  [[nodiscard]] std::optional<Reference> column_of(const Expr& root, const Words& rest, const Viewpoint& from) const;
  void add(Reference reference, const Span& span, const std::string& viewer);

  Bindings* bindings_;
  std::map<std::pair<const Scope*, Slot>, Serial> level_sources_;  // the scalar that brought each level in
};

}  // namespace treefold::edits
