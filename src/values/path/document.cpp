#include "values/path/document.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/limits.h"
#include "base/strings.h"
#include "values/cast.h"
#include "values/json/decoder.h"
#include "values/json/encoder.h"
#include "values/path/path.h"

namespace treefold {
namespace {

// An object with more members gets an index.
constexpr std::size_t kFewMembers = 16;

std::uint32_t member_hash(NodeId object, std::string_view key) {
  return static_cast<std::uint32_t>(XXH3_64bits_withSeed(key.data(), key.size(), object));
}

void write_key(std::string_view key, Bytes& out) {
  char* to = out.room(key.size() + 3);
  *to++ = '"';
  bool is_plain = true;
  for (const char c : key) {
    is_plain &= static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\';
    *to++ = c;
  }
  to[0] = '"';
  to[1] = ':';
  if (is_plain) return out.end_at(to + 2);
  append(out, json_string(key) + ':');
}

}  // namespace

void Document::reset(std::string_view json) {
  nodes_.clear();
  links_.clear();
  pending_.clear();
  index_.clear();
  used_slots_ = 0;
  own_texts_.clear();
  had_repeated_key_ = false;
  new_node(json, {}, kNoNode);
}

// Made in its place: a copy would load in whole words what has just been stored in parts, which is slow.
inline NodeId Document::new_node(std::string_view json, std::string_view key, NodeId parent) {
  if (nodes_.size() == kNoNode) throw BadValue("the document has too many values");
  new (nodes_.extend(1)) Node{.json = json, .key = key, .parent = parent};
  return static_cast<NodeId>(nodes_.size() - 1);
}

void Document::open(NodeId node) {
  if (nodes_[node].is_open) return;
  nodes_[node].is_open = true;
  const std::string_view text = json(node);
  if (text.size() <= 2 || (!is_object(node) && !is_array(node))) return;
  JsonCursor cursor(text);
  read(node, cursor, text, 0);
}

void Document::read(NodeId node, JsonCursor& cursor, std::string_view text, std::size_t depth) {
  const std::size_t start = cursor.offset();
  const char opener = cursor.peek();
  if (opener != '{' && opener != '[') {
    nodes_[node].json = text.substr(start, cursor.raw().size());
    cursor.advance();
    return;
  }
  cursor.check_depth(depth);
  cursor.advance();
  const char closer = opener == '{' ? '}' : ']';
  const std::size_t first = pending_.size();
  std::uint32_t size = 0;
  for (bool next = !cursor.accept(closer); next; next = cursor.more(closer)) {
    const std::string_view key = opener == '{' ? read_key(cursor, text) : std::string_view();
    pending_.push_back(new_node({}, key, node));
    nodes_[pending_.back()].position = size++;
    nodes_[pending_.back()].is_open = true;
    read(pending_.back(), cursor, text, depth + 1);
  }
  Node& container = nodes_[node];
  container.json = text.substr(start, cursor.previous_offset() + 1 - start);
  container.first = static_cast<std::uint32_t>(links_.size());
  container.size = container.capacity = size;
  links_.append({pending_.data() + first, size});
  pending_.resize(first);
  if (opener == '{') drop_repeated_keys(node);
}

std::string_view Document::read_key(JsonCursor& cursor, std::string_view text) {
  const std::string_view written = text.substr(cursor.offset() + 1, cursor.raw().size() - 2);
  const std::string_view key = cursor.key();
  return key.size() == written.size() ? written : own_texts_.emplace_back(key);
}

void Document::drop_repeated_keys(NodeId object) {
  const std::span<const NodeId> members = links_of(nodes_[object]);
  const bool is_large = members.size() > kFewMembers;
  nodes_[object].is_indexed = is_large;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const std::string_view name = key(members[i]);
    NodeId earlier = is_large ? find_indexed(object, name) : kNoNode;
    for (std::size_t k = 0; !is_large && k < i; ++k) {
      if (key(members[k]) == name) earlier = members[k];
    }
    if (earlier != kNoNode) {
      had_repeated_key_ = true;
      remove(earlier);
    }
    if (is_large) index_member(members[i]);
  }
}

void Document::tidy(NodeId node) {
  open(node);
  Node& parent = nodes_[node];
  if (parent.has_gaps) {
    parent.size -= std::ranges::remove_if(links_of(parent), [&](NodeId id) { return nodes_[id].is_removed; }).size();
    parent.has_gaps = false;
  }
}

NodeId Document::member(NodeId node, std::string_view key) {
  if (!is_object(node)) return kNoNode;
  if (!nodes_[node].is_open) open(node);
  if (nodes_[node].is_indexed) return find_indexed(node, key);
  for (const NodeId child : children(node)) {
    // A member that an edit has made has that edit's own text for its key.
    const std::string_view other = nodes_[child].key;
    if (other.size() == key.size() && (other.data() == key.data() || other == key)) return child;
  }
  return kNoNode;
}

std::string Document::path_of(NodeId node) const {
  if (node == kRootNode) return "$";
  const Node& child = nodes_[node];
  std::string path = path_of(child.parent);
  if (is_object(child.parent)) {
    append_path_key(path, child.key);
  } else {
    fmt::format_to(std::back_inserter(path), "[{}]", child.position);
  }
  return path;
}

void Document::mark_edited(NodeId node) {
  for (; node != kNoNode && !nodes_[node].is_edited; node = nodes_[node].parent) nodes_[node].is_edited = true;
}

void Document::replace(NodeId node, std::string_view json) {
  const Node old = nodes_[node];
  for (const NodeId child : links_of(old)) nodes_[child].is_removed = true;
  nodes_[node] = {.json = json, .key = old.key, .parent = old.parent};
  mark_edited(old.parent);
}

void Document::wrap(NodeId node) {
  Bytes value;
  write(node, value);
  replace(node, own_texts_.emplace_back(fmt::format("[{}]", view(value))));
}

NodeId Document::add(NodeId container, std::string_view key, std::string_view json) {
  if (!nodes_[container].is_open) open(container);
  const NodeId child = new_node(json, key, container);
  Node& parent = nodes_[container];
  if (parent.size == parent.capacity) {
    constexpr std::uint32_t kLeastCapacity = 4;
    const std::size_t first = links_.size();
    parent.capacity = std::max(parent.size * 2, kLeastCapacity);
    check_row_count(first + parent.capacity);
    NodeId* room = links_.extend(parent.capacity);
    std::ranges::copy(links_of(parent), room);
    parent.first = static_cast<std::uint32_t>(first);
  }
  links_[parent.first + parent.size++] = child;
  if (parent.is_indexed) {
    index_member(child);
  } else if (is_object(container) && parent.size > kFewMembers) {
    parent.is_indexed = true;
    for (const NodeId member : children(container)) index_member(member);
  }
  mark_edited(container);
  return child;
}

// The ends are cut off at once, so that an array used as a queue or a stack never has to close a gap.
void Document::remove(NodeId node) {
  if (nodes_[node].is_removed) return;
  nodes_[node].is_removed = true;
  Node& parent = nodes_[nodes_[node].parent];
  if (links_of(parent).back() == node) {
    --parent.size;
  } else if (links_of(parent).front() == node) {
    ++parent.first;
    --parent.size;
    --parent.capacity;
  } else {
    parent.has_gaps = true;
  }
  mark_edited(nodes_[node].parent);
}

void Document::push(NodeId node, ColumnBuilder& out) {
  if (node == kNoNode || is_null(node)) {
    out.push_missing();
    return;
  }
  const std::size_t start = out.text_bytes().size();
  write(node, out.text_bytes());
  if (out.text_bytes().size() - start > kMaxRecordBytes) {
    throw BadValue("the document is larger than the limit of 1 GiB for one record");
  }
  out.end_text();
}

void Document::write(NodeId node, Bytes& out) {
  if (!nodes_[node].is_edited) {
    append(out, json(node));
    return;
  }
  const bool has_keys = is_object(node);
  out.push_back(has_keys ? '{' : '[');
  bool is_first = true;
  for (const NodeId child : children(node)) {
    if (!std::exchange(is_first, false)) out.push_back(',');
    if (has_keys) write_key(key(child), out);
    nodes_[child].is_edited ? write(child, out) : append(out, json(child));
  }
  out.push_back(has_keys ? '}' : ']');
}

NodeId Document::find_indexed(NodeId object, std::string_view key) const {
  if (index_.empty()) return kNoNode;
  const std::uint32_t hash = member_hash(object, key);
  const std::size_t mask = index_.size() - 1;
  for (std::size_t slot = hash & mask; index_[slot].member != kNoNode; slot = (slot + 1) & mask) {
    if (index_[slot].hash != hash) continue;
    const Node& member = nodes_[index_[slot].member];
    if (member.parent == object && !member.is_removed && member.key == key) return index_[slot].member;
  }
  return kNoNode;
}

void Document::index_member(NodeId member) {
  if (used_slots_ * 2 >= index_.size()) grow_index();
  put_in_index({member, member_hash(nodes_[member].parent, key(member))});
}

// A key that is removed and added again gets its old slot.
void Document::put_in_index(IndexEntry entry) {
  const std::size_t mask = index_.size() - 1;
  const auto is_free = [&](const IndexEntry& old) {
    return old.member == kNoNode || (old.hash == entry.hash && nodes_[old.member].is_removed);
  };
  std::size_t slot = entry.hash & mask;
  while (!is_free(index_[slot])) slot = (slot + 1) & mask;
  if (std::exchange(index_[slot], entry).member == kNoNode) ++used_slots_;
}

void Document::grow_index() {
  const std::size_t slots = std::max(index_.size() * 2, kFewMembers * 8);
  const Vec<IndexEntry> old = std::exchange(index_, Vec<IndexEntry>(slots, {}));
  used_slots_ = 0;
  for (const IndexEntry& entry : old) {
    if (entry.member != kNoNode) put_in_index(entry);
  }
}

Column as_documents(const Column& column) {
  const TypePtr& json = plain_type(Kind::json);
  if (column.type->kind != Kind::string) return cast(column, json, CastMode::exact);
  ColumnBuilder builder(json);
  const JsonDecoding decoding;
  JsonDecoder decoder(builder, decoding);
  for (std::size_t row = 0; row < column.size; ++row) {
    if (column.is_missing(row)) {
      builder.push_missing(column.state(row));
      continue;
    }
    try {
      decoder.decode_text(column.text(row));
    } catch (BadValue& bad) {
      bad.row = row;
      throw;
    }
  }
  return std::move(builder).finish();
}

Diagnostic repeated_key_warning(const Span& span) {
  return warning("repeated-key", span, "an object in the document has a key twice, and its last value stands");
}

}  // namespace treefold
