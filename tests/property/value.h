// Boxed values, for the inputs and for the naive interpreter.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace property {

struct Value {
  enum class Is : std::uint8_t { absent, null, boolean, number, text, array, object };

  Is is = Is::null;
  double number = 0;  // small multiples of powers of 2, so that arithmetic is exact; also a boolean
  std::string text;
  std::vector<Value> items;        // of an array or an object
  std::vector<std::string> names;  // of an object's items

  [[nodiscard]] bool is_missing() const { return is <= Is::null; }
  [[nodiscard]] bool is_true() const { return is == Is::boolean && number != 0; }
  // Null where this is no object, or lacks the name.
  [[nodiscard]] const Value& member(const std::string& name) const;
  void add(std::string name, Value value);
};

inline const Value kNull;
inline const Value kAbsent{.is = Value::Is::absent};

inline Value boolean(bool truth) { return {.is = Value::Is::boolean, .number = truth ? 1.0 : 0.0}; }
inline Value number(double value) { return {.is = Value::Is::number, .number = value + 0.0}; }
inline Value text(std::string value) { return {.is = Value::Is::text, .text = std::move(value)}; }
inline Value array(std::vector<Value> items = {}) { return {.is = Value::Is::array, .items = std::move(items)}; }
inline Value object() { return {.is = Value::Is::object}; }

// Of two plain values of one type.
std::partial_ordering compare(const Value& a, const Value& b);

std::string to_json(const Value& value);
// A text that values share when they are the same to `group_by` and `distinct`.
std::string identity(const Value& value);
std::string joined(const std::vector<std::string>& parts, const std::string& separator);

}  // namespace property
