#include "values/packed_structs.h"

namespace treefold {

TypePtr with_packed_structs(const TypePtr& records) {
  if (records->kind == Kind::array) return with_element(*records, with_packed_structs(records->element));
  if (records->kind != Kind::structure) return records;
  Type packed = *records;
  for (Field& field : packed.fields) {
    field.type = with_packed_structs(field.type);
    if (field.type->kind != Kind::structure) continue;
    field.type = std::make_shared<const Type>(Type{.kind = Kind::array, .element = field.type, .packs_struct = true});
  }
  return std::make_shared<const Type>(std::move(packed));
}

}  // namespace treefold
