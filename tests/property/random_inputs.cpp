// Values come from small sets, so that keys repeat, match and go missing.
#include "property/random.h"

namespace property {
namespace {

class InputMaker {
 public:
  explicit InputMaker(Random& random) : random_(random) {}

  Input table(const std::string& name) {
    const std::size_t size = random_.chance(10) ? 0 : 1 + random_.below(random_.chance(5) ? 40 : 7);
    const bool is_csv = size == 0 || random_.chance(60);
    Input input{name + (is_csv ? ".csv" : ".ndjson")};
    for (std::size_t i = 0; i < size; ++i) input.records.push_back(record(!is_csv && i > 0));
    return input;
  }

  // The first document has every field, so that all of them exist and their order is known.
  Input documents(const std::string& name) {
    Input input{name + ".ndjson"};
    for (std::size_t i = 0, size = 1 + random_.below(5); i < size; ++i) {
      Value& document = input.records.emplace_back(record(i > 0));
      document.add("items", list(i == 0, [&](bool is_first) { return item(is_first); }));
    }
    return input;
  }

 private:
  Value gap(bool may_be_absent) { return may_be_absent && random_.chance(50) ? kAbsent : kNull; }

  Value record(bool may_be_absent) {
    const auto or_gap = [&](const Value& value) { return random_.chance(gaps_) ? gap(may_be_absent) : value; };
    Value result = object();
    result.add("id", number(static_cast<double>(++records_ * 7 % 101)));
    result.add("k", or_gap(number(random_.chance(5) ? 100003 : static_cast<double>(random_.below(4)))));
    result.add("s", or_gap(random_text(random_)));
    const double whole = static_cast<double>(random_.below(7)) - 2;
    result.add("v", or_gap(number(whole + (has_halves_ && random_.chance(25) ? 0.5 : 0))));
    return result;
  }

  Value item(bool is_first) {
    Value result = record(!is_first);
    result.add("parts", list(is_first, [&](bool is_first_part) { return record(!is_first_part); }));
    result.add("tags", list(is_first, [&](bool) { return random_text(random_); }));
    return result;
  }

  template <class Make>
  Value list(bool is_first, const Make& make) {
    if (!is_first && random_.chance(15)) return gap(true);
    Value result = array();
    if (is_first) result.items.push_back(make(true));
    for (std::size_t left = random_.below(4); left > 0; --left) {
      result.items.push_back(random_.chance(5) ? kNull : make(false));
    }
    return result;
  }

  Random& random_;
  std::size_t gaps_ = random_.pick<std::size_t>({0, 15, 15, 50});  // in percent
  bool has_halves_ = random_.chance(40);
  std::size_t records_ = 0;
};

}  // namespace

Value random_text(Random& random) {
  return text(random.word({"a", "a", "b", "b", "B", "", "é", "a rather long text, too"}));
}

std::map<std::string, Input> random_inputs(Random& random) {
  std::map<std::string, Input> inputs;
  for (const char* name : {"A", "B", "C"}) inputs[name] = InputMaker(random).table(name);
  inputs["D"] = InputMaker(random).documents("D");
  return inputs;
}

}  // namespace property
