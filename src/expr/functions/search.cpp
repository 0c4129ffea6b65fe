// Functions that look for one text in another.
#include <array>

#include "expr/functions/by_row.h"
#include "expr/functions/characters.h"
#include "expr/functions/families.h"

namespace treefold {
namespace {

using View = std::string_view;

std::int64_t find_position(View text, View wanted, std::optional<std::int64_t> given_start,
                           std::optional<std::int64_t> given_occurrence) {
  const std::int64_t start = given_start.value_or(1);
  std::int64_t occurrence = given_occurrence.value_or(1);
  if (occurrence < 1) throw BadValue(fmt::format("occurrences count from 1, so there is no occurrence {}", occurrence));
  const bool backward = start < 0;
  const std::int64_t skipped = backward ? length_of(text) + start : std::max<std::int64_t>(start - 1, 0);
  if (skipped < 0 || wanted.empty()) return 0;
  for (std::size_t at = skip_characters(text, skipped);; at = backward ? at - 1 : at + 1) {
    at = backward ? text.rfind(wanted, at) : text.find(wanted, at);
    if (at == View::npos) return 0;
    if (--occurrence == 0) return length_of(text.substr(0, at)) + 1;
    if (backward && at == 0) return 0;
  }
}

void replace_all(Bytes& out, View text, View old_text, std::optional<View> new_text) {
  const std::size_t start = out.size();
  for (std::size_t at = 0; !old_text.empty() && (at = text.find(old_text)) != View::npos;) {
    append(out, text.substr(0, at));
    append(out, new_text.value_or(""));
    check_text_size(out.size() - start);
    text.remove_prefix(at + old_text.size());
  }
  append(out, text);
}

// The bytes at the start of `text` that match all of `prefix`, or 0.
std::size_t match_prefix(View text, View prefix, bool case_counts) {
  if (case_counts) return text.starts_with(prefix) ? prefix.size() : 0;
  const auto take_folded = [](View& from) { return to_lower(to_upper(code_point(take_first(from)))); };
  View rest = text;
  while (!prefix.empty()) {
    if (rest.empty() || take_folded(rest) != take_folded(prefix)) return 0;
  }
  return text.size() - rest.size();
}

// One pass from the left. `match(rest)` gives the bytes to replace at the start of `rest`, or 0.
template <class Match>
void replace_matches(Bytes& out, View text, View new_text, const Match& match) {
  const std::size_t start = out.size();
  while (!text.empty()) {
    const std::size_t matched = match(text);
    append(out, matched == 0 ? take_first(text) : new_text);
    check_text_size(out.size() - start);
    text.remove_prefix(matched);
  }
}

// (case_flag, text, old..., new), in which only a null text gives null.
void convert_replace_arguments(CallSite& call) {
  call.need_flag(0);
  call.default_to(0, boolean_constant(false));
  for (std::size_t arg = 1; arg < call.args.size(); ++arg) {
    call.need_text(arg);
    if (arg > 1) call.default_to(arg, text_constant(""));
  }
}

ExprPtr bind_replace_texts(CallSite& call) {
  convert_replace_arguments(call);
  return call.finish(plain_type(Kind::string), [](const Call& in) {
    const Values<bool> case_counts(in.args[0]);
    const auto olds = in.args.subspan(2, in.args.size() - 3);
    return build_rows(plain_type(Kind::string), in, [&](ColumnBuilder& out, std::size_t row) {
      const auto text_of = [row](const Column& arg) { return arg.text(row_in(arg, row)); };
      replace_matches(out.text_bytes(), text_of(in.args[1]), text_of(in.args.back()), [&](View rest) -> std::size_t {
        for (const Column& old : olds) {
          if (const std::size_t matched = match_prefix(rest, text_of(old), case_counts[row])) return matched;
        }
        return 0;
      });
      out.end_text();
    });
  });
}

ExprPtr bind_replace_characters(CallSite& call) {
  convert_replace_arguments(call);
  return bind_rows(call, [](Bytes& out, bool case_counts, View text, View olds, View new_text) {
    replace_matches(out, text, new_text.substr(0, skip_characters(new_text, 1)), [&](View rest) -> std::size_t {
      for (View set = olds; !set.empty();) {
        if (const std::size_t matched = match_prefix(rest, take_first(set), case_counts)) return matched;
      }
      return 0;
    });
  });
}

void push_parts(ColumnBuilder& parts, View text, View separator) {
  if (separator.empty()) {
    while (!text.empty()) parts.push_padded(take_first(text));
    return;
  }
  for (std::size_t at = 0; (at = text.find(separator)) != View::npos; text.remove_prefix(at + separator.size())) {
    parts.push_padded(text.substr(0, at));
  }
  parts.push_padded(text);
}

ExprPtr bind_split(CallSite& call) {
  call.need_text(0);
  const TypePtr type = array_type(call.need_text(1));
  return call.finish(type, [type](const Call& in) {
    const Values<View> texts(in.args[0]);
    const Values<View> separators(in.args[1]);
    return build_rows(type, in, [&](ColumnBuilder& out, std::size_t row) {
      push_parts(out.child(0), texts[row], separators[row]);
      out.end_list();
    });
  });
}

constexpr auto kSearchFunctions = std::to_array<Function>({
    {"INSTR", "INSTR(text, wanted[, start[, occurrence]])",
     "The place of wanted, from 1, or 0. A negative start searches backward from that far before the end.",
     "INSTR('a.b.c', '.', -1)", "4", 2, 4, by_row<find_position>},
    {"REPLACE", "REPLACE(text, old[, new])", "With every old replaced, or removed.", "REPLACE('1-2-3', '-', '+')",
     R"("1+2+3")", 2, 3, by_row<replace_all>},
    {"REPLACESTR", "REPLACESTR(case_flag, text, old, ..., new)",
     "With each of the old texts replaced, in one pass. A flag of 0 ignores letter case. A null new removes them.",
     "REPLACESTR(0, 'Mr. and MRS. Lee', 'mr. ', 'mrs. ', NULL)", R"("and Lee")", 4, kAnyCount, bind_replace_texts},
    {"REPLACECHR", "REPLACECHR(case_flag, text, characters, new)",
     "With each of the characters replaced by the first of new. The flag and a null new are as in REPLACESTR.",
     "REPLACECHR(1, '(555) 010', '() ', NULL)", R"("555010")", 4, 4, bind_replace_characters},
    {"SPLIT", "SPLIT(text, separator)", "The array of the parts. An empty separator gives the characters.",
     "SPLIT('a,,b', ',')", R"(["a","","b"])", 2, 2, bind_split},
});

}  // namespace

std::span<const Function> search_functions() { return kSearchFunctions; }

}  // namespace treefold
