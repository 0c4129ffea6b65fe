#include "schemas/fit.h"

#include <charconv>
#include <cmath>
#include <set>

#include "base/errors.h"
#include "base/strings.h"
#include "values/builder.h"
#include "values/cast.h"
#include "values/gather.h"
#include "values/print.h"
#include "values/type_text.h"
#include "values/xml/decoder.h"

namespace treefold {
namespace {

using Shaped = SchemaShape::Form;

Fitting as_it_is(const TypePtr& type) { return {type, std::identity()}; }

Fitting cast_to(const TypePtr& type) {
  return {type, [type](const Column& column) { return cast(column, type, CastMode::exact); }};
}

Fitting spelled_by(std::string (*spell)(const Column&, std::size_t row)) {
  return {plain_type(Kind::string), [spell](const Column& column) {
            ColumnBuilder texts(plain_type(Kind::string));
            for (std::size_t row = 0; row < column.size; ++row) {
              column.is_missing(row) ? texts.push_missing(column.state(row)) : texts.push(spell(column, row));
            }
            return std::move(texts).finish();
          }};
}

std::string as_xsd_double(const Column& column, std::size_t row) {
  const double value = column.at<double>(row);
  if (!std::isinf(value)) return value_text(column, row);
  return value < 0 ? "-INF" : "INF";
}

std::string without_exponent(const Column& column, std::size_t row) {
  std::array<char, 400> text{};  // the longest double
  return {text.data(), std::to_chars(text.begin(), text.end(), column.at<double>(row), std::chars_format::fixed).ptr};
}

std::string as_hexadecimal(const Column& column, std::size_t row) {
  std::string text;
  for (const char byte : column.text(row)) text += fmt::format("{:02X}", static_cast<unsigned char>(byte));
  return text;
}

// `first`, and then `second`.
Fitting then(Fitting first, Fitting second) {
  return {second.type,
          [a = std::move(first.apply), b = std::move(second.apply)](const Column& column) { return b(a(column)); }};
}

Fitting for_elements(const Type& list, Fitting element) {
  const TypePtr type = list.kind == Kind::map ? map_type(list.key_type(), element.type) : array_type(element.type);
  return {type, [type, apply = std::move(element.apply)](Column column) {
            Column& elements = column.children.front();
            Column& values = type->kind == Kind::map ? elements.children[1] : elements;
            try {
              values = apply(values);
            } catch (BadValue& bad) {
              const std::size_t row = segment_of(offsets_of(column), bad.row);
              bad.inside(fmt::format("[{}]", std::exchange(bad.row, row) - column.begin_of(row)));
              throw;
            }
            elements.type = type->element;
            column.type = type;
            return column;
          }};
}

Fitting in_array(const TypePtr& element) {
  return {array_type(element), [type = array_type(element)](const Column& column) {
            Vec<Offset> offsets(1, 0);
            Rows present;
            for (std::size_t row = 0; row < column.size; ++row) {
              if (!column.is_missing(row)) present.push_back(static_cast<Row>(row));
              offsets.push_back(static_cast<Offset>(present.size()));
            }
            Column list = list_column(type, std::move(offsets), gather(column, present));
            list.states = column.states;
            return list;
          }};
}

Fitting in_struct(Field only) {
  const TypePtr type = struct_type({std::move(only)});
  return {type, [type](const Column& column) {
            Column whole = struct_column(type, column.size, {column});
            whole.states = column.states;
            return whole;
          }};
}

// An element with nothing in it is there for true.
Fitting as_marker() {
  const TypePtr type = struct_type({});
  return {type, [type](const Column& flags) {
            Vec<bool> is_left_out(flags.size);
            for (std::size_t row = 0; row < flags.size; ++row) is_left_out[row] = !flags.is_true(row);
            return blank_out(struct_column(type, flags.size, {}), is_left_out, State::absent);
          }};
}

// Notes on a field, for telling whether its element has anything in it.
constexpr std::string_view kSupplied = "The schema fixes it.";
constexpr std::string_view kMarker = "It says something by being there.";
constexpr std::string_view kNeeded = "Its element cannot be without it.";

// For a nillable element that keeps its attributes where its text is null.
Fitting with_nil_mark(Fitting element) {
  std::vector<Field> fields = element.type->fields;
  const auto text = std::ranges::find(fields, kNeeded, &Field::description);
  if (text == fields.end()) return element;
  text->description.clear();
  const auto place = static_cast<std::size_t>(text - fields.begin());
  if (std::ranges::any_of(fields, [](const Field& field) { return field.name == "@nil" || field.name == "@xsi:nil"; }))
    return then(std::move(element), {struct_type(fields), [type = struct_type(fields)](Column column) {
                                       column.type = type;
                                       return column;
                                     }});
  fields.insert(fields.begin(), {.name = "@xsi:nil",
                                 .type = plain_type(Kind::boolean),
                                 .description = std::string(kSupplied),
                                 .xml = std::make_shared<XmlSpelling>(std::string(kXmlSchemaInstance))});
  const TypePtr type = struct_type(std::move(fields));
  return then(std::move(element),
              {type, [type, place](Column column) {
                 Vec<bool> has_no_mark(column.size);
                 for (std::size_t row = 0; row < column.size; ++row)
                   has_no_mark[row] = column.is_missing(row) || !column.children[place].is_missing(row);
                 const Column marks = flat_column(plain_type(Kind::boolean), Vec<bool>(column.size, true));
                 column.children.insert(column.children.begin(), blank_out(marks, has_no_mark, State::absent));
                 column.type = type;
                 return column;
               }});
}

struct FittedMember {
  std::size_t place = 0;
  Field field;
  std::optional<std::size_t> from;
  std::function<Column(const Column&)> apply;
  Column fixed;  // without `from`
  bool keeps_null = false;
  bool keeps_empty = false;
};

class Fitter {
 public:
  Fitter(const Schema& schema, Span span, Context& context, bool keeps_nulls)
      : is_xml_(schema.is_xsd()), keeps_nulls_(keeps_nulls), span_(std::move(span)), context_(&context) {}

  // `is_copy` says that the value is an XML element as it was read.
  Fitting fit(const TypePtr& type, const SchemaNode& node, const std::string& path, bool is_copy) {
    const SchemaShape& shape = node.shape();
    const bool is_untyped =
        type->kind == Kind::null || type->kind == Kind::json || type->is_xml || type == blank_xml_type();
    if (is_untyped || shape.form == Shaped::open) return as_it_is(type);
    if (type->kind == Kind::array && (is_xml_ || shape.form == Shaped::array))
      return for_elements(*type, fit(type->element, is_xml_ ? node : *shape.element, path, is_copy));
    if (shape.form == Shaped::array) {
      Fitting element = fit(type, *shape.element, path, is_copy);
      return then(element, in_array(element.type));
    }
    if (type->kind == Kind::map && shape.form == Shaped::map)
      return for_elements(*type, fit(type->value_type(), *shape.element, path, is_copy));
    if (shape.form == Shaped::plain && !type->is_nested()) return fit_plain(type, shape, path);
    if (type->kind == Kind::structure && shape.form == Shaped::object) return fit_struct(*type, shape, path);
    if (type->kind == Kind::structure && (is_xml_ || shape.form == Shaped::map)) {
      const SchemaShape around{.form = Shaped::object, .members = {{.name = std::string(kXmlText), .node = &node}}};
      return fit_struct(
          *type, is_xml_ ? around : SchemaShape{.form = Shaped::object, .others = shape.element, .names_others = true},
          path);
    }
    if (type->kind == Kind::map && shape.form == Shaped::object) return as_it_is(type);
    if (is_xml_ && type->kind == Kind::boolean && shape.form == Shaped::object && shape.members.empty())
      return as_marker();
    if (!type->is_nested() && shape.find(kXmlText) != nullptr && is_xml_) {
      const Fitting wrapped = in_struct(
          {.name = std::string(kXmlText), .type = type, .xml = is_copy ? std::make_shared<XmlSpelling>() : nullptr});
      return then(wrapped, fit_struct(*wrapped.type, shape, path));
    }
    return is_copy && type->kind == Kind::string ? as_it_is(type) : misfit(type, shape, path);
  }

  ErrorList errors;

 private:
  Fitting misfit(const TypePtr& type, const SchemaShape& shape, const std::string& path) {
    const std::string wanted = shape.form == Shaped::plain ? shape.type_name : "fields of its own";
    errors.add(mapping_error("schema-misfit", span_,
                             fmt::format("{} is {}, and the schema wants {}", path, brief_type_name(*type), wanted))
                   .with_hint(shape.form == Shaped::plain ? "convert it in the mapping, as with CAST"
                                                          : "its fields are " + brief_member_list(shape.members)));
    return as_it_is(type);
  }

  Fitting fit_plain(const TypePtr& type, const SchemaShape& shape, const std::string& path) {
    const Kind wanted = shape.type->kind;
    const Kind kind = type->kind;
    if (kind == Kind::string) {
      if (is_xml_ || wanted == Kind::string || wanted == Kind::date) return as_it_is(type);
      return cast_to(shape.data_gives_type ? decimal_type(kMaxPrecision, kNarrowPrecision) : shape.type);
    }
    if (wanted == Kind::string) {
      if (type->inferred && (kind == Kind::boolean || kind == Kind::real || type->scale > 0) && !type->is_temporal()) {
        context_->warn(warning(
            "respelled", span_,
            fmt::format("{} was read as {}, and the schema wants text, so its spelling may change, as from 1.5 to 1.50",
                        path, brief_type_name(*type)),
            "give it the type string in the source's `types`"));
      }
      if (is_xml_)
        return kind == Kind::binary && shape.type_name == "hexBinary" ? spelled_by(as_hexadecimal) : as_it_is(type);
      return cast_to(plain_type(Kind::string));
    }
    if (type->is_number() && shape.type->is_number()) {
      return is_xml_ && kind == Kind::real ? spelled_by(wanted == Kind::real ? as_xsd_double : without_exponent)
                                           : as_it_is(type);
    }
    if (kind == wanted || (type->is_timestamp() && wanted == Kind::timestamp) ||
        (is_xml_ && kind == Kind::integer && wanted == Kind::boolean))
      return as_it_is(type);
    return type->is_dated() && shape.type->is_dated() ? cast_to(shape.type) : misfit(type, shape, path);
  }

  // For one that the schema does not name. Null if it may not stand here.
  const SchemaNode* node_of_other(const Field& field, const SchemaShape& shape, const std::string& path) {
    const bool is_attribute = is_xml_ && field.name.starts_with('@');
    if (field.inlined || (is_xml_ && (is_instance_attribute(field) || field.name == kXmlOrder))) return &open_node();
    const SchemaNode* node = is_attribute && shape.takes_any_attribute ? &open_node() : nullptr;
    if (!is_attribute) node = shape.others;
    const std::vector<std::string> names = shape.names();
    const bool is_slip = !field.xml && prefix_in(field.name).empty() && !nearest_names(field.name, names).empty();
    const std::string message = fmt::format("the schema has no field {} in {}", excerpt(field.name), path);
    if (node == nullptr || (is_xml_ && is_slip)) {
      errors.add(unknown_name_error("unknown-field", span_, message, field.name, names));
      return nullptr;
    }
    if (!is_xml_ && !shape.names_others) {
      Diagnostic doubt = warning("extra-field", span_, message + ", though it does not forbid it");
      doubt.candidates = nearest_names(field.name, names);
      context_->warn(std::move(doubt));
    }
    return node;
  }

  // Where it `keeps_nulls`, a null is not the lack of a value.
  std::optional<FittedMember> fit_field(const Field& field, const SchemaShape& shape, const std::string& path,
                                        bool keeps_nulls) {
    if (is_xml_ && field.name == kXmlChildren && field.type->kind == Kind::array &&
        field.type->element->kind == Kind::structure) {
      SchemaShape any_one = shape;
      for (SchemaMember& member : any_one.members) member.is_required = false;
      const Fitting all = for_elements(*field.type, fit_struct(*field.type->element, any_one, path));
      return FittedMember{.place = 2 * shape.members.size(), .field = {field.name, all.type}, .apply = all.apply};
    }
    const SchemaMember* member = member_for(field, shape, is_xml_);
    const SchemaNode* node = member != nullptr ? member->node : node_of_other(field, shape, path);
    if (node == nullptr) return std::nullopt;
    const bool is_copy = is_xml_ && field.xml != nullptr;
    Fitting fitting = fit(field.type, *node, path + "." + field.name, is_copy);
    if (is_xml_ && member != nullptr && member->is_nillable) {
      const bool repeats = fitting.type->kind == Kind::array;
      const Fitting marked = with_nil_mark(as_it_is(repeats ? fitting.type->element : fitting.type));
      fitting = then(fitting, repeats ? for_elements(*fitting.type, marked) : marked);
    }
    FittedMember fitted{.place = shape.rank_of(member),
                        .field = field,
                        .apply = std::move(fitting.apply),
                        .keeps_null = is_copy || !is_xml_,
                        .keeps_empty = true};
    fitted.field.type = fitting.type;
    if (member == nullptr) {
      if (field.name.starts_with("@xsi:"))
        fitted.field.xml = std::make_shared<XmlSpelling>(std::string(kXmlSchemaInstance));
      return fitted;
    }
    fitted.field.name = member->name;
    fitted.keeps_null = member->is_nillable && (member->is_required || is_copy || keeps_nulls);
    const bool is_marker = fitted.field.type->kind == Kind::structure && fitted.field.type->fields.empty();
    fitted.keeps_empty = member->is_required || is_copy || keeps_nulls || is_marker;
    if (is_marker) fitted.field.description = kMarker;
    const TypePtr& stated = node->shape().type;
    if (member->name == kXmlText && stated && stated->kind != Kind::string) fitted.field.description = kNeeded;
    const Type& own = field.type->kind == Kind::array ? *field.type->element : *field.type;
    const bool has_fewer_places = stated && stated->is_exact() && own.scale > stated->scale &&
                                  (stated->kind == Kind::integer || !node->shape().data_gives_type);
    if (is_xml_)
      fitted.field.xml =
          std::make_shared<XmlSpelling>(member->uri, has_fewer_places || (is_copy && field.xml->trims_zeros));
    return fitted;
  }

  Fitting fit_struct(const Type& type, const SchemaShape& shape, const std::string& path) {
    std::vector<FittedMember> members;
    std::set<std::string> given;
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      std::optional<FittedMember> member =
          fit_field(type.fields[i], shape, path, keeps_nulls_ || (!is_xml_ && type.allowed));
      if (!member) continue;
      if (!given.insert(member->field.name).second)
        errors.add(mapping_error("repeated-field", span_,
                                 fmt::format("{} has two fields for {}", path, excerpt(member->field.name))));
      members.emplace_back(std::move(*member)).from = i;
    }
    // A type that has only the fields which occur today says nothing about the mapping.
    const bool may_have_more = type.allowed || type.is_open || (type.inferred && type.fields.empty()) ||
                               given.contains(std::string(kXmlChildren)) ||
                               std::ranges::any_of(type.fields, [](const Field& field) {
                                 return field.inlined || (field.name == kXmlText && field.type->is_xml);
                               });
    for (const SchemaMember& wanted : shape.members) {
      if (!wanted.is_required || given.contains(wanted.name) || may_have_more) continue;
      if (!wanted.fixed) {
        errors.add(
            mapping_error("missing-field", span_,
                          fmt::format("{} lacks the field {}, which the schema requires", path, excerpt(wanted.name))));
        continue;
      }
      members.push_back({.place = shape.rank_of(&wanted),
                         .field = {.name = wanted.name,
                                   .type = plain_type(Kind::string),
                                   .description = std::string(kSupplied),
                                   .xml = std::make_shared<XmlSpelling>(wanted.uri)},
                         .fixed = single_value(plain_type(Kind::string), *wanted.fixed),
                         .keeps_empty = true});
    }
    std::ranges::stable_sort(members, {}, &FittedMember::place);
    std::vector<Field> fields;
    std::ranges::transform(members, std::back_inserter(fields), &FittedMember::field);
    const TypePtr result = struct_type(std::move(fields));
    return {result, [result, members = std::move(members), is_xml = is_xml_](const Column& column) {
              Column whole{.type = result, .size = column.size, .states = column.states};
              for (const FittedMember& member : members) whole.children.push_back(column_of(member, column, is_xml));
              return whole;
            }};
  }

  static Column column_of(const FittedMember& member, const Column& whole, bool is_xml) try {
    const Column values = member.from ? member.apply(whole.children[*member.from]) : repeat(member.fixed, whole.size);
    Vec<bool> is_left_out(whole.size);
    for (std::size_t row = 0; row < whole.size; ++row) {
      is_left_out[row] =
          whole.is_missing(row) ||
          (values.is_missing(row) ? !member.keeps_null : !member.keeps_empty && is_empty(values, row, is_xml));
    }
    return std::ranges::count(is_left_out, true) == 0 ? values : blank_out(values, is_left_out, State::absent);
  } catch (BadValue& bad) {
    bad.inside(spell_name(member.field.name));
    throw;
  }

  // Of a value that is present. An amount that has only its currency is empty too.
  static bool is_empty(const Column& column, std::size_t row, bool is_xml) {
    const Type& type = *column.type;
    if (type.is_list() || (is_xml && type.kind == Kind::string)) return column.begin_of(row) == column.end_of(row);
    if (type.kind != Kind::structure) return false;
    bool has_nothing = true;
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      const bool lacks = column.children[i].is_missing(row) ||
                         (type.fields[i].description != kMarker && is_empty(column.children[i], row, is_xml));
      if (lacks && type.fields[i].description == kNeeded) return true;
      has_nothing &= lacks || type.fields[i].description == kSupplied;
    }
    return has_nothing;
  }

  bool is_xml_;
  bool keeps_nulls_;
  Span span_;
  Context* context_;
};

}  // namespace

const SchemaMember* member_for(const Field& field, const SchemaShape& shape, bool is_xml) {
  const std::string local = field.name.starts_with('@') && !prefix_in(field.name).empty()
                                ? fmt::format("@{}", local_name(field.name))
                                : std::string(local_name(field.name));
  const bool has_uri = is_xml && field.xml && field.xml->uri;
  if (const SchemaMember* member = has_uri ? shape.find(local, &*field.xml->uri) : nullptr) return member;
  if (is_xml && is_instance_attribute(field)) return nullptr;
  if (const SchemaMember* member = shape.find(field.name); member != nullptr || !is_xml) return member;
  if (has_uri && shape.others != nullptr) return nullptr;
  const SchemaMember* member = shape.find(local);
  return member != nullptr ? member : shape.find("@" + local);
}

bool is_instance_attribute(const Field& field) {
  return field.name.starts_with("@xsi:") || field.name.starts_with("@xmlns") ||
         (field.xml && field.xml->uri == kXmlSchemaInstance);
}

Fitting fit_to_schema(const TypePtr& records, const SchemaNode& node, const Schema& schema, const std::string& dataset,
                      const Span& span, Context& context, bool keeps_nulls, ErrorList* misfits) {
  Fitter fitter(schema, span, context, keeps_nulls);
  Fitting fitting = fitter.fit(records, node, dataset, false);
  if (misfits == nullptr) {
    fitter.errors.raise();
  } else {
    misfits->attempt([&] { fitter.errors.raise(); });
  }
  return fitting;
}

}  // namespace treefold
