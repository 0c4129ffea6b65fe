// What the fuzzer feeds. A target refuses bad input with an `Error`; a crash or any other exception is a finding.
//
// An input's parts are separated by NUL bytes. No target opens a path or an address that its input names.
#pragma once

#include <string_view>

namespace treefold::fuzz {

// An expression, computed over a fixed table.
void try_expression(std::string_view input);
// A path, then a JSON document.
void try_path(std::string_view input);
// A mapping, then its files, each as a line with its name and then its bytes.
void try_mapping(std::string_view input);
// A file.
void try_avro(std::string_view input);
// A zip archive; or a source's options and then a workbook's parts as files, so that checksums do not stand in the way.
void try_xlsx(std::string_view input);
// A source's options, then a file.
void try_json(std::string_view input);
void try_csv(std::string_view input);
void try_xml(std::string_view input);
// An XML document, which our tokenizer and expat must read alike.
void try_xml_tokens(std::string_view input);
// A schema, then a document to read under it.
void try_xsd(std::string_view input);
void try_json_schema(std::string_view input);

// Throws std::out_of_range if there is no such target.
void try_input(std::string_view target, std::string_view input);

}  // namespace treefold::fuzz
