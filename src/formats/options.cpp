#include "formats/options.h"
#include "base/reject_rules.h"

#include <algorithm>

namespace treefold {
namespace {

// The options that each format has for itself, each once, with the formats that have it.
OptionSpecs of_formats(OptionSpecs Format::* own) {
  OptionSpecs all;
  for (const Format& format : formats()) {
    for (const OptionSpec& option : format.*own) {
      const auto known = std::ranges::find(all, option.key, &OptionSpec::key);
      (known == all.end() ? all.emplace_back(option) : *known).only_for.push_back(format.name);
    }
  }
  return all;
}

std::vector<std::string> formats_that(bool (*test)(const Format&)) {
  std::vector<std::string> names;
  for (const Format& format : formats()) {
    if (test(format)) names.push_back(format.name);
  }
  return names;
}

std::vector<std::string> text_formats() {
  return formats_that([](const Format& format) { return format.is_text; });
}

}  // namespace

OptionSpec only_new_option() {
  return {"only_new", OptionSpec::Type::text,
          "Reads what the mapping's `state` lacks: `true` for files, or a table's rising column."};
}

std::vector<std::string> format_names() {
  return formats_that([](const Format&) { return true; });
}

OptionSpecs typing_options() {
  using enum OptionSpec::Type;
  const OptionSpecs own = {
      {"types", named_texts, "Types for some fields, such as zip: string.", "", {"--types PATH=TYPE,..."}},
      {"date_format", texts, "How dates are written, such as DD/MM/YYYY.", "", {"--date-format FORMAT"}},
      {"schema", text, "An XSD, a JSON Schema, or a file from `treefold schema -o`.", "", {"--schema FILE"}},
      {"unknown_fields",
       choice,
       "For fields that a saved schema lacks.",
       "error",
       {"--unknown-fields ACTION"},
       {"error", "ignore", "keep"}},
  };
  return with(own, reject_options("--"));
}

const OptionSpecs& file_source_options() {
  using enum OptionSpec::Type;
  static const OptionSpecs all = [] {
    OptionSpecs first = {
        {"path", texts, "A file, a glob, a folder or an address."},
        {"format",
         choice,
         "Of the files.",
         "by the extension",
         {"--format|--from FORMAT"},
         formats_that([](const Format& format) { return format.make_reader != nullptr; })},
    };
    OptionSpecs last = {
        {"encoding", text, "The character set.", "UTF-8", {"--encoding NAME"}, {}, text_formats()},
        {"compression",
         choice,
         "Around the text.",
         "by the extension",
         {"--compression CODEC"},
         {compression_names().begin(), compression_names().end()}},
        {"all_text", flag, "Infers no numbers, dates or booleans.", "", {"--all-text"}},
        {"partitions",
         flag,
         "Each key=value folder gives a column.",
         "true",
         {"--no-partitions: folders such as day=2026-03-01 give no columns"}},
        {"file_column", text, "Adds a column with the file's name.", "", {"--file-column NAME"}},
        {"bad_files",
         choice,
         "What a file that is malformed or damaged leads to.",
         "fail",
         {"--bad-files ACTION"},
         {"fail", "reject"}},
        {"allow_empty", flag, "No file at all is an empty dataset.", "false", {"--allow-empty"}},
        only_new_option(),
    };
    // In the order in which a form shows them.
    OptionSpecs typing = typing_options();
    first.push_back(typing.front());
    typing.erase(typing.begin());
    return with(with(with(std::move(first), of_formats(&Format::source_options)), std::move(last)), std::move(typing));
  }();
  return all;
}

const OptionSpecs& file_target_options() {
  using enum OptionSpec::Type;
  static const OptionSpecs all = [] {
    OptionSpecs first = {
        {"path", text, "A file or an address; ${table} stands for each output of a step."},
        {"format", choice, "Of the file.", "by the extension", {"--out-format|--to FORMAT"}, format_names()},
        {"value", text, "Writes this column's value as the record.", "", {"--value COLUMN"}},
    };
    OptionSpecs last = {
        {"encoding", text, "The character set.", "UTF-8", {"--out-encoding NAME"}, {}, text_formats()},
        {"compression",
         text,
         "gzip, zstd or bzip2 around text; for other formats, a codec such as snappy.",
         "",
         {"--out-compression CODEC"}},
        {"split_rows", integer, "Records in each file.", "", {"--split-rows N"}},
        {"partition_by",
         columns,
         "A file for each value of these: in place of ${name}, or in a folder name=value.",
         "",
         {"--partition-by COLUMN,..."}},
        {"create_parents", flag, "Makes missing folders.", "true", {"--no-create-parents: refuse a missing folder"}},
        {"skip_empty", flag, "No file for no records.", "false", {"--skip-empty"}},
        {"nest_mapping", text, "For unnested tables: writes the mapping that leads back."},
    };
    return with(with(with(std::move(first), of_formats(&Format::target_options)), std::move(last)),
                reject_options("--out-"));
  }();
  return all;
}

OptionSpecs database_source_options() {
  using enum OptionSpec::Type;
  return {
      {"table", text, "Of the database.", "", {"--table NAME"}},
      {"query", text, "In place of a table.", "", {"--query SQL"}},
  };
}

OptionSpecs database_target_options() {
  using enum OptionSpec::Type;
  return {
      {"table", text, "Of the database.", "", {"--out-table NAME"}},
      {"mode",
       choice,
       "What becomes of a table that is there.",
       "create",
       {"--out-mode MODE"},
       {"create", "replace", "truncate", "append", "upsert"}},
      {"primary_key", texts, "The key of a new table, and of an upsert.", "", {"--primary-key COLUMN,..."}},
      {"new_columns",
       choice,
       "For a field that the table has no column for, or too narrow a one.",
       "error",
       {"--new-columns ACTION"},
       {"error", "add"}},
      {"foreign_keys", named_texts, "column: table.column"},
  };
}

OptionSpec database_option() {
  return {"database", OptionSpec::Type::text, "In place of a path: sqlite:FILE or postgresql://..."};
}

}  // namespace treefold
