#include "formats/json_cells.h"

#include <mutex>

#include "base/parallel.h"
#include "formats/source_typing.h"
#include "values/cast.h"
#include "values/json/encoder.h"
#include "values/json/shape.h"
#include "values/type_text.h"

namespace treefold {
namespace {

void use_cells(const Type& type, Usage& usage) {
  if (type.holds_cells || type.kind == Kind::map) return usage.use_whole();
  if (type.is_list()) return use_cells(*type.element, usage);
  for (std::size_t i = 0; i < type.fields.size(); ++i) {
    if (has_cells(*type.fields[i].type)) use_cells(*type.fields[i].type, usage.use_field(i));
  }
}

using Shapes = std::map<FieldPath, JsonShape>;

void observe_cells(const Column& column, FieldPath& path, std::uint64_t base, Shapes& shapes) {
  if (!column.is_read() || !has_cells(*column.type)) return;
  if (!column.type->holds_cells) {
    for (std::size_t i = 0; i < column.children.size(); ++i) {
      FieldPath below = path;
      if (!column.type->is_list()) below.push_back(column.type->fields[i].name);
      observe_cells(column.children[i], below, base, shapes);
    }
    return;
  }
  Bytes lines;
  const Column texts = encode_json(column);
  append(lines, texts.all_bytes());
  JsonCursor cursor(lines);
  for (JsonShape& shape = shapes[path]; !cursor.at_end();) shape.observe(cursor, base);
}

}  // namespace

bool has_cells(const Type& type) {
  return type.holds_cells || (type.element && has_cells(*type.element)) ||
         std::ranges::any_of(type.fields, [](const Field& field) { return has_cells(*field.type); });
}

TypePtr infer_cells(const TypePtr& records, Reader& reader, Reading& reading) {
  constexpr std::size_t kMorselBytes = std::size_t{256} << 10U;
  Usage usage;
  use_cells(*records, usage);
  std::mutex mutex;
  Shapes shapes;
  std::uint64_t morsels = 0;
  for (std::size_t file = 0; file < reading.files.size(); ++file) {
    const std::unique_ptr<Scan> scan = reader.scan(file, records, usage);
    MorselRun(reading.context.threads).run([&]() -> MorselRun::Work {
      reading.context.check_cancel();
      Scan::Morsel morsel = scan->next(kMorselBytes);
      if (!morsel) return nullptr;
      return [&, morsel = std::move(morsel), base = morsels++ << 32U](std::size_t /*number*/) {
        Shapes own;
        FieldPath path;
        observe_cells(morsel().records, path, base, own);
        const std::scoped_lock lock(mutex);
        for (const auto& [at, shape] : own) shapes[at].merge(shape);
      };
    });
  }
  return change_parts(records, [&](const TypePtr& cells, FieldPath path) -> TypePtr {
    if (!cells->holds_cells) return nullptr;
    bool wavers = false;
    const TypePtr type = shapes[path].type(reading.stated_kinds, path, wavers);
    return type->kind == Kind::null && cells->kind == Kind::array ? array_type(type) : type;
  });
}

TypePtr with_inferred_cells(const TypePtr& records, const TypePtr& inferred) {
  return change_parts(records, [&](const TypePtr& cells, const FieldPath& path) -> TypePtr {
    if (!cells->holds_cells) return nullptr;
    TypePtr found = inferred;
    for (const std::string& name : path) {
      while (found->is_list()) found = found->element;
      const std::optional<std::size_t> field = found->find_field(name);
      if (!field) return cells;
      found = found->fields[*field].type;
    }
    // The path names no level of arrays, and there may be some around a struct's cells.
    while (cells->kind == Kind::map && found->kind == Kind::array) found = found->element;
    return found;
  });
}

Column parse_cells(Column records, const TypePtr& type) {
  if (!records.is_read() || !has_cells(*records.type)) return records;
  if (records.type->holds_cells) return cast(encode_json(records), type, CastMode::exact);
  if (type->is_list()) {
    try {
      records.children.front() = parse_cells(std::move(records.children.front()), type->element);
    } catch (BadValue& bad) {
      bad.row = segment_of(offsets_of(records), bad.row);
      throw;
    }
  }
  for (std::size_t i = 0; i < std::min(type->fields.size(), records.children.size()); ++i) {
    try {
      records.children[i] = parse_cells(std::move(records.children[i]), type->fields[i].type);
    } catch (BadValue& bad) {
      bad.inside(spell_name(type->fields[i].name));
      throw;
    }
  }
  return records;
}

}  // namespace treefold
