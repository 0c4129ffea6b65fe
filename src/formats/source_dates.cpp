#include "formats/source_dates.h"

#include <algorithm>

#include "base/strings.h"
#include "values/inference.h"
#include "values/parse.h"
#include "values/type_text.h"

namespace treefold {
namespace {

constexpr std::string_view kDoubtHint =
    "say which comes first with the option `date_format`, such as DD/MM/YYYY or MM/DD/YYYY";

DateFormat date_format_of(const Yaml& option) {
  try {
    DateFormat format(option.as_text().value);
    if (ascii_upper(format.text()).find("YY") != std::string::npos) return format;
    throw BadValue(fmt::format("the date format {} has no year", excerpt(format.text())), "write it as in DD.MM.YYYY");
  } catch (const BadValue& bad) {
    throw mapping_error("bad-option", option.span(), bad.message).with_hint(bad.hint);
  }
}

std::string_view first_part(DateOrder order) { return order == DateOrder::day_first ? "day" : "month"; }

BadValue no_date(std::string_view text, const Type& type) {
  return BadValue(fmt::format("{} is not a {}", excerpt(text), type_name(type)),
                  "if it is one, give its spelling in the option `date_format`, such as DD.MM.YY HH24:MI");
}

}  // namespace

SourceDates::SourceDates(const Yaml& options) {
  for (const Yaml& option : options.list("date_format")) {
    const DateFormat& format = formats_.emplace_back(date_format_of(option));
    if (format.has_month_for_minutes()) warnings_.push_back(month_for_minutes_warning(format, option.span()));
  }
}

void SourceDates::push(ColumnBuilder& builder, std::string_view text, char decimal_mark) {
  const Type& type = builder.type();
  if (type.is_dated()) {
    if (!formats_.empty()) return push_formatted(builder, text);
    for (Watched& field : watched_) {
      if (field.type.get() == &type) return push_spelled(builder, text, field);
    }
  }
  try {
    push_parsed(builder, text, Rounding::forbid, decimal_mark);
  } catch (const BadValue&) {
    if (type.is_dated() && !parse_iso_moment(text)) throw no_date(text, type);
    throw;
  }
}

void SourceDates::push_formatted(ColumnBuilder& builder, std::string_view text) const {
  const Type& type = builder.type();
  std::optional<Moment> found;
  for (const DateFormat& format : formats_) {
    if (!found) found = format.read(text);
  }
  if (found) {
    const auto value = moment_value(*found, type, Rounding::forbid);
    if (!value) throw_misfit(excerpt(text), type, moment_value(*found, type, Rounding::down).has_value());
    return builder.push(*value);
  }
  if (parse_iso_moment(text)) return push_parsed(builder, text, Rounding::forbid);
  throw BadValue(fmt::format("{} is not a {} of the form {}", excerpt(text), type_name(type), formats_.front().text()),
                 "the option `date_format` also takes a list of forms");
}

void SourceDates::push_spelled(ColumnBuilder& builder, std::string_view text, Watched& field) const {
  if (parse_iso_moment(text)) {
    return phase == Phase::inferring ? builder.push_missing() : push_parsed(builder, text, Rounding::forbid);
  }
  const std::optional<SpelledDate> spelled = parse_spelled_date(text);
  if (phase == Phase::inferring) {
    if (spelled && !field.order) {
      field.order = spelled->shown_order;
      field.example = text;
    }
    return builder.push_missing();
  }
  if (!spelled) throw no_date(text, builder.type());
  if (!field.order && (spelled->could_swap || spelled->shown_order)) {
    if (phase == Phase::guessed) throw WrongGuess();
    throw BadValue(fmt::format("day and month could swap in {}, and no other value settles it", excerpt(text)),
                   std::string(kDoubtHint));
  }
  if (spelled->shown_order && spelled->shown_order != field.order) {
    throw BadValue(fmt::format("{} has the {} first, but the earlier {} has the {} first", excerpt(text),
                               first_part(*spelled->shown_order), excerpt(field.example), first_part(*field.order)),
                   std::string(kDoubtHint));
  }
  thread_local std::string iso;
  iso.clear();
  spelled->write_iso(iso, field.order.value_or(DateOrder::day_first));
  if (!parse_iso_moment(iso)) throw no_date(text, builder.type());
  push_parsed(builder, iso, Rounding::forbid);
}

Kind SourceDates::kind_of(std::string_view text) const {
  for (const DateFormat& format : formats_) {
    if (format.read(text)) return format.finest_part() > Part::day ? Kind::timestamp : Kind::date;
  }
  return Kind::null;
}

bool SourceDates::reads_spellings_as(const Type& type) const {
  return type.is_dated() && (!formats_.empty() || std::ranges::any_of(watched_, [&](const Watched& field) {
           return field.type.get() == &type;
         }));
}

bool SourceDates::is_doubt(const Error& error) { return error.diagnostics().front().hint == kDoubtHint; }

TypePtr SourceDates::watch(const TypePtr& stated, const Type& found) {
  return formats_.empty() ? watch(stated, &found, "") : stated;
}

// `found` is null below a value that is text or `json`.
TypePtr SourceDates::watch(const TypePtr& stated, const Type* found, const std::string& path) {
  if (stated.get() == found) return stated;
  if (stated->is_list()) {
    return with_element(*stated, watch(stated->element, found != nullptr ? found->element.get() : nullptr, path));
  }
  if (stated->kind == Kind::structure) {
    std::vector<Field> fields = stated->fields;
    const auto matches = match_fields(*stated, found != nullptr ? *found : *plain_type(Kind::null));
    for (std::size_t i = 0; i < fields.size(); ++i) {
      const Type* below = matches[i] ? found->fields[*matches[i]].type.get() : nullptr;
      fields[i].type = watch(fields[i].type, below, path + '.' + spell_name(fields[i].name));
    }
    return with_fields(*stated, std::move(fields));
  }
  if (!stated->is_dated() || (found != nullptr && found->is_dated() && !found->inferred)) return stated;
  const auto known = std::ranges::find(watched_, path, &Watched::path);
  return known != watched_.end() ? known->type : watched_.emplace_back(path, std::make_shared<Type>(*stated)).type;
}

SourceDates::Orders SourceDates::orders() const {
  Orders orders;
  for (const Watched& field : watched_) {
    if (field.order) orders[field.path] = {*field.order, field.example};
  }
  return orders;
}

void SourceDates::recall(const Orders& orders) {
  for (Watched& field : watched_) {
    if (const auto found = orders.find(field.path); found != orders.end()) {
      std::tie(field.order, field.example) = found->second;
    }
  }
}

std::optional<Usage> SourceDates::undecided_in(const Type& type) const {
  Usage usage;
  return !watched_.empty() && use_undecided(type, usage) ? std::optional(usage) : std::nullopt;
}

bool SourceDates::use_undecided(const Type& type, Usage& usage) const {
  if (type.kind == Kind::array) return use_undecided(*type.element, usage);
  if (type.kind == Kind::map) {
    usage.use_whole();
    Usage entries;
    return use_undecided(*type.element, entries);
  }
  bool is_used =
      std::ranges::any_of(watched_, [&](const Watched& field) { return field.type.get() == &type && !field.order; });
  if (is_used) usage.use_whole();
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    Usage below;
    if (!use_undecided(*type.fields[i].type, below)) continue;
    usage.use_field(i) = std::move(below);
    is_used = true;
  }
  return is_used;
}

}  // namespace treefold
