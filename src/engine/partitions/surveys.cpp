#include "engine/partitions/surveys.h"

#include "engine/spill/ranges.h"

namespace treefold::partitions {
namespace {

constexpr std::size_t kMostSampledKeys = 512;
// The start of a key divides the rows as well as a whole one.
constexpr std::size_t kMostSampledKeyBytes = 256;

// A key, and the rows that it stands for.
using WeighedKeys = std::vector<std::pair<std::string, double>>;

std::vector<std::string> first_keys_of(WeighedKeys keys, double rows, std::size_t ranges) {
  std::ranges::sort(keys);
  std::vector<std::string> firsts;
  double passed = 0;
  for (const auto& [key, weight] : keys) {
    passed += weight;
    while (firsts.size() < ranges && static_cast<double>(firsts.size()) * rows < passed * static_cast<double>(ranges)) {
      firsts.push_back(key);
    }
  }
  return firsts;
}

}  // namespace

void KeySampler::add(const Batch& batch, std::vector<std::string>& keys) {
  unsampled_ += batch.size();
  while (keys.size() + (unsampled_ / stride_) > kMostSampledKeys) {
    for (std::size_t i = 1; i < keys.size() / 2; ++i) keys[i] = std::move(keys[2 * i]);
    keys.resize(keys.size() / 2);
    stride_ *= 2;
  }
  if (unsampled_ < stride_) return;
  for (const std::string& key : sample_keys(*op_, batch, unsampled_ / stride_)) {
    keys.push_back(key.substr(0, kMostSampledKeyBytes));
  }
  unsampled_ %= stride_;
}

Totals add_up(const std::map<std::size_t, Survey>& surveys, std::size_t ranges) {
  Totals totals;
  Numbering::Counts values;
  std::map<std::size_t, WeighedKeys> samples;
  for (const auto& [place, survey] : surveys) {
    totals.rows_before[place] = std::exchange(totals.rows, totals.rows + survey.rows);
    values.resize(std::max(values.size(), survey.values.size()));
    totals.values_before[place] = values;
    std::ranges::transform(survey.values, values, values.begin(), std::plus<>());
    for (const auto& [stage, keys] : survey.keys) {
      for (const std::string& key : keys) {
        samples[stage].emplace_back(key, static_cast<double>(survey.rows) / static_cast<double>(keys.size()));
      }
    }
  }
  for (auto& [stage, keys] : samples) {
    totals.first_keys[stage] = first_keys_of(std::move(keys), static_cast<double>(totals.rows), ranges);
  }
  return totals;
}

}  // namespace treefold::partitions
