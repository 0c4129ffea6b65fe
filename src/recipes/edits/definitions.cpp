#include "recipes/edits/definitions.h"

#include <ranges>

#include "base/strings.h"
#include "expr/lexer.h"
#include "values/type_text.h"

namespace treefold::edits {
namespace {

// `is_it` is given a token, and whether a `(` follows it.
void replace_tokens(std::string& text, const std::string& spelt, const std::function<bool(const Token&, bool)>& is_it) {
  std::vector<Token> found;
  const Text whole{text, {std::make_shared<SourceText>("", text), 0, text.size()}};
  try {
    bool is_member = false;
    for (Lexer lexer(whole); lexer.peek().form != Token::Form::end;) {
      const Token token = lexer.peek();
      const bool is_dot = lexer.at(".");
      lexer.advance();
      if (!is_member && is_it(token, lexer.at("("))) found.push_back(token);
      is_member = is_dot;
    }
  } catch (const Error&) {
    return;  // it is no expression
  }
  for (const Token& token : found | std::views::reverse) text.replace(token.offset, token.span.length, spelt);
}

void follow_param(std::string& text, const std::string& old, const std::string& name) {
  replace_tokens(text, "$$" + name, [&](const Token& token, bool /*is_call*/) {
    return token.form == Token::Form::param && equal_ignoring_case(token.value, old);
  });
  const std::string in_path = "${" + old + "}";
  for (std::size_t at = 0; (at = text.find(in_path, at)) != std::string::npos; ++at) {
    if (at == 0 || text[at - 1] != '$') text.replace(at, in_path.size(), "${" + name + "}");
  }
}

void follow_word(std::string& text, const std::string& old, const std::string& name, bool is_function) {
  replace_tokens(text, spell_name(name), [&](const Token& token, bool is_call) {
    const bool is_name = token.form == Token::Form::word || token.form == Token::Form::quoted_name;
    return is_name && is_call == is_function && equal_ignoring_case(token.value, old);
  });
}

}  // namespace

void follow_definitions(Yaml before, Yaml& now) {
  const std::map<Serial, ScalarPlace> scalars = scalars_in(now);
  for (const auto& [serial, was] : scalars_in(before)) {
    if (!scalars.contains(serial) || was.path.size() < 2) continue;
    const std::string& old = was.text->value;
    const std::string name = scalars.at(serial).text->value;
    const bool is_name = was.is_key && was.path.size() == 2;
    const bool is_argument = !was.is_key && was.path.size() > 2 && was.path[2] == "args";
    if (name == old || (was.path[0] != "params" && was.path[0] != "functions") || (!is_name && !is_argument)) continue;
    for (const ScalarPlace& use : scalars | std::views::values) {
      if (use.path.back() == "description" || (use.is_key && use.path.size() <= 2)) continue;
      if (was.path[0] == "params") {
        follow_param(use.text->value, old, name);
      } else if (is_name || use.path == MappingPath{"functions", was.path[1], "value"}) {
        follow_word(use.text->value, old, name, is_name);
      }
    }
  }
}

}  // namespace treefold::edits
