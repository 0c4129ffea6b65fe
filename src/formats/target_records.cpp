#include "formats/target_records.h"

#include "base/strings.h"
#include "formats/contract.h"
#include "formats/target.h"

namespace treefold {

TargetRecords::TargetRecords(const Format& format, const Partitioning& partitioning, Writing& writing,
                             ErrorList* misfits)
    : format_(&format), writing_(&writing) {
  if (const Yaml* option = writing.options.find("value")) {
    choose_value(*option);
  } else if (!partitioning.empty()) {
    choose_fields(partitioning);
  }
  apply_schema(misfits);
}

void TargetRecords::choose_value(const Yaml& option) {
  const std::string& name = option.as_text().value;
  value_ = target_field(option.as_text(), *writing_->type, writing_->dataset);
  writing_->type = TypePtr(writing_->type->fields[*value_].type);
  if (format_->takes_any_value || writing_->type->kind == Kind::structure) return;
  throw mapping_error("bad-option", option.span(),
                      fmt::format("a {} record is a struct, and {} is none", format_->name, excerpt(name)))
      .with_hint("to write this column alone, pick it in a step's `fields`");
}

void TargetRecords::choose_fields(const Partitioning& partitioning) {
  std::vector<Field> fields;
  for (std::size_t i = 0; i < writing_->type->fields.size(); ++i) {
    if (std::ranges::count(partitioning.left_out, i) != 0) continue;
    chosen_.push_back(i);
    fields.push_back(writing_->type->fields[i]);
  }
  if (fields.empty() && !partitioning.left_out.empty() && !writing_->type->is_open) {
    throw mapping_error(
        "no-columns", writing_->options.find("partition_by")->span(),
        fmt::format("all columns of {} become folders, and none is left for the files", writing_->dataset))
        .with_hint("give a folder another name, as in {folder: column}, and the column stays");
  }
  writing_->type = chosen_type_ = with_fields(*writing_->type, std::move(fields));
}

void TargetRecords::apply_schema(ErrorList* misfits) {
  const Yaml* option = writing_->options.find("schema");
  if (option == nullptr) return refuse_contract_options(writing_->options);
  std::optional<Contract> contract = read_contract(option->as_text(), writing_->options, format_->name);
  if (!contract) {
    throw mapping_error("bad-option", option->span(), "a target's `schema` is an XSD or a JSON Schema")
        .with_hint("`treefold schema FILE -o NAME.schema.json` writes a JSON Schema");
  }
  Fitting fitting =
      fit_to_contract(*contract, writing_->type, writing_->options, writing_->dataset, writing_->context, misfits);
  writing_->type = std::move(fitting.type);
  writing_->contract = std::make_shared<const Contract>(std::move(*contract));
  fit_ = std::move(fitting.apply);
}

Batch TargetRecords::of(const Batch& batch) const try {
  Column records = value_ ? batch.records.children[*value_] : batch.records;
  if (value_ && !format_->takes_any_value) records.states = {};  // a null struct is a row of nulls
  if (chosen_type_) {
    records.type = chosen_type_;
    records.children.clear();
    for (const std::size_t field : chosen_) records.children.push_back(batch.records.children[field]);
  }
  return {fit_ ? fit_(records) : records, batch.ordinals};
} catch (const BadValue& bad) {
  throw unwritable_error(*writing_, bad, ordinal_at(batch.ordinals, bad.row));
}

}  // namespace treefold
