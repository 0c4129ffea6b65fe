#include "formats/xlsx/workbook.h"

#include "base/strings.h"
#include "formats/xlsx/part.h"
#include "values/builder.h"
#include "values/xml/tree.h"

namespace treefold {
namespace {

using Index = XmlTree::Index;

constexpr std::uint32_t kLetters = 26;

// A part that is small enough to be held whole.
class SmallPart final : private PartParser {
 public:
  SmallPart(const Archive& archive, const std::string& part, const Context& context)
      : PartParser(archive, part, context) {
    parse();
    tree_ = builder_.take();
  }

  // The elements at a path of names below the root.
  [[nodiscard]] std::vector<Index> find(std::initializer_list<std::string_view> path, Index root = 0) const {
    std::vector<Index> found{root};
    for (const std::string_view name : path) {
      for (const Index parent : std::exchange(found, {})) {
        tree_.each_child(parent, [&](Index child) {
          if (tree_.name(child) == name) found.push_back(child);
        });
      }
    }
    return found;
  }

  [[nodiscard]] std::string text(Index element, std::string_view attribute) const {
    std::string value;
    tree_.each_child(element, [&](Index child) {
      if (tree_.name(child) == attribute) value = tree_.text(child);
    });
    return value;
  }

 private:
  void on_start(std::string_view name, XmlAttributes attributes) override { builder_.start(name, attributes, 0); }
  void on_end(std::string_view /*name*/) override { builder_.end(); }
  void on_text(std::string_view /*text*/) override {}

  XmlTreeBuilder builder_;
  XmlTree tree_;
};

class SharedStrings final : private PartParser {
 public:
  using PartParser::PartParser;

  Column read() && {
    parse();
    return std::move(strings_).finish();
  }

 private:
  void on_start(std::string_view name, XmlAttributes /*attributes*/) override { start_in_string(local_name(name)); }
  void on_end(std::string_view name) override {
    end_in_string(local_name(name));
    if (local_name(name) == "si") strings_.push(take_text());
  }

  ColumnBuilder strings_{plain_type(Kind::string)};
};

struct Relation {
  std::string id;
  std::string kind;  // the last word of its type, which the strict and the transitional form share
  std::string part;
};

std::string relations_part(const std::filesystem::path& of) {
  return of.parent_path() / "_rels" / (of.filename().string() + ".rels");
}

// Of a part, or of the whole archive.
std::vector<Relation> read_relations(const Archive& archive, const std::filesystem::path& of, const Context& context) {
  const SmallPart list(archive, relations_part(of), context);
  std::vector<Relation> relations;
  for (const Index each : list.find({"Relationship"})) {
    const std::string type = list.text(each, "@Type");
    relations.push_back({list.text(each, "@Id"), type.substr(type.rfind('/') + 1),
                         (of.parent_path() / list.text(each, "@Target")).lexically_normal().relative_path()});
  }
  return relations;
}

const Relation* find_relation(std::span<const Relation> relations, std::string Relation::* key,
                              std::string_view value) {
  const auto found = std::ranges::find(relations, value, key);
  return found == relations.end() ? nullptr : &*found;
}

std::uint64_t number_or_zero(std::string_view text) { return parse_count<std::uint64_t>(text).value_or(0); }

std::string choose_sheet(const Archive& archive, std::span<const std::string> names, const SmallPart& book,
                         std::span<const Relation> relations, const Yaml* option) {
  std::vector<const Relation*> sheets;
  for (const Index sheet : book.find({"sheets", "sheet"})) {
    sheets.push_back(find_relation(relations, &Relation::id, book.text(sheet, "@id")));
  }
  const auto has_cells = [](const Relation* sheet) { return sheet != nullptr && sheet->kind == "worksheet"; };
  if (option == nullptr) {
    const auto first = std::ranges::find_if(sheets, has_cells);
    if (first == sheets.end()) throw archive.damage("it has no sheet with cells");
    return (*first)->part;
  }
  const std::string& wanted = option->as_text().value;
  const std::size_t place = find_name(names, wanted).value_or(number_or_zero(wanted) - 1);
  if (place >= names.size()) {
    throw mapping_error("unknown-sheet", option->span(),
                        fmt::format("{} has no sheet {}", archive.name(), excerpt(wanted)))
        .with_hint(fmt::format("its sheets, which also go by their numbers from 1, are {}", join(names, ", ")));
  }
  if (has_cells(sheets[place])) return sheets[place]->part;
  throw mapping_error("unknown-sheet", option->span(),
                      fmt::format("the sheet {} of {} is not one with cells", excerpt(names[place]), archive.name()));
}

std::vector<CellStyle> read_styles(const SmallPart& part) {
  std::map<std::string, CellStyle> own_formats;
  for (const Index format : part.find({"numFmts", "numFmt"})) {
    const std::string code = part.text(format, "@formatCode");
    own_formats[part.text(format, "@numFmtId")] = {style_of_format(code), padded_digits(code)};
  }
  std::vector<CellStyle> styles;
  for (const Index style : part.find({"cellXfs", "xf"})) {
    const std::string id = part.text(style, "@numFmtId");
    styles.push_back(own_formats.contains(id) ? own_formats[id] : CellStyle{built_in_style(number_or_zero(id))});
    styles.back().is_marked_as_text = part.text(style, "@quotePrefix") == "1";
    for (const Index alignment : part.find({"alignment"}, style))
      styles.back().indent = number_or_zero(part.text(alignment, "@indent"));
  }
  return styles;
}

bool has_flag(const SmallPart& book, std::string_view element, std::string_view attribute) {
  return std::ranges::any_of(book.find({element}), [&](Index settings) {
    const std::string flag = book.text(settings, attribute);
    return flag == "1" || flag == "true";
  });
}

std::vector<CellRange> read_totals(const Archive& archive, const std::string& sheet, const Context& context) {
  std::vector<CellRange> totals;
  if (!archive.has(relations_part(sheet))) return totals;
  for (const Relation& relation : read_relations(archive, sheet, context)) {
    if (relation.kind != "table") continue;
    const SmallPart table(archive, relation.part, context);
    CellRange range(table.text(0, "@ref"));
    const std::uint64_t rows = number_or_zero(table.text(0, "@totalsRowCount"));
    if (rows == 0 || range.first_row + rows > range.last_row) continue;
    range.first_row = range.last_row + 1 - rows;
    totals.push_back(range);
  }
  return totals;
}

}  // namespace

std::uint32_t column_number(std::string_view reference) {
  std::uint32_t number = 0;
  for (const char letter : reference) {
    if (letter < 'A' || letter > 'Z' || number > kMostSheetColumns) break;
    number = (number * kLetters) + (letter - 'A' + 1);
  }
  return number;
}

std::string column_letters(std::uint32_t column) {
  std::string letters;
  for (++column; column != 0; column = (column - 1) / kLetters) {
    letters.insert(letters.begin(), static_cast<char>('A' + ((column - 1) % kLetters)));
  }
  return letters;
}

CellRange::CellRange(std::string_view reference) {
  const std::string_view first = reference.substr(0, reference.find(':'));
  const std::string_view last = reference.substr(reference.find(':') + 1);
  const auto row_of = [](std::string_view cell) {
    return number_or_zero({std::ranges::find_if(cell, is_digit), cell.end()});
  };
  first_column = std::max(column_number(first), 1U) - 1;
  last_column = std::max(column_number(last), 1U) - 1;
  first_row = row_of(first);
  last_row = row_of(last);
}

Workbook::Workbook(const InputFile& file, const Yaml* sheet, const Context& context, const Workbook* same_file)
    : archive(file) {
  const std::vector<Relation> top = read_relations(archive, "", context);
  const Relation* main = find_relation(top, &Relation::kind, "officeDocument");
  if (main == nullptr) throw archive.damage("it names no main part");
  const SmallPart book(archive, main->part, context);
  const std::vector<Relation> relations = read_relations(archive, main->part, context);
  for (const Index each : book.find({"sheets", "sheet"})) sheet_names.push_back(book.text(each, "@name"));
  sheet_part = choose_sheet(archive, sheet_names, book, relations, sheet);
  counts_from_1904 = has_flag(book, "workbookPr", "@date1904");
  has_stale_results = has_flag(book, "calcPr", "@fullCalcOnLoad");
  totals = read_totals(archive, sheet_part, context);
  if (same_file != nullptr) {
    styles = same_file->styles;
    shared_strings = same_file->shared_strings;
    return;
  }
  if (const Relation* found = find_relation(relations, &Relation::kind, "styles")) {
    styles = read_styles(SmallPart(archive, found->part, context));
  }
  if (const Relation* found = find_relation(relations, &Relation::kind, "sharedStrings")) {
    shared_strings = SharedStrings(archive, found->part, context).read();
  }
}

}  // namespace treefold
