#include "base/warnings.h"

#include <algorithm>
#include <array>

#include "base/errors.h"

namespace treefold {
namespace {

constexpr auto kWarningKinds = std::to_array<WarningKind>({
    {"changed-xml", "XML is written from XML whose order or namespaces the records do not hold.", "`lossless`"},
    {"checked-in-part", "A JSON Schema describes a whole file, of which only the records are validated.",
     "`schema_root`"},
    {"cleared-values", "An upsert makes a stored value null, since its record lacks a field that others have.",
     "Load partial records apart, or `allow` it."},
    {"closed-pipe", "The reader of one target closed its pipe, and the run went on for the others.", "Read it all."},
    {"compared-as-text",
     "Keys that are numbers meet text, or have uneven places, and are compared as they were written.", "`types`"},
    {"crossed-arrays", "Arrays lie side by side, so each element of one meets each of the other.", "`siblings`"},
    {"cycle", "`cycles: break` dropped a link.", "Correct the rows."},
    {"date-code", "A date code means something else in other tools, as `mm` in `HH:mm` does.",
     "Write the code that is meant."},
    {"dates-sorted-as-text", "Text such as `31.12.2020` is sorted as text.", "`types` or `date_format`"},
    {"decimal-mark", "A point or a comma may be a decimal mark, or stand between thousands.", "`decimal_mark`"},
    {"delimiter", "Another delimiter fits the file too.", "`delimiter`"},
    {"division-by-zero", "A division by zero gave null.", "`NULLIF(divisor, 0)`"},
    {"dropped-attributes", "An XML element that is read as text has attributes.", "`types`, with `xml`"},
    {"dropped-rows", "A table's own rules dropped or replaced rows that were added to it.", "Correct the keys."},
    {"empty-name", "An empty text names a file or a folder, and is written as null is.", "Replace it in a step."},
    {"empty-row", "A record of nulls is an empty row in CSV, which readers skip.", "Add a column, or use `where`."},
    {"error-cell", "A workbook has a formula's error, which is read as text.", "`nulls`"},
    {"extra-field", "A target's JSON Schema does not name a field, and does not forbid it.", "Check its spelling."},
    {"formatted-number", "A column of numbers such as `1,234.50` or `12 €` stays text.", "`types`"},
    {"formula", "A spreadsheet would run a text in the CSV as a formula.", "`excel: true`", true},
    {"header", "The header has a number or a date, so it may be data.", "`header`"},
    {"infinite-date", "A binary file has DuckDB's `infinity`, which is read as a far date.",
     "Replace it in a step, and `allow` it."},
    {"inline-ignored", "The target has fixed columns, so an inlined map stays one of them.", "Write JSON or XML."},
    {"kept-values", "An upsert leaves the old values in a column that today's records do not have.",
     "Name the fields in a step, or in a `schema`."},
    {"keys-are-data", "An object has over 50 members of one shape, and each becomes a field.",
     "`types`, with `map` or `struct`"},
    {"long-decimal", "SQLite stores a decimal of over 15 digits as a blob.", "Read it with Treefold, or `CAST` it."},
    {"masked-columns", "An ORC file has encrypted columns, of which only the masks can be read.",
     "Export the file without encryption."},
    {"merged-cells", "Cells are merged over several rows, and only the first has the value.", "`fill_down`"},
    {"missing-field", "`types` names a field that no record has.",
     "Check its spelling. For an optional field, use a `schema` or `allow`."},
    {"mixed-elements", "Rows come from a field of several shapes, so `*` copies each as one `json` value.",
     "`types`, or name the fields."},
    {"mixed-numbers", "A field is exact in one file and a double in another.", "`types`"},
    {"mixed-spelling", "Dates are added as text to a SQLite column that holds them as numbers.",
     "Convert them in a step."},
    {"mixed-text", "An XML element has text beside a child, and its place is not kept.",
     "`types`, with `xml` or `string`; or `lossless`"},
    {"mixed-types",
     "Types differ among the inputs of a `union` or the columns of an `unpivot`, so the values become `json`.",
     "`types` or `CAST`"},
    {"never-new", "Rows have no value in the column of `only_new`, so they are not read.", "Give each row a value."},
    {"no-match", "A path of `split` or `keep`, or a `code_separator`, matches nothing.", "Correct it."},
    {"no-root", "`start` is true for no row of a hierarchy.", "Correct `start`."},
    {"not-a-number", "JSON has no NaN or infinity, so it is written as text.", "Replace it in a step."},
    {"null-word", "A column would be numbers but for a word such as `NULL`.", "`nulls`"},
    {"older-file", "A file of an earlier run stays beside this run's.", "Remove it."},
    {"one-or-many", "An aggregate gives one total, and would give one for each record if a value on its path repeated.",
     "`types` or `group_by`"},
    {"orphan", "`orphans: drop` left out rows.", "Add their parents."},
    {"other-sheets", "Only the first sheet of a workbook is read.", "`sheet`"},
    {"own-parent", "A node is its own parent, and so a root.", "Correct the row."},
    {"read-again", "A file has changed and is read again whole, while a target appends.", "`mode: upsert`"},
    {"record-names", "The records of XML are elements of several names.", "`name_column`"},
    {"regrouped", "XML elements of several names take turns, and are grouped by name.",
     "`types`, with `sequence`; or `lossless`"},
    {"rejected", "`treefold schema` left out bad records.", "Run a conversion, to see them."},
    {"renamed", "A column or a table got another name, since its own was taken or cannot be used.",
     "Rename it in a step."},
    {"repeated-header", "A row of CSV repeats the header, and is read as data.", "Read the joined files by a glob."},
    {"repeated-key", "An object has a key twice, and the last value stands.", "`types`, with `json`"},
    {"repeated-link", "Two rows of a hierarchy have the same parent and child.", "Drop one, as with `distinct`."},
    {"repeated-record", "Several records of an upsert have one key, and the last stands.",
     "Drop the others in a step."},
    {"repeated-root", "A root has two rows, and the second is left out.", "Drop one, as with `distinct`."},
    {"replaces-earlier", "A run that reads only what is new replaces the rows of an earlier run.",
     "`append`, `upsert`, or `${date}` and `${time}` in the path"},
    {"respelled", "Text is added to a column of numbers, or the reverse, and loses its spelling.",
     "`types`, or the column's type"},
    {"rounded-number", "`CASE`, `COALESCE` or the like has an exact number beside a double, which rounds it.",
     "`CAST`"},
    {"shadowed-name", "A name is found at two levels of the data.", "Qualify it."},
    {"shared-node", "Facts count more than once, since their node has several parents or they link to several nodes.",
     "Give it one parent, or link by more."},
    {"skipped-files", "Files in a folder were not read.", "`format`, or name them."},
    {"spaces", "Cells start with a space that the header lacks.", "`trim`"},
    {"state-kept", "A run with `--limit`, or with a target turned to a pipe, does not note what it has read.",
     "Name the pipe in the mapping."},
    {"stored-as-text", "A spreadsheet would change a number or a date, so its cell is text.", "Round it in a step."},
    {"stray-facts", "Facts belong to no node of the hierarchy, and count in no rollup.",
     "Add their nodes, or filter them."},
    {"stray-text", "A column would be numbers but for one cell.", "`types`, `skip_footer` or `header_rows`"},
    {"table-files", "The files belong to a Delta or Iceberg table, whose log may have deleted rows from them.",
     "Export the table."},
    {"target-is-source", "The run writes a file or a table that it also reads.", "Write to another."},
    {"title-rows", "Rows above the header were skipped as a title.", "`skip_rows` or `header_rows`"},
    {"too-shallow", "A hierarchy is deeper than `max_depth`.", "`max_depth`"},
    {"totals-row", "The last row looks like a line of totals, and is read as a record.", "`skip_footer`"},
    {"uncomputed-formula", "A workbook says that the saved results of its formulas are not up to date.",
     "Open it in a spreadsheet, and save it."},
    {"undeclared-prefix", "A name such as `cbc:ID` is written to XML, and its prefix has no namespace.",
     "`namespaces`"},
    {"uneven-places", "Numbers such as `1.1` and `1.10` may be codes.", "`types`"},
    {"ungrouped-column", "The rows of a group differ in a column, which has the first row's value.",
     "`group_by`, or an aggregate such as `FIRST`"},
    {"unknown-key", "A document path leads to nothing in typed documents.", "Correct the path."},
    {"untied-node", "Nothing ties a nested node to its parent.", "`link`"},
    {"widened-to-text", "`new_columns: add` made a column text, since a value did not fit its type.",
     "`types` and `on_error: reject`, to keep such values out"},
});

}  // namespace

std::span<const WarningKind> warning_kinds() { return kWarningKinds; }

const WarningKind* find_warning_kind(std::string_view code) {
  const auto* found = std::ranges::find(kWarningKinds, code, &WarningKind::code);
  return found == kWarningKinds.end() ? nullptr : found;
}

void WarningPolicy::allow(const Text& code) {
  if (find_warning_kind(code.value) == nullptr) {
    std::vector<std::string> codes;
    codes.reserve(kWarningKinds.size());
    for (const WarningKind& kind : kWarningKinds) codes.emplace_back(kind.code);
    throw unknown_name_error("bad-option", code.span, fmt::format("no warning has the code '{}'", code.value),
                             code.value, codes)
        .with_hint("a warning's code stands in brackets at the end of its first line");
  }
  allowed_.push_back(code.value);
}

bool WarningPolicy::allows(const Diagnostic& warning) const { return std::ranges::count(allowed_, warning.code) != 0; }

std::vector<Diagnostic> WarningPolicy::sift(std::vector<Diagnostic> warnings) const {
  std::erase_if(warnings, [&](const Diagnostic& warning) { return allows(warning); });
  if (!is_strict_ || warnings.empty()) return warnings;
  for (Diagnostic& warning : warnings) {
    warning.severity = Severity::error;
    warning.message += fmt::format(" [{}]", warning.code);
    warning.hint += fmt::format("{}`strict` makes this warning an error, unless `allow` lists {}",
                                warning.hint.empty() ? "" : ". ", warning.code);
  }
  throw Error(Fault::data, std::move(warnings));
}

void WarningPolicy::add(const WarningPolicy& other) {
  is_strict_ |= other.is_strict_;
  allowed_.insert(allowed_.end(), other.allowed_.begin(), other.allowed_.end());
}

}  // namespace treefold
