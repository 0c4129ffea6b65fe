// Makes an aggregate of a rule whose state is a few plain numbers. A rule has:
//
//   Input, State                             the C++ type of its values, and a state whose default is empty
//   update(state, value), combine(state, later)
//   finalize(state, out, whose)              adds one row to `out`, or throws BadValue
//   blame(column, segment, type)             if `finalize` can throw: throws again, at the row that is at fault
#pragma once

#include <cstring>

#include "expr/aggregate_function.h"
#include "expr/aggregates/binders.h"

namespace treefold::aggregates {

// The Input of a rule that only counts.
struct AnyValue {};

template <class Rule>
class FixedAggregate final : public AggregateFunction {
  using Input = Rule::Input;
  using Own = Rule::State;

 public:
  FixedAggregate(Rule rule, TypePtr type) : rule_(std::move(rule)), type_(std::move(type)) {
    state_type = plain_type(Kind::binary);
    can_fail = kCanFail;
  }

  [[nodiscard]] std::unique_ptr<Accumulator> start() const override { return std::make_unique<States>(); }

  [[nodiscard]] Column finalize(const Column& states, std::string_view whose) const override {
    ColumnBuilder out(type_);
    try {
      while (out.size() < states.size) rule_.finalize(state_at(states, out.size()), out, whose);
    } catch (BadValue& bad) {
      bad.row = out.size();
      throw;
    }
    return std::move(out).finish();
  }

  [[nodiscard]] Column reduce(Args args, Bounds bounds) const override {
    const Column& values = values_of(args);
    return reduce_each(type_, bounds, [&](const Segment& segment, ColumnBuilder& out) {
      Own state;
      segment.each_present(values, [&](std::size_t row) { Rule::update(state, input_at(values, row)); });
      try {
        rule_.finalize(state, out, {});
      } catch (const BadValue&) {
        if constexpr (kCanFail) Rule::blame(values, segment, *type_);
        throw;
      }
    });
  }

 private:
  static constexpr bool kCanFail = requires { &Rule::blame; };

  class States final : public Accumulator {
   public:
    void resize(std::size_t groups) override { states_.resize(groups, Own()); }

    void update(Args args, RowSpan groups) override {
      constexpr std::size_t kPrefetchDistance = 16;
      const Column& values = values_of(args);
      Own* states = states_.data();
      if (states_.size() == 1) {
        Own only = *states;  // so that it stays in registers
        Segment(0, groups.size()).each_present(values, [&](std::size_t row) {
          if (groups[row] != kNoRow) Rule::update(only, input_at(values, row));
        });
        *states = only;
        return;
      }
      Segment(0, groups.size()).each_present(values, [&](std::size_t row) {
        if (row + kPrefetchDistance < groups.size() && groups[row + kPrefetchDistance] != kNoRow) {
          __builtin_prefetch(states + groups[row + kPrefetchDistance], 1);
        }
        if (groups[row] != kNoRow) Rule::update(states[groups[row]], input_at(values, row));
      });
    }

    void combine(const Column& states, RowSpan groups) override {
      for (std::size_t i = 0; i < groups.size(); ++i) Rule::combine(states_[groups[i]], state_at(states, i));
    }

    void merge(RowSpan groups, RowSpan later) override {
      for (std::size_t i = 0; i < groups.size(); ++i) Rule::combine(states_[groups[i]], states_[later[i]]);
    }

    [[nodiscard]] Column states(RowSpan groups) const override {
      ColumnBuilder out(plain_type(Kind::binary));
      out.reserve(groups.size());
      out.text_bytes().reserve((groups.size() * sizeof(Own)) + 1);
      for (const Row group : groups)
        out.push(std::string_view(reinterpret_cast<const char*>(&states_[group]), sizeof(Own)));
      return std::move(out).finish();
    }

    [[nodiscard]] std::size_t bytes() const override { return states_.size() * sizeof(Own); }

   private:
    Vec<Own> states_;
  };

  // COUNT(*) has no argument, and so no row lacks a value.
  static const Column& values_of(Args args) {
    static const Column without_gaps;
    return args.empty() ? without_gaps : args.front();
  }

  static Input input_at(const Column& values, std::size_t row) {
    if constexpr (std::is_same_v<Input, AnyValue>) {
      return {};
    } else {
      return values.at<Input>(row);
    }
  }

  static Own state_at(const Column& states, std::size_t row) {
    Own state;
    std::memcpy(static_cast<void*>(&state), states.text(row).data(), sizeof state);
    return state;
  }

  Rule rule_;
  TypePtr type_;
};

template <class Rule>
AggregateFunctionPtr make_fixed(Rule rule, const TypePtr& type, bool is_associative = true) {
  auto function = std::make_shared<FixedAggregate<Rule>>(std::move(rule), type);
  function->is_associative = is_associative;
  return function;
}

}  // namespace treefold::aggregates
