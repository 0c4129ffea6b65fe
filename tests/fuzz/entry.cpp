// libFuzzer's way in. It passes over flags with two dashes, so --target=NAME is ours.
#include <cstdint>
#include <span>
#include <string>

#include "fuzz/targets/targets.h"

namespace {

std::string chosen_target;

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  constexpr std::string_view kFlag = "--target=";
  for (const std::string_view argument : std::span(*arguments, *count)) {
    if (argument.starts_with(kFlag)) chosen_target = argument.substr(kFlag.size());
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  treefold::fuzz::try_input(chosen_target, {reinterpret_cast<const char*>(data), size});
  return 0;
}
