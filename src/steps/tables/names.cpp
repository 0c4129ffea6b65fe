#include "steps/tables/names.h"

#include "base/errors.h"
#include "base/limits.h"
#include "base/strings.h"

namespace treefold {
namespace {

// File systems allow 255 bytes, and a number and extensions are still to come.
constexpr std::size_t kLongestName = 200;

bool is_control(char c) { return static_cast<unsigned char>(c) < ' ' || c == '\x7F'; }

std::string usable(std::string_view name) {
  name = trim(name);
  std::size_t end = std::min(name.size(), kLongestName);
  while (end > 0 && end < name.size() && !starts_character(name[end])) --end;
  std::string tidy(trim(name.substr(0, end)));
  std::ranges::replace_if(tidy, is_control, '_');
  return tidy.empty() ? "_" : tidy;
}

}  // namespace

std::string separator_of(const Yaml& step) {
  const Yaml* option = step.find("separator");
  if (option == nullptr) return std::string(kUsualSeparator);
  const std::string& separator = option->as_text().value;
  if (separator.empty()) throw mapping_error("bad-option", option->span(), "`separator` cannot be empty");
  return separator;
}

std::string file_safe(std::string_view word) {
  std::string safe(word.empty() ? "_" : word);
  std::ranges::replace_if(safe, [](char c) { return !is_word_byte(c) && c != '-'; }, '_');
  return safe;
}

std::string Namer::claim(std::string_view wanted) {
  std::string stem = usable(wanted);
  std::size_t& uses = uses_[fold_case(stem)];
  if (++uses == 1) return stem;
  for (;; ++uses) {
    std::string name = fmt::format("{}__{}", stem, uses);
    if (uses_.emplace(fold_case(name), 1).second) return name;
  }
}

void Renamings::note(std::string_view what, std::string_view wanted, std::string_view given) {
  constexpr std::size_t kMostShown = 20;
  if (wanted == given || ++count_ > kMostShown + 1) return;
  if (count_ > kMostShown) {
    catalog_->warn(warning("renamed", step_, "more names were changed", "`treefold explain` lists all that there are"));
    return;
  }
  const bool is_taken = usable(wanted) == wanted;
  catalog_->warn(warning("renamed", step_,
                         fmt::format("the name {} {}, so the {} is {}", excerpt(wanted),
                                     is_taken ? "is taken" : "is not usable everywhere", what, excerpt(given))));
}

void check_column_count(std::size_t columns, std::string_view table, const Span& span) {
  if (columns <= kMaxColumns) return;
  throw data_error("too-many-columns", fmt::format("{} would have over {}", table, counted(kMaxColumns, "column")),
                   span)
      .with_hint("give an object whose keys are data the type map in the source's `types`, or pick fewer paths");
}

}  // namespace treefold
