#include "formats/format.h"

#include <fmt/format.h>
#include "base/strings.h"
#include "formats/avro/avro.h"
#include "formats/csv/csv.h"
#include "formats/ipc/ipc.h"
#include "formats/json/json.h"
#include "formats/orc/orc.h"
#include "formats/parquet/parquet.h"
#include "formats/table/table.h"
#include "formats/xlsx/xlsx.h"
#include "formats/xml/xml.h"

namespace treefold {

Error taken_column_error(const Reading& reading, std::string_view option) {
  const Text& name = reading.options.find(option)->as_text();
  return mapping_error("repeated-field", name.span,
                       fmt::format("{} already has a column {}", reading.source, excerpt(name.value)))
      .with_hint(fmt::format("give `{}` another name", option));
}

Error unwritable_error(const Writing& writing, const BadValue& bad, Ordinal ordinal, std::string code) {
  const std::string what =
      bad.path.empty() ? writing.dataset : writing.dataset + (bad.path.starts_with('[') ? "" : ".") + bad.path;
  return data_error(std::move(code), fmt::format("cannot write {}: {}", what, bad.message), writing.span)
      .with_place(writing.context.place_of(ordinal))
      .with_hint(bad.hint);
}

OptionSpecs document_source_options() {
  using enum OptionSpec::Type;
  return {
      {"split", text, "A document path: each match is one record.", "", {"--split PATH"}},
      {"keep", texts, "Document paths to prune each record to.", "", {"--keep PATH"}},
      {"column", text, "Delivers each record whole, in this JSON column.", "", {"--column NAME"}},
      {"schema_root", text, "The element or the definition that the schema starts at.", "", {"--schema-root NAME"}},
      {"validate",
       flag,
       "Holds each record to the XSD or the JSON Schema.",
       "true",
       {"--no-validate: take only the structure from the schema"}},
  };
}

OptionSpecs document_target_options() {
  using enum OptionSpec::Type;
  return {
      {"pretty", flag, "Indents.", "false", {"--pretty"}},
      {"omit_nulls", flag, "Leaves out null members.", "false", {"--omit-nulls"}},
      {"schema", text, "An XSD or a JSON Schema, which shapes and validates the output.", "", {"--out-schema FILE"}},
      {"schema_root", text, "The element or the definition that the schema starts at.", "", {"--out-schema-root NAME"}},
  };
}

OptionSpec append_option() { return {"append", OptionSpec::Type::flag, "Adds to the file.", "false", {"--append"}}; }

std::span<const Format> formats() {
  static const std::vector<Format> all{
      csv_format(),     tsv_format(),  psv_format(),   json_format(),     ndjson_format(),
      parquet_format(), avro_format(), orc_format(),   ipc_file_format(), ipc_stream_format(),
      xml_format(),     xlsx_format(), table_format(),
  };
  return all;
}

}  // namespace treefold
