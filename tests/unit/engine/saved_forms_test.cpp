// The examples give their expected bytes when other programs have saved their inputs.
#include <gtest/gtest.h>

#include "base/strings.h"
#include "storage/compression.h"
#include "treefold/job.h"
#include "unit/storage/scratch.h"

namespace treefold {
namespace {

namespace fs = std::filesystem;

const std::string kByteOrderMark = "\xEF\xBB\xBF";

using Lines = std::vector<std::string>;

struct SavedForm {
  std::string extension;  // of the files that it applies to
  std::string new_extension;
  std::string options;
  std::function<std::string(const Lines&)> save;
};

std::string contents_of(const fs::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

// The examples' cells hold no commas.
Lines with_cells(Lines lines, std::string_view delimiter, const std::function<std::string(std::string)>& respell) {
  for (std::string& line : lines) {
    Lines cells = split(line, ',');
    for (std::string& cell : cells) cell = respell(cell);
    line = join(cells, delimiter);
  }
  return lines;
}

std::string as_european(std::string cell) {
  if (cell.empty() || !is_digit(cell.front())) return cell;
  if (const Lines date = split(cell, '-'); date.size() == 3) return date[2] + "." + date[1] + "." + date[0];
  std::ranges::replace(cell, '.', ',');
  return cell;
}

std::string as_utf16(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char c : ascii) bytes.append({c, '\0'});
  return bytes;
}

std::string compressed(const std::string& text, const std::string& name) {
  struct Collector final : OutputStream {
    void write(std::string_view more) override { bytes += more; }
    void close() override {}
    std::string bytes;
  } collector;
  const Compression compression = extensions_of(name).compression;
  if (compression == Compression::none) return text;
  const auto stream = compressing(collector, compression);
  stream->write(text);
  stream->close();
  return collector.bytes;
}

void expect_same_result(const std::string& example, const SavedForm& form) {
  const fs::path folder = fs::path(TREEFOLD_SOURCE_DIR) / "examples" / example;
  const Scratch scratch;
  std::string mapping = contents_of(folder / "mapping.yaml");
  for (const fs::path& input : fs::directory_iterator(folder)) {
    if (input.extension() != form.extension) continue;
    const std::string name = input.stem().string() + form.new_extension;
    scratch.write(name, compressed(form.save(split(trim(contents_of(input)), '\n')), name));
    const std::string old_name = input.filename();
    mapping.replace(mapping.find(old_name), old_name.size(), "{path: " + name + form.options + "}");
  }
  const Summary summary = run({.text = mapping, .folder = scratch.path("")});
  for (const Diagnostic& warning : summary.warnings) ADD_FAILURE() << render(warning);
  for (const fs::path& expected : fs::directory_iterator(folder / "expected")) {
    EXPECT_EQ(scratch.read("out/" + expected.filename().string()), contents_of(expected)) << mapping;
  }
}

TEST(SavedForms, EuropeanExcel) {
  const auto save = [](const Lines& lines) {
    const std::string empty_row = std::string(std::ranges::count(lines.front(), ','), ';') + "\r\n";
    return kByteOrderMark + "Purchasing, March" + empty_row + empty_row +
           join(with_cells(lines, ";", as_european), "\r\n") + "\r\n" + empty_row;
  };
  expect_same_result("purchase-orders", {".csv", ".CSV", ", date_format: DD.MM.YYYY", save});
}

TEST(SavedForms, WindowsEditor) {
  const auto utf8 = [](const Lines& lines) { return kByteOrderMark + join(lines, "\r\n"); };
  const auto utf16 = [](const Lines& lines) { return as_utf16(join(lines, "\r\n") + "\r\n\r\n"); };
  expect_same_result("purchase-orders", {".csv", ".csv", "", utf8});
  expect_same_result("purchase-orders", {".csv", ".txt", ", format: csv, encoding: UTF-16", utf16});
  expect_same_result("weather-stations", {".ndjson", ".JSONL", "", utf8});
  expect_same_result("weather-stations", {".ndjson", ".ndjson", ", encoding: UTF-16", utf16});
}

TEST(SavedForms, DatabaseExport) {
  const auto quoted = [](const Lines& lines) {
    return join(with_cells(lines, "|", [](const std::string& cell) { return enclose(cell, '"'); }), "|\n") + "|\n";
  };
  const auto tabbed = [](Lines lines) {
    lines = with_cells(lines, "\t", std::identity());
    lines.front() = " " + join(split(lines.front(), '\t'), " \t ");
    return join(lines, "\n") + "\n";
  };
  const auto array = [](const Lines& lines) { return "[\n  " + join(lines, ",\n  ") + "\n]\n"; };
  const auto wrapped = [&](const Lines& lines) { return R"({"table":"stations","rows":)" + array(lines) + "}"; };
  for (const std::string codec : {"", ".gz", ".zst", ".bz2"}) {
    expect_same_result("purchase-orders", {".csv", ".csv" + codec, "", quoted});
    expect_same_result("purchase-orders", {".csv", ".tsv" + codec, "", tabbed});
    expect_same_result("weather-stations", {".ndjson", ".json" + codec, "", array});
    expect_same_result("weather-stations", {".ndjson", ".json" + codec, ", split: '$.rows[*]'", wrapped});
  }
}

}  // namespace
}  // namespace treefold
