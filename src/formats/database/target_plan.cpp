#include "formats/database/target_plan.h"

#include "base/errors.h"
#include "base/strings.h"
#include "formats/options.h"
#include "formats/target_path.h"
#include "values/type_text.h"

namespace treefold {
namespace {

std::string key_column(const Text& name, const Type& records, const std::string& dataset) {
  return records.fields[target_field(name, records, dataset)].name;
}

// The tables of an `unnest` step that are written together declare their keys.
void read_primary_key(const TargetSpec& spec, const Type& records, TablePlan& plan, Context& context) {
  const bool upserts = plan.mode == WriteMode::upsert;
  if (!upserts || !plan.linked || plan.linked->parent.empty()) {
    for (const Yaml& name : spec.options.list("primary_key"))
      plan.primary_key.push_back(key_column(name.as_text(), records, spec.dataset));
  }
  if (upserts) plan.upsert_key = plan.primary_key;
  if (plan.linked && (upserts || spec.options.find("primary_key") == nullptr)) plan.primary_key = {"_row_id"};
  for (const Field& field : plan.fields) {
    if (std::ranges::count(plan.upsert_key, field.name) == 0) continue;
    if (field.type->kind == Kind::null)
      throw data_error("bad-value", fmt::format("the key {} of {} is always null", field.name, spec.dataset),
                       plan.name.span);
    if (field.type->inferred && field.type->fractions.are_known && field.type->scale > 0) {
      context.warn(warning(
          "uneven-places", spec.options.find("primary_key")->span(),
          fmt::format("the key {} was read as numbers, so 1.10 would replace the row of 1.1", spell_name(field.name)),
          "state its type in the source's `types`: string for codes, or decimal"));
    }
    if (plan.linked && field.name == "_row_id") {
      throw mapping_error("bad-option", spec.options.find("primary_key")->span(),
                          "_row_id starts anew in each run, so it cannot tell a document again")
          .with_hint("name the column that the documents themselves have for that");
    }
  }
}

void read_foreign_keys(const TargetSpec& spec, const Type& records, TablePlan& plan) {
  const Yaml* foreign_keys = spec.options.find("foreign_keys");
  if (foreign_keys == nullptr) {
    if (plan.linked && !plan.linked->parent.empty() && !plan.linked->is_tree)
      plan.foreign_keys = {{"_parent_id", plan.linked->parent, "_row_id"}};
    return;
  }
  for (const auto& [name, reference] : foreign_keys->as_map()) {
    const std::string& text = reference.as_text().value;
    const std::size_t dot = text.rfind('.');
    if (dot == std::string::npos) {
      throw mapping_error("bad-option", reference.span(), "a foreign key leads to TABLE.COLUMN");
    }
    plan.foreign_keys.push_back({key_column(name, records, spec.dataset), text.substr(0, dot), text.substr(dot + 1)});
  }
}

void check_names(const TablePlan& plan, const std::string& dataset) {
  if (plan.fields.empty()) {
    throw mapping_error("no-columns", plan.name.span, fmt::format("{} has no fields, and a table needs one", dataset));
  }
  // A statement would end at it.
  const auto check = [&](const std::string& name) {
    if (name.find('\0') == std::string::npos) return;
    throw mapping_error("bad-name", plan.name.span, fmt::format("the name {} has a zero byte", excerpt(name)));
  };
  check(plan.name.value);
  for (const Field& field : plan.fields) check(field.name);
}

void read_mode(const TargetSpec& spec, TablePlan& plan, Context& context) {
  const Yaml* mode = spec.options.find("mode");
  if (mode != nullptr) {
    plan.mode = static_cast<WriteMode>(
        mode->as_choice(std::vector<std::string>{"create", "replace", "append", "truncate", "upsert"}));
  }
  if (const Yaml* action = spec.options.find("new_columns"))
    plan.adds_columns = action->as_choice(std::vector<std::string>{"error", "add"}) == 1;
  if (plan.mode == WriteMode::upsert && spec.options.list("primary_key").empty()) {
    throw mapping_error("missing-key", mode->span(), "`upsert` needs `primary_key`, by which it finds the stored row")
        .with_hint("for the tables of an `unnest` step, name columns of the first one");
  }
  if (context.is_one_of_many_runs && (plan.mode == WriteMode::replace || plan.mode == WriteMode::truncate)) {
    context.warn(warning(
        "replaces-earlier", mode->span(),
        fmt::format("only what is new is read, and it replaces all that earlier runs put into {}", plan.name.value),
        "to keep both, set `mode` to append or upsert"));
  }
}

}  // namespace

PlannedTable plan_table(const TargetSpec& spec, const Type& records, Context& context) {
  allow_options(spec.options, database_target_options(), "the database target " + spec.dataset);
  const auto filled = [&](const std::string& text) { return TargetPath(text, context.run_start, false).pattern(); };
  PlannedTable table{{.name = {spec.dataset, spec.path.span},
                      .fields = records.fields,
                      .linked = spec.linked,
                      .has_columns_of_the_day = records.inferred}};
  TablePlan& plan = table.plan;
  if (const Yaml* name = spec.options.find("table")) {
    plan.name = name->as_text();
    plan.name.value = filled(plan.name.value);
  }
  if (plan.linked) plan.linked->parent = filled(plan.linked->parent);
  read_mode(spec, plan, context);
  try {
    check_names(plan, spec.dataset);
    read_primary_key(spec, records, plan, context);
    read_foreign_keys(spec, records, plan);
  } catch (const Error& error) {
    const auto shows_nothing = [&](const Field& field) {
      return field.type->kind == Kind::null || (plan.linked && (field.name == "_row_id" || field.name == "_shape"));
    };
    const bool keeps_rows = plan.mode == WriteMode::append || plan.mode == WriteMode::upsert;
    if (!keeps_rows || (error.fault() != Fault::data && !std::ranges::all_of(plan.fields, shows_nothing))) throw;
    table.if_not_idle = error;
  }
  return table;
}

}  // namespace treefold
