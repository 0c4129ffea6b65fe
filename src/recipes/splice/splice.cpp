// The text is cut into pieces (written.h), the edited tree takes over those that it still has (match.h), and is printed
// from them (printer.h). The result is then read back, since a wrong splice would change a mapping in silence.
#include "recipes/splice/splice.h"

#include "base/errors.h"
#include "recipes/splice/lines.h"
#include "recipes/splice/printer.h"
#include "storage/encoding.h"

namespace treefold {
namespace {

// The first part of `edited` that `text` does not give, or null.
const Yaml* misread_part(const std::string& text, const Yaml& edited) {
  try {
    return splicing::first_difference(edited, parse_yaml("", text));
  } catch (const Error& error) {
    if (error.diagnostics().front().code != "yaml") throw;
    return &edited;
  }
}

}  // namespace

std::string splice_yaml(const std::string& text, const Yaml& original, const Yaml& edited) {
  using splicing::Caution;
  const std::string byte_order_mark(text.starts_with(kUtf8Mark) ? kUtf8Mark : "");
  const std::string source = text.substr(byte_order_mark.size());
  const splicing::WrittenDocument written(source);
  const splicing::MatchedDocument matched = splicing::match(written, original, edited);
  for (splicing::Cautions cautions;;) {
    std::string result =
        byte_order_mark + splicing::with_line_endings(splicing::Printer(written, cautions).print(matched.root));
    if (written.text != source && result.ends_with('\n')) {
      // The last line had no ending, and gets one only if a block scalar needs it.
      std::string cut = result.substr(0, result.size() - splicing::ending_of(result).size());
      if (misread_part(cut, edited) == nullptr) return cut;
    }
    const Yaml* misread = misread_part(result, edited);
    if (misread == nullptr) return result;
    Caution& caution = cautions[misread];
    if (!misread->is_scalar() || caution == Caution::quote) {
      throw mapping_error("yaml", misread->span(), "this change cannot be written into the text as it is laid out")
          .with_hint("make the change in the YAML itself");
    }
    caution = caution == Caution::none ? Caution::respell : Caution::quote;
  }
}

}  // namespace treefold
