#include "formats/xlsx/workbook_output.h"

#include "base/errors.h"
#include "base/strings.h"
#include "formats/xlsx/sheet.h"

namespace treefold {
namespace {

constexpr std::string_view kDeclaration = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
constexpr std::string_view kSheetsNamespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
constexpr std::string_view kRelationKinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

std::string escaped(std::string_view text) {
  Bytes out;
  append_cell_text(out, text);
  return std::string(view(out));
}

std::string relation(std::size_t number, std::string_view kind, std::string_view target) {
  return fmt::format(R"(<Relationship Id="rId{}" Type="{}/{}" Target="{}"/>)", number, kRelationKinds, kind, target);
}

std::string relations_text(std::string_view relations) {
  return fmt::format(
      R"({}<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>)",
      kDeclaration, relations);
}

std::string content_type(std::string_view part, std::string_view kind) {
  return fmt::format(
      R"(<Override PartName="/xl/{}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"/>)",
      part, kind);
}

std::string styles_text() {
  constexpr std::size_t kFirstOwnFormat = 164;
  std::vector<std::string> codes{"yyyy\\-mm\\-dd", "hh:mm:ss", "hh:mm:ss.000"};
  for (const char* zone : {"", "\\ &quot;UTC&quot;"}) {
    for (const char* fraction : {"", ".000"})
      codes.push_back(fmt::format("yyyy\\-mm\\-dd\\ hh:mm:ss{}{}", fraction, zone));
  }
  for (std::size_t places = 0; places <= kMostShownPlaces; ++places)
    codes.push_back(places == 0 ? "0" : "0." + std::string(places, '0'));
  const auto style = [](std::size_t format, int font, std::string_view more = {}) {
    return fmt::format(
        R"(<xf numFmtId="{}" fontId="{}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"{}/>)",
        format, font, more);
  };
  constexpr std::size_t kTextFormat = 49;
  std::string formats;
  std::string styles =
      style(0, 0) + style(kTextFormat, 1) + style(kTextFormat, 0) + style(kTextFormat, 0, R"( quotePrefix="1")");
  for (std::size_t i = 0; i < codes.size(); ++i) {
    formats += fmt::format(R"(<numFmt numFmtId="{}" formatCode="{}"/>)", kFirstOwnFormat + i, codes[i]);
    styles += style(kFirstOwnFormat + i, 0);
  }
  return fmt::format(
      R"({}<styleSheet xmlns="{}"><numFmts count="{}">{}</numFmts>)"
      R"(<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>)"
      R"(<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>)"
      R"(<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>)"
      R"(<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>)"
      R"(<cellXfs count="{}">{}</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>)",
      kDeclaration, kSheetsNamespace, codes.size(), formats, codes.size() + static_cast<std::size_t>(CellFormat::date),
      styles);
}

std::uint32_t last_column_of(const SheetOutput& sheet) {
  return static_cast<std::uint32_t>(std::max<std::size_t>(sheet.widths.size(), 1) - 1);
}

void add_sheet_part(ZipOutput& zip, const std::string& part, const SheetOutput& sheet) {
  constexpr std::size_t kWidest = 60;
  std::string columns;
  for (std::size_t i = 0; i < sheet.widths.size(); ++i)
    columns += fmt::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", i + 1,
                           std::min(sheet.widths[i], kWidest) + 2);
  const std::string cells = "A1:" + cell_name(last_column_of(sheet), sheet.row_count);
  zip.add(
      part,
      fmt::format(
          R"({}<worksheet xmlns="{}"><dimension ref="{}"/><sheetViews><sheetView workbookViewId="0">)"
          R"(<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>{}<sheetData>)",
          kDeclaration, kSheetsNamespace, cells, columns.empty() ? "" : "<cols>" + columns + "</cols>"),
      &sheet.rows,
      fmt::format("</sheetData>{}</worksheet>",
                  columns.empty() ? "" : fmt::format(R"(<autoFilter ref="{}"/>)", cells)));
}

// A spreadsheet finds a sheet's filter by this name.
std::string filter_name(const SheetOutput& sheet, std::size_t number) {
  return fmt::format(
      R"(<definedName name="_xlnm._FilterDatabase" localSheetId="{}" hidden="1">{}!$A$1:${}${}</definedName>)", number,
      escaped(enclose(sheet.name, '\'')), column_letters(last_column_of(sheet)), sheet.row_count);
}

bool starts_like_escape(std::string_view text) {
  constexpr std::size_t kEscapeSize = 7;
  return text.size() >= kEscapeSize && text[1] == 'x' && text[kEscapeSize - 1] == '_';
}

}  // namespace

void append_cell_text(Bytes& out, std::string_view text) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '<' || c == '>' || c == '&' || c == '"' || c == '\r') {
      append(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : c == '"' ? "&quot;" : "&#13;");
    } else if ((static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t') ||
               (c == '_' && starts_like_escape(text.substr(at)))) {
      append(out, fmt::format("_x{:04X}_", static_cast<unsigned char>(c)));
    } else if (c == '\xEF' && (text.substr(at, 3) == "\uFFFE" || text.substr(at, 3) == "\uFFFF")) {
      append(out, text.substr(at, 3) == "\uFFFE" ? "_xFFFE_" : "_xFFFF_");
      at += 2;
    } else {
      out.push_back(c);
    }
  }
}

SheetOutput& WorkbookOutput::add_sheet(const Text& name, std::shared_ptr<Spill> spill) {
  const std::scoped_lock lock(mutex_);
  if (std::ranges::any_of(sheets_,
                          [&](const SheetOutput& other) { return equal_ignoring_case(other.name, name.value); })) {
    throw mapping_error("repeated-target", name.span,
                        fmt::format("two sheets of {} are named {}", path_, excerpt(name.value)))
        .with_hint("give each its own with the option `sheet`");
  }
  return sheets_.emplace_back(name.value, DeflatedRun(std::move(spill)));
}

void WorkbookOutput::write() const {
  std::string types = content_type("workbook.xml", "sheet.main") + content_type("styles.xml", "styles");
  std::string relations = relation(sheets_.size() + 1, "styles", "styles.xml");
  std::string sheets;
  std::string filters;
  const auto part_of = [](std::size_t sheet) { return fmt::format("worksheets/sheet{}.xml", sheet + 1); };
  for (std::size_t i = 0; i < sheets_.size(); ++i) {
    types += content_type(part_of(i), "worksheet");
    relations += relation(i + 1, "worksheet", part_of(i));
    sheets += fmt::format(R"(<sheet name="{0}" sheetId="{1}" r:id="rId{1}"/>)", escaped(sheets_[i].name), i + 1);
    if (!sheets_[i].widths.empty()) filters += filter_name(sheets_[i], i);
  }
  ZipOutput zip(*output_);
  zip.add("[Content_Types].xml",
          fmt::format(
              R"({}<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">)"
              R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
              R"(<Default Extension="xml" ContentType="application/xml"/>{}</Types>)",
              kDeclaration, types));
  zip.add("_rels/.rels", relations_text(relation(1, "officeDocument", "xl/workbook.xml")));
  zip.add(
      "xl/workbook.xml",
      fmt::format(
          R"({}<workbook xmlns="{}" xmlns:r="{}"><bookViews><workbookView/></bookViews><sheets>{}</sheets>{}</workbook>)",
          kDeclaration, kSheetsNamespace, kRelationKinds, sheets,
          filters.empty() ? "" : "<definedNames>" + filters + "</definedNames>"));
  zip.add("xl/_rels/workbook.xml.rels", relations_text(relations));
  zip.add("xl/styles.xml", styles_text());
  for (std::size_t i = 0; i < sheets_.size(); ++i) add_sheet_part(zip, "xl/" + part_of(i), sheets_[i]);
  zip.finish();
}

void WorkbookOutput::finish() {
  write();
  output_->close();
}

}  // namespace treefold
