#include "values/json/shape.h"

#include <algorithm>
#include <bit>
#include <map>

#include "base/limits.h"
#include "base/strings.h"
#include "values/calendar.h"
#include "values/json/extended.h"

namespace treefold {
namespace {

constexpr std::size_t kFewKeys = 16;
constexpr std::size_t kManyKeys = 256;

bool is_uuid(std::string_view text) {
  static constexpr std::string_view kPattern = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  return std::ranges::equal(text, kPattern, [](char c, char wanted) {
    return wanted == '-' ? c == '-' : std::isxdigit(static_cast<unsigned char>(c)) != 0;
  });
}

bool looks_like_data(std::string_view key) {
  return scan_numeral(key, NumberGrammar::lenient) || parse_iso_moment(key) || is_uuid(key);
}

}  // namespace

JsonShape& JsonShape::made(std::unique_ptr<JsonShape>& shape) const {
  if (!shape) shape = std::make_unique<JsonShape>(unwraps_);
  return *shape;
}

bool JsonShape::observe_wrapper(JsonCursor& cursor) {
  const std::optional<Unwrapped> value = unwrap(cursor);
  if (!value) return false;
  has_object_id_ |= value->wrapper == Wrapper::oid;
  has_date_ |= value->wrapper == Wrapper::date;
  if (value->wrapper >= Wrapper::oid) return true;
  number_wrapper_ = std::max(number_wrapper_, value->wrapper);
  if (const auto numeral = scan_numeral(value->text, NumberGrammar::json)) numbers_.add(*numeral);
  // An exponent makes them doubles.
  if (const auto real = scan_numeral("0e0", NumberGrammar::json); real && value->wrapper == Wrapper::number_double)
    numbers_.add(*real);
  return true;
}

void JsonShape::observe(JsonCursor& cursor, std::uint64_t base, std::size_t depth) {
  const char first = cursor.peek();
  if (first == '"') {
    has_string_ = true;
    cursor.skip_string();
  } else if (first == '{') {
    if (!unwraps_ || !observe_wrapper(cursor)) observe_object(cursor, base, depth);
  } else if (first == '[') {
    cursor.check_depth(depth);
    JsonShape& elements = made(elements_);
    cursor.each_element([&] { elements.observe(cursor, base, depth + 1); });
  } else if (const auto numeral = scan_numeral(cursor.raw(), NumberGrammar::json)) {
    numbers_.add(*numeral);
    cursor.advance();
  } else {
    has_boolean_ |= cursor.scalar() != "null";
  }
}

void JsonShape::observe_object(JsonCursor& cursor, std::uint64_t base, std::size_t depth) {
  cursor.check_depth(depth);
  ++objects_;
  std::size_t expected = 0;
  cursor.each_member([&](std::string_view name) {
    ++members_seen_;
    member(name, base + cursor.offset(), expected).observe(cursor, base, depth + 1);
  });
}

JsonShape& JsonShape::member(std::string_view name, std::uint64_t position, std::size_t& expected) {
  if (pooled_) return *pooled_;
  if (expected >= members_.size() || members_[expected].name != name) {
    const auto found = members_by_name_.find(name);
    expected = found != members_by_name_.end() ? found->second : members_.size();
  }
  if (expected == members_.size()) {
    if (members_.size() == kMaxColumns) {
      pool_members();
      return *pooled_;
    }
    members_by_name_.emplace(name, expected);
    members_.push_back({std::string(name), position, std::make_unique<JsonShape>(unwraps_)});
  }
  Member& found = members_[expected++];
  found.first_seen = std::min(found.first_seen, position);
  return *found.shape;
}

void JsonShape::pool_members() {
  JsonShape& pooled = made(pooled_);
  for (const Member& each : members_) pooled.merge(*each.shape);
  members_.clear();
  members_by_name_.clear();
}

void JsonShape::merge(const JsonShape& other) {
  if (other.elements_) made(elements_).merge(*other.elements_);
  merge_all_but_arrays(other);
}

void JsonShape::merge_all_but_arrays(const JsonShape& other) {
  has_boolean_ |= other.has_boolean_;
  has_object_id_ |= other.has_object_id_;
  has_date_ |= other.has_date_;
  number_wrapper_ = std::max(number_wrapper_, other.number_wrapper_);
  has_string_ |= other.has_string_;
  numbers_.merge(other.numbers_);
  objects_ += other.objects_;
  members_seen_ += other.members_seen_;
  if (other.pooled_) {
    pool_members();
    pooled_->merge(*other.pooled_);
  }
  std::size_t expected = 0;
  for (const Member& each : other.members_) member(each.name, each.first_seen, expected).merge(*each.shape);
}

bool JsonShape::keys_are_data() const {
  if (members_.size() > kManyKeys && members_seen_ * 10 < objects_ * members_.size()) return true;
  return members_.size() > kFewKeys && std::ranges::all_of(members_, looks_like_data, &Member::name);
}

unsigned long JsonShape::kinds_seen() const {
  unsigned long bits = 0;
  for (const bool is_seen :
       {has_boolean_, has_string_, numbers_.any(), elements_ != nullptr, objects_ != 0, has_object_id_, has_date_})
    bits = (bits * 2) + (is_seen ? 1 : 0);
  return bits;
}

void JsonShape::find_likely_maps(const StatedKinds& stated, std::vector<std::string>& path,
                                 std::vector<std::vector<std::string>>& found) const {
  constexpr std::size_t kMostAlike = 50;
  if (std::popcount(kinds_seen()) != 1 || keys_are_data() || stated(path) == Kind::map) return;
  if (elements_) return elements_->find_likely_maps(stated, path, found);
  std::map<unsigned long, std::size_t> alike;
  for (const Member& each : members_) ++alike[each.shape->kinds_seen()];
  alike.erase(0);
  for (const Member& each : members_) {
    const std::size_t count = alike[each.shape->kinds_seen()];
    if (count <= kMostAlike || count * 10 < members_.size() * 9 || stated(path)) continue;
    // Plain values that most objects have are a wide table's.
    const bool is_sparse = objects_ == 1 || members_seen_ * 2 < objects_ * members_.size();
    if (each.shape->objects_ != 0 || (is_sparse && !path.empty())) return found.push_back(path);
  }
  for (const Member& each : members_) {
    path.push_back(each.name);
    each.shape->find_likely_maps(stated, path, found);
    path.pop_back();
  }
}

TypePtr JsonShape::object_type(const StatedKinds& stated, std::vector<std::string>& path, bool& wavers) const {
  std::optional<Kind> kind = stated(path);
  if (kind == Kind::array) kind.reset();
  if (pooled_ || (kind ? kind == Kind::map : keys_are_data())) {
    wavers |= !pooled_ && !kind;
    JsonShape values;
    if (pooled_) values.merge(*pooled_);
    for (const Member& each : members_) values.merge(*each.shape);
    path.emplace_back("value");
    TypePtr value_type = values.type(stated, path, wavers);
    path.pop_back();
    return map_type(plain_type(Kind::string), std::move(value_type));
  }
  wavers |= members_.size() > kManyKeys && !kind;
  std::vector<const Member*> ordered;
  ordered.reserve(members_.size());
  for (const Member& each : members_) ordered.push_back(&each);
  std::ranges::sort(ordered, {}, &Member::first_seen);
  std::vector<Field> fields;
  for (const Member* each : ordered) {
    path.push_back(each->name);
    Field& field = fields.emplace_back(each->name, each->shape->type(stated, path, wavers));
    field.may_repeat = field.type->kind == Kind::null || (field.type->kind == Kind::json && each->shape->elements_);
    path.pop_back();
  }
  return struct_type(std::move(fields));
}

TypePtr JsonShape::mixed_type(const StatedKinds& stated, std::vector<std::string>& path) const {
  JsonShape objects;
  for (const JsonShape* level = this; level != nullptr; level = level->elements_.get()) {
    objects.merge_all_but_arrays(*level);
  }
  Type type{.kind = Kind::json};
  bool wavers = false;  // a mapping that relies on the objects asks for the whole input
  if (objects.objects_ != 0) type.objects = objects.object_type(stated, path, wavers);
  if (type.objects && type.objects->kind != Kind::structure) type.objects = nullptr;
  return std::make_shared<const Type>(std::move(type));
}

TypePtr JsonShape::type(const StatedKinds& stated, std::vector<std::string>& path, bool& wavers) const {
  if (path.empty() || stated(path) != Kind::array) return own_type(stated, path, wavers);
  JsonShape elements;
  if (elements_) elements.merge(*elements_);
  elements.merge_all_but_arrays(*this);
  return std::make_shared<const Type>(Type{
      .kind = Kind::array, .inferred = true, .element = elements.own_type(stated, path, wavers), .takes_one = true});
}

TypePtr JsonShape::own_type(const StatedKinds& stated, std::vector<std::string>& path, bool& wavers) const {
  const int shapes = std::popcount(kinds_seen());
  TypePtr type;
  if (shapes == 0) {
    type = plain_type(Kind::null);
  } else if (shapes > 1) {
    type = mixed_type(stated, path);
  } else if (objects_ != 0) {
    type = object_type(stated, path, wavers);
  } else if (elements_) {
    type = array_type(elements_->own_type(stated, path, wavers));
  } else if (numbers_.any()) {
    type = numbers_.type();
  } else {
    type = plain_type(has_date_ ? Kind::timestamptz : has_boolean_ ? Kind::boolean : Kind::string);
  }
  const Wrapper wrapper = has_date_ ? Wrapper::date : has_object_id_ ? Wrapper::oid : number_wrapper_;
  if (type && shapes == 1 && wrapper != Wrapper::none) {
    Type wrapped = *type;
    wrapped.wrapper = wrapper;
    type = std::make_shared<const Type>(std::move(wrapped));
  }
  return as_inferred(type ? type : plain_type(Kind::json));
}

}  // namespace treefold
