// The namespaces that hold at a parser's place in a document.
#pragma once

#include <array>
#include <deque>
#include <memory>
#include <unordered_map>

#include "values/xml/parser.h"
#include "values/xml/spelling.h"

namespace treefold {

struct XmlNamespace {
  std::string uri;
  std::string prefix;  // the first that it had; empty if it has only been a default
};

class XmlScope {
 public:
  // Into `namespaces`, where 0 is none.
  using Id = std::uint16_t;

  // Gives the element's namespace. With a prefix that is not declared, that is its parent's. Throws BadXml.
  Id enter(std::string_view name, XmlAttributes attributes) { return enter_with_prefix(prefix_in(name), attributes); }
  Id enter_with_prefix(std::string_view prefix, XmlAttributes attributes);
  void leave();

  [[nodiscard]] Id of_attribute(std::string_view name);
  [[nodiscard]] std::optional<Id> find(std::string_view prefix) const;
  [[nodiscard]] Id id_of(std::string_view uri) { return add(uri, ""); }
  [[nodiscard]] const std::string& uri(Id id) const { return namespaces_[id].uri; }
  // Those so far, for any thread.
  [[nodiscard]] const std::shared_ptr<const std::vector<XmlNamespace>>& namespaces();
  // The first prefix that was used and not declared.
  [[nodiscard]] const std::string& undeclared() const { return undeclared_; }

 private:
  struct Level {
    Id own = 0;
    Id usual = 0;
    std::size_t declarations = 0;  // before its own
  };

  using Bindings = std::map<std::string, std::vector<Id>, std::less<>>;  // the innermost is last

  Id declare(XmlAttributes attributes);
  Id add(std::string_view uri, std::string_view prefix);
  Id resolve(std::string_view prefix, Id otherwise);
  Id resolve_undeclared(std::string_view prefix, Id otherwise);

  std::deque<XmlNamespace> namespaces_{1};
  std::unordered_map<std::string_view, Id> ids_{{"", 0}};
  std::shared_ptr<const std::vector<XmlNamespace>> shared_;
  Bindings bindings_;
  std::array<const Bindings::value_type*, 64> recent_bindings_{};  // by a hash of the prefix
  std::vector<std::vector<Id>*> declarations_;
  std::vector<Level> levels_{1};
  std::string undeclared_;
};

}  // namespace treefold
