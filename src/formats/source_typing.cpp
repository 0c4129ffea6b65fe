#include "formats/source_typing.h"

#include "base/database_address.h"
#include "base/errors.h"
#include "formats/json/schema_types.h"
#include "formats/saved_schema.h"
#include "storage/find_files.h"

namespace treefold {
namespace {

using Missing = StatedTypes::Missing;

Text schema_path(const Text& option, const std::filesystem::path& folder) {
  return {has_scheme(option.value) ? option.value : (folder / option.value).string(), option.span};
}

TypePtr change_parts_at(const TypePtr& type, FieldPath& path, const PartChange& change) {
  if (TypePtr changed = change(type, path)) return changed;
  if (type->is_list()) {
    TypePtr element = change_parts_at(type->element, path, change);
    return element == type->element ? type : with_element(*type, std::move(element));
  }
  std::vector<Field> fields = type->fields;
  for (Field& field : fields) {
    path.push_back(field.name);
    field.type = change_parts_at(field.type, path, change);
    path.pop_back();
  }
  return std::ranges::equal(fields, type->fields, {}, &Field::type, &Field::type)
             ? type
             : with_fields(*type, std::move(fields));
}

TypePtr written_text(TypePtr number = nullptr) {
  return std::make_shared<const Type>(
      Type{.kind = Kind::string, .inferred = true, .is_as_written = true, .number = std::move(number)});
}

// `schema` with the fields that only `found` has, after its own. While `found` is a guess, so is that there are no
// more.
TypePtr with_unknown_fields(const TypePtr& schema, const Type* found, bool is_guess) {
  if (found != nullptr && found->objects && schema->kind == Kind::structure) found = found->objects.get();
  if (schema->is_list()) {
    // One XML element is an array of one, and a mixture is known by its objects.
    const Type* element = found != nullptr && found->is_list() ? found->element.get() : found;
    return with_element(*schema, with_unknown_fields(schema->element, element, is_guess));
  }
  if (schema->kind != Kind::structure) return schema;
  while (found != nullptr && found->kind == Kind::array) found = found->element.get();
  const Type& others = found != nullptr ? *found : *plain_type(Kind::null);
  Type merged = *schema;
  merged.inferred = is_guess;
  std::vector<bool> is_known(others.fields.size());
  const auto matches = match_fields(*schema, others);
  for (std::size_t i = 0; i < matches.size(); ++i) {
    // To the readers of documents, a name in other letters is another field.
    const bool is_same = matches[i] && others.fields[*matches[i]].name == schema->fields[i].name;
    if (is_same) is_known[*matches[i]] = true;
    merged.fields[i].type = with_unknown_fields(schema->fields[i].type,
                                                is_same ? others.fields[*matches[i]].type.get() : nullptr, is_guess);
  }
  for (std::size_t i = 0; i < is_known.size(); ++i) {
    if (!is_known[i]) merged.fields.push_back(others.fields[i]);
  }
  return std::make_shared<const Type>(std::move(merged));
}

// The columns of a table are matched to a schema's whatever their letter case.
TypePtr spelled_as_in(const Type& schema, const Type& table) {
  std::vector<Field> fields = table.fields;
  const auto matches = match_fields(table, schema);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (matches[i]) fields[i].name = schema.fields[*matches[i]].name;
  }
  return with_fields(table, std::move(fields));
}

Column lacking_column(const TypePtr& type, const Column& parent) {
  Column column = missing_column(type, parent.size);
  if (type->kind == Kind::array) column.states = parent.states;
  return column;
}

}  // namespace

TypePtr change_parts(const TypePtr& type, const PartChange& change) {
  FieldPath path;
  return change_parts_at(type, path, change);
}

SourceTyping::SourceTyping(const Yaml& options, const std::filesystem::path& folder, const Format* format)
    : is_all_text_(options.flag("all_text")), is_flat_(format == nullptr || format->is_flat) {
  if (const Yaml* option = options.find("types")) stated_ = StatedTypes(*option);
  if (const Yaml* option = options.find("schema")) {
    const Text path = schema_path(option->as_text(), folder);
    if (auto contract = read_contract(path, options, format != nullptr ? format->name : "")) {
      contract_ = std::make_shared<const Contract>(std::move(*contract));
      return;
    }
    schema_ = read_schema(parse_yaml(find_files(path).paths.front(), read_schema_file(path)));
  }
  refuse_contract_options(options);
  const Yaml* option = options.find("unknown_fields");
  if (option == nullptr) return;
  unknown_fields_ = static_cast<UnknownFields>(option->as_choice(std::vector<std::string>{"error", "ignore", "keep"}));
  if (schema_) return;
  throw mapping_error("bad-option", option->span(), "`unknown_fields` is about the fields that a `schema` lacks")
      .with_hint("add `schema`, or leave it out: without one, every field is read");
}

std::optional<Kind> SourceTyping::kind_at(const FieldPath& path) const {
  if (const std::optional<Kind> kind = stated_.kind_at(path)) return kind;
  if (!schema_)
    return contract_ && contract_->record != nullptr ? kind_by_schema(*contract_->record, path) : std::nullopt;
  const Type* type = schema_.get();
  for (std::size_t i = 0; i <= path.size(); ++i) {
    if (!type->fields.empty() && type->fields.front().inlined) type = type->fields.front().type.get();
    while (type->kind == Kind::array) type = type->element.get();
    if (i == path.size()) break;
    const Type& holder = type->kind == Kind::map ? *type->element : *type;
    const std::optional<std::size_t> field = holder.find_field(path[i]);
    if (!field) return std::nullopt;
    type = holder.fields[*field].type.get();
  }
  return type->is_nested() ? std::optional(type->kind) : std::nullopt;
}

TypePtr SourceTyping::read_type(const Inference& inference) const {
  if (contract_ && contract_->record != nullptr) return stated(typed_by_schema(inference.type, *contract_));
  if (!schema_ || !infers()) return stated(inference.type);
  const bool ignores_case = is_flat_ || !inference.type->inferred;
  const TypePtr found = ignores_case ? spelled_as_in(*schema_, *inference.type) : inference.type;
  return stated(with_unknown_fields(schema_, found.get(), !inference.is_final));
}

TypePtr SourceTyping::stated(const TypePtr& inferred) const {
  TypePtr type = inferred;
  if (is_all_text_ || !written_.empty()) {
    type = change_parts(inferred, [&](const TypePtr& part, const FieldPath& at) -> TypePtr {
      if (part->is_nested()) return nullptr;
      if (!part->inferred || part->kind == Kind::json || part->kind == Kind::string) return part;
      if (is_all_text_) return written_text();
      return part->is_number() && std::ranges::count(written_, at) != 0 ? written_text(part) : part;
    });
  }
  Missing missing{Missing::Action::skip};
  return stated_.apply(type, missing);
}

TypePtr SourceTyping::dataset_type(const TypePtr& read, std::span<const Field> more,
                                   std::vector<Diagnostic>& warnings) const {
  TypePtr type = ignores_unknown_fields() ? schema_ : read;
  if (!more.empty()) {
    std::vector<Field> fields = type->fields;
    fields.insert(fields.end(), more.begin(), more.end());
    type = with_fields(*type, std::move(fields));
  }
  // A schema that is the last word on the fields is the same on every day, so a name that it lacks is a slip.
  const bool is_closed = schema_ && unknown_fields_ != UnknownFields::keep;
  Missing missing{is_closed ? Missing::Action::refuse : Missing::Action::add, is_flat_};
  type = stated_.apply(type, missing);
  warnings = std::move(missing.warnings);
  return type;
}

Column as_dataset(Column records, const TypePtr& type) {
  if (!records.is_read() || records.type == type || !type->is_nested()) return records;
  if (records.type->kind == Kind::null) {
    Column nulls = missing_column(type, records.size);
    nulls.states = records.states;
    return nulls;
  }
  if (type->is_list()) records.children.front() = as_dataset(std::move(records.children.front()), type->element);
  if (type->kind == Kind::structure) records.children.resize(std::min(records.children.size(), type->fields.size()));
  for (std::size_t i = 0; i < type->fields.size(); ++i) {
    if (i < records.children.size()) {
      records.children[i] = as_dataset(std::move(records.children[i]), type->fields[i].type);
    } else {
      records.children.push_back(lacking_column(type->fields[i].type, records));
    }
  }
  records.type = type;
  return records;
}

}  // namespace treefold
