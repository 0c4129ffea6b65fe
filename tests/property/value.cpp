#include "property/value.h"

#include <fmt/format.h>

#include <algorithm>

namespace property {
namespace {

// The generated texts need no escapes.
std::string print(const Value& value, bool as_identity) {
  if (value.is_missing()) return "null";
  if (value.is == Value::Is::boolean) return value.is_true() ? "true" : "false";
  if (value.is == Value::Is::number) return fmt::format("{}", value.number);
  if (value.is == Value::Is::text) return '"' + value.text + '"';
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < value.items.size(); ++i) {
    if (value.is == Value::Is::array) {
      parts.push_back(print(value.items[i], as_identity));
    } else if (as_identity || value.items[i].is != Value::Is::absent) {
      parts.push_back(fmt::format("\"{}\":{}", value.names[i], print(value.items[i], as_identity)));
    }
  }
  if (value.is == Value::Is::array) return '[' + joined(parts, ",") + ']';
  if (as_identity) std::ranges::sort(parts);
  return '{' + joined(parts, ",") + '}';
}

}  // namespace

const Value& Value::member(const std::string& name) const {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? kNull : items[found - names.begin()];
}

void Value::add(std::string name, Value value) {
  names.push_back(std::move(name));
  items.push_back(std::move(value));
}

std::partial_ordering compare(const Value& a, const Value& b) {
  if (a.is == Value::Is::text) return a.text <=> b.text;
  return a.number <=> b.number;
}

std::string to_json(const Value& value) { return print(value, false); }
std::string identity(const Value& value) { return print(value, true); }

std::string joined(const std::vector<std::string>& parts, const std::string& separator) {
  std::string result;
  for (std::size_t i = 0; i < parts.size(); ++i) result += (i == 0 ? "" : separator) + parts[i];
  return result;
}

}  // namespace property
