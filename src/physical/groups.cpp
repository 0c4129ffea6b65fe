#include "physical/groups.h"

#include "base/strings.h"
#include "ops/group.h"
#include "physical/scans.h"
#include "plan/stage.h"

namespace treefold {
namespace {

class GroupsScan final : public RangeScan {
 public:
  GroupsScan(const GroupsOf& groups, TypePtr type, Batch input, std::size_t threads)
      : type_(std::move(type)), table_(std::move(input)) {
    std::vector<Column> keys;
    for (const std::size_t key : groups.keys) keys.push_back(table_.records.children[key]);
    const Grouping grouping = group_rows(keys, table_.size(), {}, threads);
    const std::size_t count = groups.even_of_no_rows ? 1 : grouping.first_rows.size();
    segments_ = segment_rows(grouping.group_of, count, threads);
    set_rows(count);
  }

 private:
  [[nodiscard]] Batch batch(std::size_t begin, std::size_t end) const override {
    const Offset first = segments_.offsets[begin];
    const RowSpan rows(segments_.rows.data() + first, segments_.offsets[end] - first);
    Vec<Offset> offsets(end - begin + 1);
    Rows first_rows(end - begin);
    for (std::size_t i = 0; i < offsets.size(); ++i) offsets[i] = segments_.offsets[begin + i] - first;
    for (std::size_t i = 0; i < first_rows.size(); ++i) first_rows[i] = rows.empty() ? kNoRow : rows[offsets[i]];
    const Column records =
        list_column(type_->fields[kGroupRows].type, std::move(offsets), gather(table_.records, rows));
    const Column ordinals{.type = type_->fields[kGroupOrdinals].type,
                          .size = records.size,
                          .offsets = records.offsets,
                          .children = {gather(table_.ordinals, rows)}};
    return {struct_column(type_, records.size, {records, ordinals}), gather(table_.ordinals, first_rows)};
  }

  TypePtr type_;
  Batch table_;
  Segments segments_;
};

class GroupsOperator final : public ShuffleOperator {
 public:
  GroupsOperator(GroupsOf groups, TypePtr type) : groups_(std::move(groups)), type_(std::move(type)) {}

  [[nodiscard]] std::string division() const override {
    return groups_.keys.empty() ? "not at all" : "by key, then merged in the order of first rows";
  }
  [[nodiscard]] std::vector<std::string> describe() const override {
    std::vector<std::string> names;
    for (const std::size_t key : groups_.keys) names.push_back(groups_.type->fields[key].name);
    return {names.empty() ? "make one group" : "group by " + join(names, ", ")};
  }

  [[nodiscard]] Result result() const override { return Result::one_from_all_rows_of_key; }
  [[nodiscard]] std::vector<SortKey> keys(const Batch& batch) const override {
    std::vector<SortKey> keys;
    for (const std::size_t key : groups_.keys) keys.push_back({batch.records.children[key]});
    return keys;
  }
  [[nodiscard]] std::unique_ptr<Scan> start(Start start) const override {
    return std::make_unique<GroupsScan>(groups_, type_, std::move(start.inputs.front()), start.context.threads);
  }

 private:
  GroupsOf groups_;
  TypePtr type_;
};

}  // namespace

TypePtr groups_type(const TypePtr& rows) {
  return struct_type({{"rows", array_type(rows)}, {"ordinals", array_type(plain_type(Kind::integer))}});
}

ShufflePtr make_groups_operator(GroupsOf groups) {
  const TypePtr type = groups_type(groups.type);
  return std::make_shared<GroupsOperator>(std::move(groups), type);
}

LogicalNode make_groups_node(std::string output, const GroupsOf& groups) {
  return {std::move(output), groups_type(groups.type), {groups.input}, LogicalExtension{make_groups_operator(groups)}};
}

}  // namespace treefold
