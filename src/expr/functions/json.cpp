// JSON text to values, and back.
#include <array>

#include "expr/functions/by_row.h"
#include "expr/functions/families.h"
#include "expr/functions/json_path.h"
#include "values/json/decoder.h"
#include "values/json/encoder.h"
#include "values/type_text.h"

namespace treefold {
namespace {

ExprPtr bind_parse(CallSite& call) {
  const TypePtr type = take_stated_type(call);
  call.need_text(0);
  return call.finish(type, [type](const Call& in) {
    const Values<std::string_view> texts(in.args[0]);
    const JsonDecoding decoding;
    std::optional<JsonDecoder> decoder;
    return build_rows(type, in, [&](ColumnBuilder& out, std::size_t row) {
      if (!decoder) decoder.emplace(out, decoding);
      decoder->decode_text(texts[row]);
    });
  });
}

ExprPtr bind_print(CallSite& call) {
  call.convert_to(0, plain_type(Kind::json));
  return bind_rows(call, [](Bytes& out, Cell json, std::optional<bool> pretty) {
    if (pretty.value_or(false)) {
      indent_json(out, json.column.text(json.row));
    } else {
      append(out, json.column.text(json.row));
    }
  });
}

constexpr auto kJsonFunctions = std::to_array<Function>({
    {"PARSE_JSON", "PARSE_JSON(text[, 'type'])", "The value that a JSON text spells, as `json` or exactly as the type.",
     "PARSE_JSON('[1, 2]', 'array<integer>')[1] + 1", "3", 1, 2, bind_parse},
    {"TO_JSON", "TO_JSON(x[, pretty])", "Any value as JSON text, indented if the flag is set.", "TO_JSON(ARRAY(1, 2))",
     R"("[1,2]")", 1, 2, bind_print, 1},
    {"JSON_VALUE", "JSON_VALUE(x, path)",
     "What the [path](documents.md#paths) matches in a value or a JSON text, as `json`. Null if nothing does, and an "
     "error if several values do.",
     R"(JSON_VALUE('{"a": [4, 5]}', '$.a[-1]'))", "5", 2, 2, bind_json_value, 1},
    {"JSON_QUERY", "JSON_QUERY(x, path)", "All that the path matches, as an array of `json`.",
     "JSON_QUERY('[3, 8, 5]', '$[?@ > 4]')", "[8,5]", 2, 2, bind_json_query, 1},
});

}  // namespace

TypePtr take_stated_type(CallSite& call) {
  if (call.args.size() == 1) return plain_type(Kind::json);
  const Column* name = call.constant(1);
  if (name == nullptr || name->type->kind != Kind::string) throw call.misfit(1, "a type as a constant text");
  TypePtr type = parse_type({std::string(name->text(0)), call.args[1]->span, true});
  call.args.pop_back();
  return type;
}

std::span<const Function> json_functions() { return kJsonFunctions; }

}  // namespace treefold
