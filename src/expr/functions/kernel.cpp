#include "expr/functions/kernel.h"

#include "base/limits.h"
#include "values/gather.h"

namespace treefold {

Column expand(const Call& call, std::size_t arg) {
  const Column values = absent_as_null(call.args[arg]);
  return values.size == call.size ? values : repeat(values, call.size);
}

Buffer null_where_any(std::span<const Column> args, std::size_t size) {
  Vec<State> states;
  for (const Column& arg : args) {
    if (!arg.states || (arg.size == 1 && !arg.is_missing(0))) continue;
    if (arg.size == 1) return Vec<State>(size, State::null);
    states.resize(size, State::present);
    const auto* in = arg.states.as<State>();
    State* out = states.data();
    for (std::size_t row = 0; row < size; ++row) out[row] = in[row] == State::present ? out[row] : State::null;
  }
  return states.empty() ? Buffer() : Buffer(std::move(states));
}

Stack::Stack(std::span<const Column> args)
    : values_(absent_as_null(concatenate({args.begin(), args.end()}))), starts_{0} {
  for (const Column& arg : args) starts_.push_back(starts_.back() + arg.size);
}

void check_text_size(std::size_t count, std::size_t bytes_each) {
  if (count > kMaxRecordBytes / bytes_each) throw BadValue("the text would pass 1 GiB, the limit of one record");
}

}  // namespace treefold
