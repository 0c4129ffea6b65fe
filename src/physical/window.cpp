#include "physical/window.h"

#include <list>

#include "physical/scans.h"
#include "physical/sort.h"

namespace treefold {
namespace {

struct WindowStage {
  WindowSpec spec;
  std::size_t passed = 0;
  TypePtr type;

  // `rows` with the values of the calls in place of their inputs.
  [[nodiscard]] Batch with_values(Batch rows, std::vector<Column> values) const {
    rows.records.children.resize(passed);
    std::ranges::move(values, std::back_inserter(rows.records.children));
    rows.records.type = type;
    return rows;
  }
};

Error window_error(const WindowFault& fault, const Batch& rows, const Context& context) {
  return error_in_record("bad-value", fault.bad, fault.span, ordinal_at(rows.ordinals, fault.bad.row), context);
}

class WindowScan final : public RangeScan {
 public:
  WindowScan(const WindowStage& stage, Batch table, const Context& context)
      : RangeScan(table.size()), stage_(&stage), table_(std::move(table)) {
    std::vector<Column> inputs;
    for (Column& input : std::span(table_.records.children).subspan(stage.passed))
      inputs.push_back(std::exchange(input, {.size = table_.size()}));
    try {
      values_ = compute_window(stage.spec, std::move(inputs), table_.size(), {}, context.threads);
    } catch (const WindowFault& fault) {
      throw window_error(fault, table_, context);
    }
  }

 private:
  [[nodiscard]] Batch batch(std::size_t begin, std::size_t end) const override {
    std::vector<Column> values;
    values.reserve(values_.sorted.size());
    for (const Column& sorted : values_.sorted)
      values.push_back(gather(sorted, RowSpan(values_.places).subspan(begin, end - begin)));
    return stage_->with_values(slice(table_, begin, end), std::move(values));
  }

  const WindowStage* stage_;
  Batch table_;
  WindowValues values_;
};

// One sorted partition on disk. It keeps the inputs of the few pages that the calls have looked at last.
class PagedPartition {
 public:
  PagedPartition(const WindowStage& stage, Pages pages, const Context& context)
      : stage_(&stage),
        context_(&context),
        pages_(std::move(pages)),
        bounds_{0, pages_.starts.back()},
        rows_{bounds_, [this](std::size_t input, RowRange range) { return fetch(input, range); }},
        cursor_(stage.spec, rows_) {}

  Batch next(const Batch& page) {
    try {
      return stage_->with_values(page, cursor_.next(static_cast<Offset>(page.size())));
    } catch (const WindowFault& fault) {
      throw window_error(fault, page, *context_);
    }
  }

 private:
  using Page = std::pair<std::size_t, std::vector<Column>>;

  const std::vector<Column>& inputs_of(std::size_t page) {
    constexpr std::size_t kMostPages = 4;
    if (const auto held = std::ranges::find(held_, page, &Page::first); held != held_.end()) {
      held_.splice(held_.begin(), held_, held);
    } else {
      context_->check_cancel();
      if (held_.size() == kMostPages) held_.pop_back();
      std::vector<Column>& fields = held_.emplace_front(page, pages_.load(page).records.children).second;
      fields.erase(fields.begin(), fields.begin() + static_cast<std::ptrdiff_t>(stage_->passed));
    }
    return held_.front().second;
  }

  Column fetch(std::size_t input, RowRange range) {
    std::vector<Column> parts;
    std::size_t page = segment_of(pages_.starts, std::min(range.begin, rows_.size() - 1));
    do {
      const Offset start = pages_.starts[page];
      const Offset end = std::min(range.end, pages_.starts[page + 1]);
      parts.push_back(slice(inputs_of(page++)[input], range.begin - start, end - start));
      range.begin = end;
    } while (range.begin < range.end);
    return concatenate(std::move(parts));
  }

  const WindowStage* stage_;
  const Context* context_;
  Pages pages_;
  std::array<Offset, 2> bounds_;
  SortedRows rows_;
  WindowCursor cursor_;
  std::list<Page> held_;  // the latest first
};

class WindowOperator final : public ShuffleOperator {
 public:
  WindowOperator(const Window& window, std::size_t passed, const TypePtr& input, TypePtr type)
      : stage_{window.spec, passed, std::move(type)}, description_(treefold::describe({{window}})) {
    LogicalSort sort;
    for (const auto& [field, descending, nulls_first] : window.spec.order)
      sort.order.push_back({passed + field, descending, nulls_first});
    if (!sort.order.empty()) order_ = make_sort_operator(std::move(sort), input);
  }

  [[nodiscard]] std::string division() const override {
    return "by partition, and a large one by pages; then merged in the order of the rows";
  }
  [[nodiscard]] std::vector<std::string> describe() const override { return description_; }
  [[nodiscard]] Result result() const override { return Result::each_row_of_key; }
  [[nodiscard]] std::size_t growth() const override { return 2; }

  [[nodiscard]] std::vector<SortKey> keys(const Batch& batch) const override {
    std::vector<SortKey> keys;
    for (const std::size_t input : stage_.spec.partition)
      keys.push_back({batch.records.children[stage_.passed + input]});
    // The engine numbers the rows of a shuffle that has keys, and only so can sorted rows find their way back.
    if (keys.empty() && order_) keys.push_back({missing_column(plain_type(Kind::boolean), batch.size())});
    return keys;
  }

  [[nodiscard]] std::unique_ptr<Scan> start(Start start) const override {
    return std::make_unique<WindowScan>(stage_, std::move(start.inputs.front()), start.context);
  }
  [[nodiscard]] const ShuffleOperator* order_within_key() const override { return order_.get(); }
  [[nodiscard]] std::function<Batch(const Batch&)> start_one_key(const Pages& pages, Context& context) const override {
    return std::bind_front(&PagedPartition::next, std::make_shared<PagedPartition>(stage_, pages, context));
  }

 private:
  WindowStage stage_;
  std::vector<std::string> description_;
  ShufflePtr order_;
};

}  // namespace

ShufflePtr make_window_operator(const Window& window, std::size_t passed, const TypePtr& input, TypePtr type) {
  return std::make_shared<WindowOperator>(window, passed, input, std::move(type));
}

}  // namespace treefold
