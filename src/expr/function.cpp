#include "expr/function.h"

#include <array>
#include <unordered_map>

#include "base/strings.h"
#include "expr/functions/families.h"

namespace treefold {
namespace {

struct Family {
  std::string_view name;
  std::span<const Function> (*functions)();
};

constexpr auto kFamilies = std::to_array<Family>({
    {"operator", arithmetic_operators},
    {"operator", comparison_operators},
    {"operator", logic_operators},
    {"operator", subscript_operators},
    {"choice", choice_functions},
    {"text", text_functions},
    {"search", search_functions},
    {"pattern", pattern_functions},
    {"number", number_functions},
    {"conversion", conversion_functions},
    {"date", date_functions},
    {"digest", digest_functions},
    {"nested", nested_functions},
    {"JSON", json_functions},
    {"XML", xml_functions},
});

}  // namespace

std::span<const Function> all_functions() {
  static const std::vector<Function> all = [] {
    std::vector<Function> functions;
    for (const Family& family : kFamilies) {
      for (const Function& function : family.functions()) functions.emplace_back(function).family = family.name;
    }
    return functions;
  }();
  return all;
}

const Function* find_function(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, const Function*> functions;
    for (const Function& function : all_functions()) functions.emplace(function.name, &function);
    return functions;
  }();
  const auto found = by_name.find(ascii_upper(name));
  return found == by_name.end() ? nullptr : found->second;
}

}  // namespace treefold
