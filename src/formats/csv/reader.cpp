// Each file has its own delimiter and header, and its columns are matched to the source's by name. A record's
// position is its line.
#include <map>
#include <mutex>

#include "base/errors.h"
#include "base/strings.h"
#include "formats/csv/cells.h"
#include "formats/csv/csv.h"
#include "formats/text/cell_facts.h"
#include "formats/text/text_reader.h"
#include "values/gather.h"
#include "values/type_text.h"

namespace treefold {
namespace {

// What one file's chunks are decoded to.
struct Wanted {
  TypePtr type;
  const Usage* usage;
  std::vector<std::optional<std::size_t>> fields;  // for each of the file's columns
  std::vector<CellSpelling> spellings;             // for each field
};

// The first fault in each bad row of a table.
using Faults = std::map<std::size_t, Error>;

class CsvReader final : public TextReader {
 public:
  CsvReader(Reading& reading, std::optional<char> delimiter)
      : TextReader(reading), options_(reading.options, delimiter), spellings_(options_.decimal_mark) {}

  Inference infer(Extent extent) override {
    seen_names_ = {};
    seen_.clear();
    Inference inference{.is_final = survey(extent)};
    marks_are_guessed_ = !inference.is_final && !options_.decimal_mark;
    const bool among_commas = std::ranges::any_of(seen_, [](auto& seen) { return seen.facts.has_decimal_commas(); });
    std::vector<Field> fields;
    spellings_.reset(!inference.is_final);
    for (std::size_t i = 0; i < seen_.size(); ++i) {
      const std::string& name = seen_names_.fields[i].name;
      CellFacts::Verdict verdict = seen_[i].facts.verdict(name, among_commas);
      // Neither a name nor a value: a delimiter at the end of each line makes no column.
      if (!seen_[i].is_named && verdict.type->kind == Kind::null) continue;
      fields.push_back({name, verdict.type});
      spellings_.add(name, seen_[i].facts.decimal_mark(among_commas), seen_[i].facts.currency());
      std::move(verdict).report(name, reading_, inference);
    }
    inference.type = as_inferred(struct_type(std::move(fields)));
    return inference;
  }

  [[nodiscard]] std::optional<std::string> memo() const override { return spellings_.memo(); }

  void recall(std::string_view memo, const Inference& inference) override {
    marks_are_guessed_ = !inference.is_final && !options_.decimal_mark;
    spellings_.recall(memo, *inference.type, !inference.is_final);
  }

  [[nodiscard]] std::optional<bool> has_column(std::size_t file, std::string_view name) override {
    return Type{.fields = CsvCutter(reading_, file, options_, nullptr).layout().columns}.find_field(name).has_value();
  }

 private:
  struct Seen {
    CellFacts facts;
    bool is_named = false;
  };

  Pass<void> observing(std::size_t file) override {
    const auto csv = std::make_shared<CsvCutter>(reading_, file, options_, nullptr);
    const auto places = std::make_shared<const std::vector<std::size_t>>(add_columns(*csv));
    return [this, csv, places](std::size_t bytes) -> std::optional<Piece<void>> {
      auto chunk = csv->next(bytes);
      if (!chunk) return std::nullopt;
      return Piece<void>{std::move(chunk->first),
                         [this, csv, places](TextChunk& text) { observe(text, csv->layout(), *places); }};
    };
  }

  // Gives the place in `seen_` of each of the file's columns.
  std::vector<std::size_t> add_columns(const CsvCutter& csv) {
    const std::scoped_lock lock(mutex_);
    std::vector<std::size_t> places;
    for (const std::optional<std::size_t> known : csv.match(seen_names_)) {
      const std::size_t column = places.size();
      places.push_back(known.value_or(seen_.size()));
      if (!known) {
        seen_names_.fields.push_back(csv.layout().columns[column]);
        seen_.emplace_back();
      }
      seen_[places.back()].is_named |= !csv.layout().is_unnamed[column];
    }
    return places;
  }

  void observe(TextChunk& chunk, const CsvLayout& layout, std::span<const std::size_t> places) {
    CsvTable table(chunk, {}, layout, options_.nulls, reading_.rejects);
    const CellRules rules{reading_.dates, options_.decimal_mark, layout.dialect.delimiter,
                          reading_.rejects.are_allowed() && reading_.options.find("types") != nullptr};
    for (std::size_t column = 0; column < places.size(); ++column) {
      CellFacts facts;
      table.each_value(column, [&](std::size_t row, std::string_view text) {
        facts.observe(text, layout.first_ordinal + table.line_of(row), rules);
      });
      const std::scoped_lock lock(mutex_);
      seen_[places[column]].facts.merge(facts);
    }
  }

  Pass<Batch> decoding(std::size_t file, const TypePtr& type, const Usage& usage) override {
    check_filled_columns(*type, options_);
    const auto csv = std::make_shared<CsvCutter>(reading_, file, options_, reading_.context.on_bytes_read);
    const CsvLayout& layout = csv->layout();
    reading_.title_rows += layout.title_rows;
    reading_.empty_rows += layout.empty_rows;
    const auto wanted = std::make_shared<Wanted>(Wanted{type, &usage, csv->match(*type), spellings_.of(*type)});
    for (std::size_t column = 0; column < layout.columns.size(); ++column) {
      if (!wanted->fields[column] && !layout.is_unnamed[column]) {
        throw unknown_column(*type, layout, column, layout.header_line);
      }
    }
    return [this, csv, wanted](std::size_t bytes) -> std::optional<Piece<Batch>> {
      auto chunk = csv->next(bytes);
      if (!chunk) return std::nullopt;
      return Piece<Batch>{std::move(chunk->first),
                          [this, csv, wanted, setting = std::move(chunk->second)](TextChunk& text) {
                            return decode(text, setting, csv->layout(), *wanted);
                          }};
    };
  }

  static Error unknown_column(const Type& type, const CsvLayout& layout, std::size_t column, std::uint64_t line) {
    return unknown_column_error(type, layout.columns[column].name)
        .with_place(DataPlace{.file = layout.file, .line = line});
  }

  Batch decode(TextChunk& chunk, const ChunkSetting& setting, const CsvLayout& layout, const Wanted& wanted) const {
    CsvTable table(chunk, setting, layout, options_.nulls, reading_.rejects);
    reading_.footer_rows += setting.footer_rows;
    if (setting.has_last_row && !options_.skip_footer && table.ends_in_totals()) {
      reading_.context.warn(totals_warning(reading_.span), 0, layout.first_ordinal + table.line_of(table.size() - 1));
    }
    reading_.empty_rows += table.empty_rows();
    const std::vector<Field>& fields = wanted.type->fields;
    std::vector<Column> columns(fields.size(), Column{.size = table.size()});
    Faults faults;
    for (std::size_t column = 0; column < layout.columns.size(); ++column) {
      const std::optional<std::size_t> field = wanted.fields[column];
      if (!field) {
        table.each_value(column, [&](std::size_t row, std::string_view text) {
          if (text.empty() && !wanted.type->inferred) return;
          faults.emplace(row, unknown_column(*wanted.type, layout, column, table.line_of(row)));
        });
      } else if (wanted.usage->field(*field) != nullptr) {
        auto [values, misfits] = decode_cells(table, column, fields[*field].type, wanted.spellings[*field], reading_);
        columns[*field] = std::move(values);
        for (BadValue& bad : misfits) {
          if (marks_are_guessed_ && fields[*field].type->is_number()) throw WrongGuess();
          bad.inside(spell_name(fields[*field].name));
          faults.emplace(bad.row,
                         layout.error_at(table.line_of(bad.row), "bad-value", bad.message, bad.hint, bad.path));
        }
      }
    }
    // A header is a misfit in any other type.
    if (std::ranges::all_of(columns, [](const Column& it) { return !it.is_read() || it.type->kind == Kind::string; }))
      warn_of_repeated_headers(table, layout);
    for (std::size_t field = 0; field < fields.size(); ++field) {
      if (wanted.usage->field(field) != nullptr && !columns[field].is_read()) {
        columns[field] = missing_column(fields[field].type, table.size());
      }
    }
    Vec<Ordinal> ordinals(table.size());
    for (std::size_t row = 0; row < table.size(); ++row) ordinals[row] = layout.first_ordinal + table.line_of(row);
    Batch batch{struct_column(wanted.type, table.size(), std::move(columns)), ordinal_column(std::move(ordinals))};
    if (!faults.empty()) reject(faults, table, batch);
    return batch;
  }

  void warn_of_repeated_headers(CsvTable& table, const CsvLayout& layout) const {
    for (const Row row : table.repeated_headers(layout)) {
      reading_.context.warn(warning("repeated-header", reading_.span, "a row repeats the header, and is read as data",
                                    "if files were joined end to end, read them as they were, with a glob; or drop "
                                    "such rows with `where`, and CAST the numbers"),
                            1, layout.first_ordinal + table.line_of(row));
    }
  }

  void reject(const Faults& faults, const CsvTable& table, Batch& batch) const {
    Rows good;
    for (Row row = 0; row < batch.size(); ++row) {
      if (const auto fault = faults.find(row); fault != faults.end()) {
        reading_.rejects.add(ordinal_at(batch.ordinals, row), fault->second, table.text_of(row));
      } else {
        good.push_back(row);
      }
    }
    batch = gather(batch, good);
  }

  CsvOptions options_;
  ColumnSpellings spellings_;
  std::mutex mutex_;
  Type seen_names_;
  std::vector<Seen> seen_;
  bool marks_are_guessed_ = false;
};

}  // namespace

std::unique_ptr<Reader> make_csv_reader(Reading& reading, std::optional<char> delimiter) {
  return std::make_unique<CsvReader>(reading, delimiter);
}

}  // namespace treefold
