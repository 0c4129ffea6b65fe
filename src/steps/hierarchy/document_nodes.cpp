#include "steps/hierarchy/document_nodes.h"

#include <map>

#include "base/strings.h"
#include "values/cast.h"
#include "values/gather.h"
#include "values/json/decoder.h"
#include "values/json/encoder.h"
#include "values/type_text.h"

namespace treefold::hierarchy {
namespace {

constexpr std::string_view kTypesHint = "state the field's type in `field_types`; json holds any value";

// Keys that differ in letter case are different fields.
std::optional<std::size_t> exact_field(std::span<const Field> fields, const std::string& name) {
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found == fields.end() ? std::nullopt : std::optional<std::size_t>(found - fields.begin());
}

bool is_text(const Type& type) { return type.kind == Kind::json || type.kind == Kind::string; }

// Through JSON, members that a struct lacks stay absent, and a number that a double would change is refused.
Column widen(const Column& column, const TypePtr& type) {
  if (same_type(*column.type, *type)) return column;
  const bool needs_json = column.type->kind != Kind::null && (type->is_nested() || type->kind == Kind::real);
  return cast(needs_json ? encode_json(column) : column, type, CastMode::exact);
}

class NodeLister {
 public:
  // With `hidden`, it only collects there the names of the fields that `type` lacks.
  NodeLister(const std::string& children, TypePtr type, std::set<std::string>* hidden = nullptr)
      : children_(&children), type_(std::move(type)), hidden_(hidden) {
    for (const Field& field : type_->fields) quoted_[field.name] = json_string(field.name) + ":";
  }

  DocumentNodes list(const Column& records) && {
    parents_ = Rows(records.size, kNoRow);
    for (std::optional<Column> level = records; level;) {
      const auto first = static_cast<Row>(parents_.size() - level->size);
      add_fields(*level, first);
      const auto below = exact_field(level->type->fields, *children_);
      level = below && level->size > 0 ? descend(level->children[*below], first) : std::nullopt;
    }
    return {concatenate(std::move(parts_)), std::move(parents_)};
  }

 private:
  void blame(BadValue& bad, std::size_t node) const {
    for (bad.row = node; parents_[bad.row] != kNoRow;) bad.row = parents_[bad.row];
  }

  void add_fields(const Column& level, Row first) {
    std::vector<Column> fields;
    for (const Field& field : type_->fields) {
      const auto own = exact_field(level.type->fields, field.name);
      try {
        fields.push_back(own ? widen(level.children[*own], field.type)
                             : missing_column(field.type, level.size, State::absent));
      } catch (BadValue& bad) {
        bad.inside(spell_name(field.name));
        bad.hint = kTypesHint;
        blame(bad, first + bad.row);
        throw;
      }
    }
    parts_.push_back(struct_column(type_, level.size, std::move(fields)));
  }

  // The next typed level, if there is one. `first` is the node of the first row of `children`.
  std::optional<Column> descend(const Column& children, Row first) {
    const Type& type = *children.type;
    if (type.kind == Kind::structure) {
      Rows present;
      for (Row row = 0; row < children.size; ++row) {
        if (children.is_missing(row)) continue;
        present.push_back(row);
        parents_.push_back(first + row);
      }
      return gather(children, present);
    }
    if (type.kind == Kind::array && type.element->kind == Kind::structure) {
      for (Row row = 0; row < children.size; ++row) {
        parents_.resize(parents_.size() + children.end_of(row) - children.begin_of(row), first + row);
      }
      return children.elements();
    }
    if (type.kind != Kind::null) parse(is_text(type) ? children : encode_json(children), first);
    return std::nullopt;
  }

  void parse(const Column& texts, Row first) {
    const std::size_t first_parsed = parents_.size();
    for (Row row = 0; row < texts.size; ++row) {
      if (texts.is_missing(row) || texts.text(row).empty()) continue;
      try {
        JsonCursor cursor(texts.text(row));
        parse_children(cursor, first + row, 0);
        cursor.expect_end();
      } catch (BadValue& bad) {
        blame(bad, first + row);
        throw;
      }
    }
    if (hidden_ == nullptr && !closed_.empty()) decode(first_parsed);
  }

  void decode(std::size_t first_parsed) {
    ColumnBuilder builder(type_);
    const JsonDecoding decoding;
    JsonDecoder decoder(builder, decoding);
    // The objects were closed from the inside out.
    Rows in_node_order(parents_.size() - first_parsed);
    JsonCursor cursor(objects_);
    for (Row i = 0; i < closed_.size(); ++i) {
      in_node_order[closed_[i] - first_parsed] = i;
      try {
        decoder.decode(cursor);
      } catch (BadValue& bad) {
        bad.hint = kTypesHint;
        blame(bad, closed_[i]);
        throw;
      }
    }
    parts_.push_back(gather(std::move(builder).finish(), in_node_order));
  }

  // The nesting limit bounds this recursion.
  void parse_children(JsonCursor& cursor, Row parent, std::size_t depth) {
    if (cursor.peek() == 'n') {
      cursor.scalar();
    } else if (cursor.peek() == '[') {
      cursor.check_depth(depth);
      cursor.each_element([&] { parse_node(cursor, parent, depth + 1); });
    } else {
      parse_node(cursor, parent, depth);
    }
  }

  void parse_node(JsonCursor& cursor, Row parent, std::size_t depth) {
    const auto node = static_cast<Row>(parents_.size());
    parents_.push_back(parent);
    const std::size_t start = open_.size();
    open_.push_back('{');
    if (cursor.peek() == '{') {
      cursor.check_depth(depth);
      cursor.each_member([&](std::string_view key) {
        if (key == *children_) return parse_children(cursor, node, depth + 1);
        if (open_.size() > start + 1) open_.push_back(',');
        append(open_, quoted_field(key));
        cursor.copy(open_, depth + 1);
      });
    } else {
      Bytes value;
      cursor.copy(value, depth);
      if (view(value) != "null") {
        throw BadValue(
            fmt::format("a child in {} is {}, which is no object", excerpt(*children_), excerpt(view(value))));
      }
    }
    append(objects_, view(open_).substr(start));
    objects_.push_back('}');
    open_.resize(start);
    closed_.push_back(node);
  }

  std::string_view quoted_field(std::string_view key) {
    if (const auto found = quoted_.find(key); found != quoted_.end()) return found->second;
    if (hidden_ != nullptr) {
      hidden_->emplace(key);
      return {};
    }
    throw BadValue(fmt::format("a node inside the JSON of {} has the field {}, which the records lack",
                               excerpt(*children_), excerpt(key)),
                   std::string(kTypesHint));
  }

  const std::string* children_;
  TypePtr type_;
  std::set<std::string>* hidden_;
  Rows parents_;
  std::vector<Column> parts_;
  // Of the nodes in JSON, without their children.
  Bytes open_;
  Bytes objects_;
  Rows closed_;
  std::map<std::string, std::string, std::less<>> quoted_;
};

}  // namespace

NodeType node_type(const Type& record, const Text& children) {
  std::vector<Field> fields;
  const Type* level = &record;
  while (level != nullptr && level->kind == Kind::structure) {
    const Type* below = nullptr;
    for (const Field& field : level->fields) {
      if (field.name == children.value) {
        below = field.type->kind == Kind::array ? field.type->element.get() : field.type.get();
      } else if (const auto known = exact_field(fields, field.name)) {
        fields[*known].type = common_type(fields[*known].type, field.type, Clash::become_json);
      } else {
        fields.push_back(field);
      }
    }
    level = below;
  }
  if (level == nullptr || level->kind == Kind::null) return {struct_type(std::move(fields)), false};
  if (!is_text(*level)) {
    throw mapping_error(
        "not-children", children.span,
        fmt::format("children are objects, but {} holds {}", excerpt(children.value), brief_type_name(*level)));
  }
  // What is null in all records may be anything in the JSON below them.
  for (Field& field : fields) {
    if (field.type->kind == Kind::null) field.type = plain_type(Kind::json);
  }
  return {struct_type(std::move(fields)), true};
}

std::set<std::string> hidden_fields(const Column& records, const std::string& children, const TypePtr& node_type) {
  std::set<std::string> names;
  try {
    NodeLister(children, node_type, &names).list(records);
  } catch (const BadValue&) {
    return names;  // the run meets the fault again, and knows its place
  }
  return names;
}

DocumentNodes list_nodes(const Column& records, const std::string& children, const TypePtr& node_type) {
  return NodeLister(children, node_type).list(records);
}

}  // namespace treefold::hierarchy
