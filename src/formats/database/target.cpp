// A database would round or cut a value to fit its column. So each is first cast, exactly, to the column's type.
#include <cmath>
#include <mutex>

#include "base/errors.h"
#include "base/strings.h"
#include "formats/database/tables.h"
#include "formats/database/target_plan.h"
#include "formats/target_path.h"
#include "formats/typed/floats.h"
#include "values/cast.h"
#include "values/number.h"
#include "values/print.h"
#include "values/type_text.h"

namespace treefold {
namespace {

[[noreturn]] void throw_at(std::size_t row, std::string reason, std::string remedy) {
  BadValue bad(std::move(reason), std::move(remedy));
  bad.row = row;
  throw std::move(bad);
}

// A cast takes the nearest double, and the database the nearest float.
void check_not_rounded(const Column& given, const Column& stored, bool is_float) {
  if (given.type->kind == Kind::array && stored.type->kind == Kind::array) {
    try {
      return check_not_rounded(given.elements(), stored.elements(), is_float);
    } catch (BadValue& bad) {
      bad.row = segment_of(offsets_of(given), bad.row);
      throw;
    }
  }
  if (stored.type->kind != Kind::real || (given.type->kind == Kind::real && !is_float)) return;
  for (std::size_t row = 0; row < stored.size; ++row) {
    if (stored.is_missing(row) || !std::isfinite(stored.at<double>(row))) continue;
    const auto value = stored.at<double>(row);
    const std::string text = value_text(given, row);
    const auto numeral = scan_numeral(text, NumberGrammar::lenient);
    if ((!numeral || double_holds(*numeral)) && (!is_float || float_as_double(static_cast<float>(value)) == value))
      continue;
    throw_at(row, fmt::format("{} would lose digits in a floating-point column", text),
             "give the column a wider type, or round the value on purpose with ROUND");
  }
}

// SQLite would make up a value.
void check_key(const Column& key) {
  for (std::size_t row = 0; key.states && row < key.size; ++row) {
    if (key.is_missing(row)) throw_at(row, "the primary key is null", "");
  }
}

// Texts that only a lenient reader takes for numbers: 007, +49.
bool holds_codes(const Column& column) {
  for (std::size_t row = 0; column.type->kind == Kind::string && row < column.size; ++row) {
    if (column.is_missing(row)) continue;
    const std::string_view text = trim(column.text(row));
    if (!scan_numeral(text, NumberGrammar::cell) && scan_numeral(text, NumberGrammar::lenient)) return true;
  }
  return false;
}

// As the texts were stored on the days when all values were texts.
Column without_quotes(Column json_texts) {
  json_texts.type = plain_type(Kind::json);
  return cast(json_texts, plain_type(Kind::string), CastMode::exact);
}

class DatabaseTarget final : public Target {
 public:
  DatabaseTarget(std::unique_ptr<Database> database, PlannedTable table, Context& context)
      : database_(std::move(database)),
        plan_(std::move(table.plan)),
        if_not_idle_(std::move(table.if_not_idle)),
        context_(context) {}

  [[nodiscard]] bool is_stream() const override { return false; }

  void open(Commit& commit) override {
    auto& transaction = dynamic_cast<TableTransaction&>(
        commit.join(database_->identity(), database_->name(), [&] { return database_->begin(context_); }));
    if (if_not_idle_ || (plan_.linked && transaction.idle_tables.contains(plan_.linked->parent))) {
      transaction.idle_tables.insert(plan_.name.value);
      return;
    }
    for (const Field& field : plan_.fields) {
      if (context_.needs.contains(need_to_widen(field))) plan_.too_narrow.insert(field.name);
    }
    writer_ = &transaction.add_table(plan_);
    for (const Field& field : writer_->plan().fields)
      places_.push_back(
          static_cast<std::size_t>(std::ranges::find(plan_.fields, field.name, &Field::name) - plan_.fields.begin()));
    plan_ = writer_->plan();
    std::vector<Field> fields;
    for (const TableColumn& column : writer_->columns()) {
      const Field& field = plan_.fields[fields.size()];
      if (!can_cast(*field.type, *column.declared)) {
        throw mapping_error(
            "bad-type", plan_.name.span,
            fmt::format("{} is {}, and its column in {} holds {}", spell_name(field.name), brief_type_name(*field.type),
                        plan_.name.value, brief_type_name(*column.declared)))
            .with_hint("convert it in a step, or set `mode` to replace");
      }
      const bool has_fractions =
          field.type->kind == Kind::real || (field.type->kind == Kind::decimal && field.type->scale > 0);
      if (field.type->inferred && has_fractions && column.declared->kind == Kind::string) {
        warn_of_spelling(field, "was read as numbers, and its column holds text, so 1.5 may be stored as 1.50",
                         "give it the type string in the source's `types`");
      }
      if (plan_.adds_columns && field.type->kind == Kind::boolean && column.declared->is_number()) {
        warn_of_spelling(field, "is true or false, and its column holds numbers, so it is stored as 1 or 0",
                         "convert it in a step");
      }
      if (is_mixture(field) && (plan_.mode == WriteMode::upsert || plan_.mode == WriteMode::append)) {
        warn_of_spelling(field,
                         fmt::format("has values of several types today, which are stored as {}",
                                     plan_.mode == WriteMode::upsert ? "text" : "JSON, so a text has quotes"),
                         "state its type in the source's `types`");
      }
      if (column.widened_from && column.widened_from->kind != Kind::string && column.declared->kind == Kind::string) {
        context_.warn(
            warning("widened-to-text", plan_.name.span,
                    fmt::format("{} in the table {} held {}, and is text from now on", spell_name(column.name),
                                plan_.name.value, brief_type_name(*column.widened_from)),
                    "to keep such values out, state its type in the source's `types`, with `on_error: reject`"));
      }
      fields.push_back({field.name, column.declared});
    }
    stored_type_ = struct_type(std::move(fields));
  }

  std::function<void()> prepare(const Batch& batch, std::uint64_t /*first_record*/) override {
    if (batch.size() != 0 && if_not_idle_) throw Error(*if_not_idle_);
    if (batch.size() == 0 || writer_ == nullptr) return [] {};
    try {
      std::vector<Column> columns;
      columns.reserve(plan_.fields.size());
      for (std::size_t i = 0; i < plan_.fields.size(); ++i) {
        const Column& given = batch.records.children[places_[i]];
        if (plan_.mode == WriteMode::upsert && plan_.has_columns_of_the_day) note_if_absent(given, i);
        const bool is_unquoted = plan_.mode == WriteMode::upsert && is_mixture(plan_.fields[i]);
        columns.push_back(as_stored(is_unquoted ? without_quotes(given) : given, i));
      }
      return writer_->prepare(struct_column(stored_type_, batch.size(), std::move(columns)));
    } catch (const BadValue& bad) {
      throw data_error("bad-value",
                       fmt::format("cannot write {} to the table {}: {}", bad.path, plan_.name.value, bad.message),
                       plan_.name.span)
          .with_place(context_.place_of(ordinal_at(batch.ordinals, bad.row)))
          .with_hint(bad.hint);
    }
  }

  void finish() override {
    if (writer_ != nullptr) writer_->finish();
  }
  [[nodiscard]] std::uint64_t dropped_records() const override {
    return writer_ == nullptr ? 0 : writer_->dropped_rows();
  }

  [[nodiscard]] std::vector<std::string> changes() const override {
    std::vector<std::string> texts;
    for (std::size_t i = 0; writer_ != nullptr && i < plan_.fields.size(); ++i) {
      const TableColumn& column = writer_->columns()[i];
      if (column.is_added) texts.push_back("added the column " + spell_name(column.name));
      if (column.widened_from)
        texts.push_back(fmt::format("widened {} to {}", spell_name(column.name), type_name(*column.declared)));
    }
    return texts;
  }

  [[nodiscard]] std::vector<std::string> files() const override {
    return {fmt::format("{}, table {}", database_->name(), plan_.name.value)};
  }

 private:
  void warn_of_spelling(const Field& field, std::string_view what, std::string hint) const {
    context_.warn(warning("respelled", plan_.name.span,
                          fmt::format("{} for the table {} {}", spell_name(field.name), plan_.name.value, what),
                          std::move(hint)));
  }

  [[nodiscard]] bool is_mixture(const Field& field) const {
    return plan_.linked && std::ranges::count(plan_.linked->mixtures, field.name) != 0;
  }

  void note_if_absent(const Column& given, std::size_t field) {
    for (std::size_t row = 0; given.states && row < given.size; ++row) {
      if (given.state(row) != State::absent) continue;
      const std::scoped_lock lock(mutex_);
      plan_.partly_absent->insert(plan_.fields[field].name);
      return;
    }
  }

  [[nodiscard]] std::string need_to_widen(const Field& field) const {
    return fmt::format("widen\n{}\n{}\n{}", database_->identity(), plan_.name.value, field.name);
  }

  // Only a value shows that a column is too narrow: a text may be a date, and a long decimal a short one.
  void widen_if_allowed(std::size_t field) const {
    const Field& given = plan_.fields[field];
    if (plan_.adds_columns && context_.may_start_again && !plan_.too_narrow.contains(given.name) &&
        wider_type(*writer_->columns()[field].declared, *given.type))
      throw StartAgain(need_to_widen(given));
  }

  [[nodiscard]] Column cast_for_column(const Column& given, std::size_t field) const try {
    return cast(given, writer_->columns()[field].declared, CastMode::exact);
  } catch (const BadValue&) {
    widen_if_allowed(field);
    throw;
  }

  [[nodiscard]] Column as_stored(const Column& given, std::size_t field) const {
    const TableColumn& column = writer_->columns()[field];
    try {
      Column stored = cast_for_column(given, field);
      check_not_rounded(given, stored, column.is_float);
      if (stored.type->is_number() && holds_codes(given)) {
        widen_if_allowed(field);
        warn_of_spelling(plan_.fields[field],
                         "has codes such as 007, and its column holds numbers, which drop the zeros",
                         "give the column a text type; or, if they are numbers, say so in the source's `types`");
      }
      const std::string& name = plan_.fields[field].name;
      if (std::ranges::count(plan_.primary_key, name) + std::ranges::count(plan_.upsert_key, name) != 0)
        check_key(stored);
      return stored;
    } catch (BadValue& bad) {
      bad.inside(spell_name(plan_.fields[field].name));
      throw;
    }
  }

  std::unique_ptr<Database> database_;
  TablePlan plan_;
  std::optional<Error> if_not_idle_;
  Context& context_;
  TableWriter* writer_ = nullptr;    // null while it is idle
  std::vector<std::size_t> places_;  // of the plan's fields in the records
  TypePtr stored_type_;
  std::mutex mutex_;
};

}  // namespace

std::unique_ptr<Target> make_database_target(TargetSpec spec, const TypePtr& records, Context& context) {
  PlannedTable table = plan_table(spec, *records, context);
  spec.path.value = TargetPath(spec.path.value, context.run_start, false).pattern();
  return std::make_unique<DatabaseTarget>(database_at(spec.path), std::move(table), context);
}

}  // namespace treefold
