#include "formats/target.h"

#include "base/database_address.h"
#include "base/errors.h"
#include "base/strings.h"
#include "formats/database/tables.h"
#include "formats/file_target.h"

namespace treefold {

namespace {

// Records whose keys are data are such a map too, but nobody has asked for it to be inlined.
const Field* find_inlined(const Type& type, bool looks_inside) {
  if (type.is_list()) return find_inlined(*type.element, looks_inside);
  for (const Field& field : type.fields) {
    if (field.inlined && field.name != "value") return &field;
    if (const Field* inner = looks_inside ? find_inlined(*field.type, true) : nullptr) return inner;
  }
  return nullptr;
}

}  // namespace

std::size_t target_field(const Text& name, const Type& records, const std::string& dataset) {
  if (const auto field = records.find_field(name.value)) return *field;
  throw unknown_name_error("unknown-field", name.span, fmt::format("no field {} in {}", excerpt(name.value), dataset),
                           name.value, records.field_names());
}

void warn_of_inlined_maps(const Type& records, bool nests_as_json, const std::string& dataset, const Span& span,
                          Context& context) {
  const Field* field = find_inlined(records, !nests_as_json);
  if (field == nullptr) return;
  context.warn(
      warning("inline-ignored", span,
              fmt::format("the map {} of {} is `inline`, but this target has fixed columns, so it stays one field",
                          excerpt(field->name), dataset),
              fmt::format("write JSON or XML, or make a field of each key, as in {}['key']", field->name)));
}

std::unique_ptr<Target> make_target(TargetSpec spec, TypePtr records, Context& context) {
  if (is_database_address(spec.path.value)) {
    warn_of_inlined_maps(*records, true, spec.dataset, spec.path.span, context);
    return make_database_target(std::move(spec), records, context);
  }
  return make_file_target(std::move(spec), std::move(records), context);
}

}  // namespace treefold
