// Makes a function of the language from a C++ function of one row. The types of its parameters say how the
// arguments are checked, converted and read, and its result is null where any argument is.
//
//   std::string_view, Binary   text; text or binary
//   std::int64_t, double       a whole number; any number
//   bool                       a boolean, or a number that is false for 0
//   Moment                     a date, time or timestamp
//   Cell                       any value, as it is
//   std::optional<T>           a T that may be left out
//   any other class            made from text by its constructor: once, if the text is a constant
//
// It returns a bool, std::int64_t, double or text, or an optional of one. Or it takes `Bytes&` first, and
// appends its text to that.
#pragma once

#include <optional>
#include <tuple>
#include <unordered_map>

#include "expr/call_site.h"
#include "expr/functions/kernel.h"
#include "values/calendar.h"

namespace treefold {

struct Binary {
  std::string_view bytes;
};

struct Cell {
  const Column& column;
  std::size_t row;
};

namespace detail {

template <class T>
class Parameter {
 public:
  Parameter(CallSite& call, std::size_t arg) : arg_(arg) {
    call.need_text(arg);
    try {
      if (const Column* text = call.constant(arg)) prepare(text->text(0));
    } catch (const BadValue& bad) {
      throw constant_error(bad, call.args[arg]->span);
    }
  }

  const T& read(const Call& call, std::size_t row) {
    const Column& texts = call.args[arg_];
    if (!prepared_ || texts.text(row_in(texts, row)) != text_) prepare(texts.text(row_in(texts, row)));
    return *prepared_;
  }

 private:
  void prepare(std::string_view text) {
    constexpr std::size_t kMostKnown = 1024;
    std::string own(text);
    const auto known = known_.find(own);
    prepared_ = known != known_.end() ? known->second : std::make_shared<const T>(text);
    // The first is not kept, so that a constant leaves nothing to copy for each batch.
    if (known == known_.end() && !text_.empty() && known_.size() < kMostKnown) known_.emplace(own, prepared_);
    text_ = std::move(own);
  }

  std::size_t arg_;
  std::string text_;
  std::shared_ptr<const T> prepared_;
  // Under a join, the same patterns come round again for each row.
  std::unordered_map<std::string, std::shared_ptr<const T>> known_;
};

template <class T, class... Choices>
concept OneOf = (std::is_same_v<T, Choices> || ...);

template <OneOf<std::string_view, Binary, std::int64_t, double, bool, Moment, Cell> T>
class Parameter<T> {
 public:
  Parameter(CallSite& call, std::size_t arg) : arg_(arg) {
    if constexpr (std::is_same_v<T, std::string_view>) call.need_text(arg);
    if constexpr (std::is_same_v<T, Binary>) call.need_bytes(arg);
    if constexpr (std::is_same_v<T, std::int64_t>) call.need_integer(arg);
    if constexpr (std::is_same_v<T, double>) call.need_double(arg);
    if constexpr (std::is_same_v<T, bool>) call.need_flag(arg);
    if constexpr (std::is_same_v<T, Moment>) call.need_moment(arg, Kind::timestamptz);
  }

  [[nodiscard]] T read(const Call& call, std::size_t row) const {
    const Column& column = call.args[arg_];
    row = row_in(column, row);
    if constexpr (std::is_same_v<T, Cell>) {
      return {column, row};
    } else if constexpr (std::is_same_v<T, Binary>) {
      return {column.text(row)};
    } else if constexpr (std::is_same_v<T, Moment>) {
      return moment_of(column.at<std::int64_t>(row), *column.type);
    } else {
      return column.at<T>(row);
    }
  }

 private:
  std::size_t arg_;
};

template <class T>
class Parameter<std::optional<T>> {
 public:
  Parameter(CallSite& call, std::size_t arg) {
    if (arg < call.args.size()) given_.emplace(call, arg);
  }

  std::optional<T> read(const Call& call, std::size_t row) {
    return given_ ? std::optional<T>(given_->read(call, row)) : std::nullopt;
  }

 private:
  std::optional<Parameter<T>> given_;
};

template <class T>
inline constexpr Kind kKindOf = std::is_same_v<T, bool>           ? Kind::boolean
                                : std::is_same_v<T, std::int64_t> ? Kind::integer
                                : std::is_same_v<T, double>       ? Kind::real
                                                                  : Kind::string;
template <class T>
inline constexpr Kind kKindOf<std::optional<T>> = kKindOf<T>;

template <class T>
void push_result(ColumnBuilder& out, const T& result) {
  if constexpr (!requires { result.has_value(); }) {
    out.push<std::conditional_t<std::is_arithmetic_v<T>, T, std::string_view>>(result);
  } else if (result) {
    push_result(out, *result);
  } else {
    out.push_missing();
  }
}

template <class... Params, class Push>
ExprPtr bind_parameters(CallSite& call, const TypePtr& type, const Push& push) {
  const auto bound = [&]<std::size_t... Args>(std::index_sequence<Args...>) {
    return std::tuple<Parameter<std::decay_t<Params>>...>{Parameter<std::decay_t<Params>>(call, Args)...};
  }(std::index_sequence_for<Params...>());
  return call.finish(type, [bound, type, push](const Call& in) {
    auto parameters = bound;  // each thread remembers its own patterns
    return build_rows(type, in, [&](ColumnBuilder& out, std::size_t row) {
      std::apply([&](auto&... parameter) { push(out, parameter.read(in, row)...); }, parameters);
    });
  });
}

template <class Compute, class Result, class... Params>
ExprPtr bind_rows(CallSite& call, const TypePtr& type, const Compute& compute, std::function<Result(Params...)>*) {
  return bind_parameters<Params...>(
      call, type ? type : plain_type(kKindOf<Result>),
      [compute](ColumnBuilder& out, Params... args) { push_result(out, compute(args...)); });
}

template <class Compute, class... Params>
ExprPtr bind_rows(CallSite& call, const TypePtr& type, const Compute& compute,
                  std::function<void(Bytes&, Params...)>*) {
  return bind_parameters<Params...>(call, type ? type : plain_type(Kind::string),
                                    [compute](ColumnBuilder& out, Params... args) {
                                      compute(out.text_bytes(), args...);
                                      out.end_text();
                                    });
}

}  // namespace detail

// `type` is the result's, where the C++ type does not tell it.
template <class Compute>
ExprPtr bind_rows(CallSite& call, const Compute& compute, const TypePtr& type = nullptr) {
  return detail::bind_rows(call, type, compute, static_cast<decltype(std::function(compute))*>(nullptr));
}

// The `bind` of a table entry.
template <auto Compute>
ExprPtr by_row(CallSite& call) {
  return detail::bind_rows(
      call, nullptr, [](auto&&... args) { return Compute(args...); },
      static_cast<decltype(std::function(Compute))*>(nullptr));
}

}  // namespace treefold
