#include "mapping/language.h"

#include "base/errors.h"
#include "base/limits.h"
#include "base/strings.h"
#include "mapping/shorthands.h"
#include "values/builder.h"

namespace treefold {
namespace {

constexpr std::size_t kMostExpandedParts = 200'000;

bool is_cut_at_comma(const Text& text) {
  if (text.quoted || !text.span.source) return false;
  const std::string_view rest = std::string_view(text.span.source->text).substr(text.span.offset + text.span.length);
  return trim(rest).starts_with(',');
}

// Explains the two slips that YAML invites.
template <class Parse>
auto parse_with_hints(const Yaml& yaml, Parse parse, Dialect dialect) {
  const Text& text = yaml.as_text();
  try {
    return parse(text, dialect);
  } catch (const Error& error) {
    if (trim(text.value).empty())
      throw mapping_error("syntax", text.span, "this is empty").with_hint("fill it in, or take it out");
    if (is_cut_at_comma(text)) {
      throw error.with_hint("inside {...} or [...] a comma ends a value: put an expression that has commas in quotes");
    }
    if (text.value.find_first_of("()'\"=<>|") == std::string::npos && error.diagnostics().front().hint.empty()) {
      throw error.with_hint(fmt::format("{}; a name with spaces or signs needs double quotes, as in '\"{}\"'",
                                        text_constant_hint(text.value), text.value));
    }
    throw;
  }
}

Syntax parse_value(const Yaml& yaml, Dialect dialect) {
  const Yaml* text = yaml.find("text");
  if (text == nullptr) return parse_with_hints(yaml, parse_expression, dialect);
  yaml.allow_keys(std::vector<std::string>{"text"}, "a text");
  const std::string_view value = text->as_text().value;
  return {.span = text->span(), .value = single_value(plain_type(Kind::string), value)};
}

}  // namespace

class Language::Expander {
 public:
  explicit Expander(const Language& language) : language_(&language) {}

  // Inside a function's body, `caller` gives its arguments.
  struct Caller {
    const UserFunction* function;
    const Syntax* call;
    const Caller* outer;
  };

  Syntax expand(const Syntax& syntax, const Caller* caller = nullptr, std::size_t depth = 0) {
    if (caller != nullptr && (++parts_ > kMostExpandedParts || depth > kMaxNesting)) {
      throw mapping_error("too-large", caller->call->span, "with its functions put in, this expression is too large")
          .with_hint("compute a part of it in a field of its own");
    }
    Syntax result = expand_parts(syntax, caller, depth);
    result.alias = syntax.alias;
    return result;
  }

 private:
  Syntax expand_parts(const Syntax& syntax, const Caller* caller, std::size_t depth) {
    if (syntax.form == Syntax::Form::param) {
      return {.span = syntax.span, .value = language_->params_.value(syntax.name, syntax.span)};
    }
    if (syntax.form == Syntax::Form::name && caller != nullptr) {
      if (is_time_of_run(syntax.name) && !find_name(caller->function->args, syntax.name)) {
        return {.form = Syntax::Form::call, .span = syntax.span, .name_span = syntax.name_span, .name = syntax.name};
      }
      return expand(caller->call->args[argument_index(syntax, *caller->function)], caller->outer, depth);
    }
    if (const UserFunction* function = syntax.form == Syntax::Form::call ? find(syntax.name) : nullptr) {
      check_call(syntax, *function, caller);
      const Caller inner{function, &syntax, caller};
      return expand(function->body, &inner, depth + 1);
    }
    Syntax result{.form = syntax.form,
                  .span = syntax.span,
                  .name_span = syntax.name_span,
                  .name = syntax.name,
                  .value = syntax.value,
                  .type = syntax.type,
                  .quoted = syntax.quoted,
                  .distinct = syntax.distinct};
    for (const Syntax& arg : syntax.args) result.args.push_back(expand(arg, caller, depth + 1));
    return without_shorthand(std::move(result));
  }

  [[nodiscard]] const UserFunction* find(std::string_view name) const {
    const auto& functions = language_->functions_;
    const auto found =
        std::ranges::find_if(functions, [&](auto& f) { return equal_ignoring_case(f.name.value, name); });
    return found == functions.end() ? nullptr : &*found;
  }

  static std::size_t argument_index(const Syntax& name, const UserFunction& function) {
    auto found = std::ranges::find(function.args, name.name);
    if (found == function.args.end()) {
      found = std::ranges::find_if(function.args, [&](auto& arg) { return equal_ignoring_case(arg, name.name); });
    }
    if (found != function.args.end()) return found - function.args.begin();
    throw unknown_name_error("unknown-argument", name.span,
                             fmt::format("the function {} has no argument '{}'", function.name.value, name.name),
                             name.name, function.args);
  }

  static void check_call(const Syntax& call, const UserFunction& function, const Caller* caller) {
    for (; caller != nullptr; caller = caller->outer) {
      if (caller->function != &function) continue;
      throw mapping_error("recursion", call.span, fmt::format("the function {} calls itself", function.name.value))
          .with_hint("functions cannot recurse");
    }
    if (call.distinct) throw mapping_error("misplaced-distinct", call.span, "DISTINCT stands only in an aggregate");
    if (call.args.size() == function.args.size()) return;
    throw mapping_error("argument-count", call.span,
                        fmt::format("{}({}) takes {}, but is given {}", function.name.value, join(function.args, ", "),
                                    counted(function.args.size(), "argument"), call.args.size()));
  }

  const Language* language_;
  std::size_t parts_ = 0;
};

Language::Language(Params params, const Yaml* functions, Dialect dialect)
    : params_(std::move(params)), dialect_(dialect) {
  if (functions == nullptr) return;
  ErrorList errors;
  for (const YamlEntry& entry : functions->as_map()) {
    errors.attempt([&] {
      const std::string owner = "the function " + entry.key.value;
      entry.value.allow_keys(std::vector<std::string>{"args", "value", "description"}, owner);
      UserFunction function{.name = entry.key, .body = parse_value(entry.value.require("value", owner), dialect)};
      for (const Yaml& arg : entry.value.list("args")) function.args.push_back(arg.as_text().value);
      functions_.push_back(std::move(function));
    });
  }
  // A function is checked even if nothing calls it.
  for (const UserFunction& function : functions_) {
    Syntax call{.form = Syntax::Form::call, .span = function.name.span, .name = function.name.value};
    call.args.resize(function.args.size());
    errors.attempt([&] { Expander(*this).expand(call); });
  }
  errors.raise();
}

std::vector<std::string> Language::function_names() const {
  std::vector<std::string> names;
  names.reserve(functions_.size());
  for (const UserFunction& function : functions_) names.push_back(function.name.value);
  return names;
}

Syntax Language::expression(const Yaml& yaml) const { return Expander(*this).expand(parse_value(yaml, dialect_)); }

Syntax Language::source(const Yaml& yaml) const {
  if (yaml.is_scalar() && datasets_.contains(yaml.text.value)) {
    return {.form = Syntax::Form::name, .span = yaml.span(), .name_span = yaml.span(), .name = yaml.text.value};
  }
  return Expander(*this).expand(parse_with_hints(yaml, parse_source, dialect_));
}

OrderSyntax Language::order(const Yaml& yaml) const {
  OrderSyntax order = parse_with_hints(yaml, parse_order, dialect_);
  order.key = Expander(*this).expand(order.key);
  return order;
}

std::vector<Syntax> Language::expressions(const Yaml& owner, std::string_view key) const {
  std::vector<Syntax> all;
  for (const Yaml& item : owner.list(key)) all.push_back(expression(item));
  return all;
}

std::vector<OrderSyntax> Language::orders(const Yaml& owner, std::string_view key) const {
  std::vector<OrderSyntax> all;
  for (const Yaml& item : owner.list(key)) all.push_back(order(item));
  return all;
}

std::string text_constant_hint(std::string_view text) {
  return fmt::format("a text constant is written \"'{0}'\" or {{text: {0}}}", text);
}

}  // namespace treefold
