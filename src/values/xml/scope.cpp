#include "values/xml/scope.h"

#include <fmt/format.h>

#include <limits>

namespace treefold {

namespace {

std::size_t hash_of_prefix(std::string_view prefix) {
  std::size_t hash = 0;
  for (const char c : prefix) hash = (hash * 7) + static_cast<unsigned char>(c);
  return hash;
}

}  // namespace

XmlScope::Id XmlScope::enter_with_prefix(std::string_view prefix, XmlAttributes attributes) {
  const std::size_t declarations = declarations_.size();
  const Id usual = *attributes == nullptr ? levels_.back().usual : declare(attributes);
  const Id own = prefix.empty() ? usual : resolve(prefix, levels_.back().own);
  levels_.emplace_back(own, usual, declarations);
  return own;
}

// Gives the default namespace.
[[gnu::noinline]] XmlScope::Id XmlScope::declare(XmlAttributes attributes) {
  Id usual = levels_.back().usual;
  for (; *attributes != nullptr; attributes += 2) {
    const auto prefix = *attributes[0] == 'x' ? declared_by(attributes[0]) : std::nullopt;
    if (!prefix) continue;
    const Id id = add(attributes[1], *prefix);
    if (prefix->empty()) {
      usual = id;
    } else {
      declarations_.emplace_back(&bindings_[std::string(*prefix)])->push_back(id);
    }
  }
  return usual;
}

void XmlScope::leave() {
  for (; declarations_.size() > levels_.back().declarations; declarations_.pop_back()) declarations_.back()->pop_back();
  levels_.pop_back();
}

XmlScope::Id XmlScope::of_attribute(std::string_view name) {
  const std::string_view prefix = prefix_in(name);
  return prefix.empty() ? 0 : resolve(prefix, 0);
}

[[gnu::noinline]] std::optional<XmlScope::Id> XmlScope::find(std::string_view prefix) const {
  if (prefix.empty()) return levels_.back().usual;
  const auto found = bindings_.find(prefix);
  return found == bindings_.end() || found->second.empty() ? std::nullopt : std::optional(found->second.back());
}

XmlScope::Id XmlScope::resolve(std::string_view prefix, Id otherwise) {
  const Bindings::value_type*& recent = recent_bindings_[hash_of_prefix(prefix) % recent_bindings_.size()];
  // Prefixes are too short for a call of memcmp to pay.
  if (recent == nullptr || !std::ranges::equal(recent->first, prefix, [](char a, char b) { return a == b; })) {
    const auto found = bindings_.find(prefix);
    if (found == bindings_.end()) return resolve_undeclared(prefix, otherwise);
    recent = &*found;
  }
  return recent->second.empty() ? resolve_undeclared(prefix, otherwise) : recent->second.back();
}

// Many documents use xsi without declaring it.
[[gnu::noinline]] XmlScope::Id XmlScope::resolve_undeclared(std::string_view prefix, Id otherwise) {
  if (prefix == "xml") return add(kXmlNamespace, prefix);
  if (prefix == "xsi") return add(kXmlSchemaInstance, prefix);
  if (undeclared_.empty()) undeclared_ = prefix;
  return otherwise;
}

XmlScope::Id XmlScope::add(std::string_view uri, std::string_view prefix) {
  auto found = ids_.find(uri);
  if (found == ids_.end()) {
    if (namespaces_.size() == std::numeric_limits<Id>::max()) {
      throw BadXml("bad-xml", fmt::format("the document passes the limit of {} namespaces",
                                          fmt::group_digits(namespaces_.size())));
    }
    const auto id = static_cast<Id>(namespaces_.size());
    found = ids_.emplace(namespaces_.emplace_back(std::string(uri)).uri, id).first;
    shared_ = nullptr;
  }
  if (std::string& first = namespaces_[found->second].prefix; first.empty() && !prefix.empty() && !uri.empty()) {
    first = prefix;
    shared_ = nullptr;
  }
  return found->second;
}

const std::shared_ptr<const std::vector<XmlNamespace>>& XmlScope::namespaces() {
  if (!shared_) shared_ = std::make_shared<const std::vector<XmlNamespace>>(namespaces_.begin(), namespaces_.end());
  return shared_;
}

}  // namespace treefold
