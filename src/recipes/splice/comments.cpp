// Hands the comments of the written items to the edited ones. This is plain for an item that has only moved. The work
// is in the levels that an edit adds or takes away, as between `- price` and `- cost: {value: price}`.
#include <algorithm>
#include <unordered_set>

#include "recipes/splice/match.h"

namespace treefold::splicing {
namespace {

class CommentOwners {
 public:
  explicit CommentOwners(MatchedNode& root) { note_what_lives(root); }

  void hand_out(MatchedNode& node) {
    if (node.written != nullptr && node.written->is_alias) return;
    for (MatchedItem& item : node.items) {
      if (item.home != nullptr && item.home->parent == node.layout) item.position = item.home;
      if (item.key && item.key->origin != nullptr) inherit(item, *item.key->origin, node.layout, true);
      if (const WrittenNode* first = first_origin(item.value)) {
        inherit(item, *first, node.layout, first == item.value.origin);
      }
      find_trails(item);
      const WrittenNode* replaced = item.home != nullptr ? item.home->value : nullptr;
      if (item.value.origin == nullptr && replaced != nullptr && replaced->is_collection() && !lives(replaced)) {
        item.value.layout = replaced;
      }
    }
    for (MatchedItem& item : node.items) hand_out(item.value);
  }

 private:
  [[nodiscard]] bool lives(const WrittenNode* node) const { return living_.contains(node); }

  void note_what_lives(MatchedNode& node) {
    if (node.origin != nullptr) living_.insert(node.origin);
    for (MatchedItem& item : node.items) {
      if (item.home != nullptr) claim(item, *item.home);
      if (item.home != nullptr && item.home->parent == node.layout) positions_.insert(item.home);
      if (item.key) note_what_lives(*item.key);
      note_what_lives(item.value);
    }
  }

  static const WrittenNode* first_origin(const MatchedNode& node) {
    if (node.origin != nullptr) return node.origin;
    for (const MatchedItem& item : node.items) {
      if (item.key && item.key->origin != nullptr) return item.key->origin;
      if (const WrittenNode* inner = first_origin(item.value)) return inner;
    }
    return nullptr;
  }

  bool claim(MatchedItem& item, const WrittenItem& written) {
    if (!claimed_.insert(&written).second) return false;
    item.comments.push_back(&written);
    return true;
  }

  // `piece` is the item's own key or value, or else lies in new collections below it.
  void inherit(MatchedItem& item, const WrittenNode& piece, const WrittenNode* layout, bool is_own) {
    if (piece.home == nullptr) return;
    // The items around the piece, outwards through the collections that are gone.
    std::vector<const WrittenItem*> around{piece.home};
    const bool is_key = piece.home == item.home && piece.home->key == &piece;
    const auto has_arrived = [&] { return around.back()->parent == layout || (!is_key && around.back() == item.home); };
    while (!has_arrived() && !lives(around.back()->parent) && around.back()->parent->home != nullptr) {
      around.push_back(around.back()->parent->home);
    }
    const WrittenItem* outermost = around.back();
    if (outermost->parent == layout && item.position == nullptr && positions_.insert(outermost).second) {
      item.position = outermost;
    }
    if (outermost == item.position || outermost == item.home) {
      if (!is_own) around = {outermost};
    } else if (is_own) {
      // It came from elsewhere. A list item that held nothing else was the same thing to the reader.
      const bool was_alone = around.size() > 1 && around[1]->key == nullptr && piece.home->parent->items.size() == 1;
      around.resize(was_alone ? 2 : 1);
    } else {
      return;
    }
    std::ranges::reverse(around);
    for (const WrittenItem* written : around) {
      if (claim(item, *written) && item.home == nullptr) item.home = written;
    }
  }

  // The comment after a value follows that value. Any other trail goes with the item's other comments.
  void find_trails(MatchedItem& item) const {
    const auto follows_value = [&](const WrittenItem* written) {
      return lives(written->value) && !written->value->is_block_collection() &&
             written->value->form != Yaml::Form::nothing;
    };
    for (const WrittenNode* piece : {item.value.origin, item.key ? item.key->origin : nullptr}) {
      if (piece != nullptr && piece->home != nullptr && piece->home->value == piece && follows_value(piece->home)) {
        item.trails.push_back(piece->home);
      }
    }
    for (const WrittenItem* written : item.comments) {
      if (!follows_value(written)) item.trails.push_back(written);
    }
  }

  std::unordered_set<const WrittenNode*> living_;
  std::unordered_set<const WrittenItem*> claimed_;
  std::unordered_set<const WrittenItem*> positions_;
};

}  // namespace

void hand_out_comments(MatchedNode& root) { CommentOwners(root).hand_out(root); }

}  // namespace treefold::splicing
