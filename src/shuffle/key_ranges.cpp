#include "shuffle/key_ranges.hpp"

#include <algorithm>

#include "shuffle/key_encoder.hpp"

namespace rowpipe {
namespace {

void begin_range(std::vector<KeyRange>& ranges, const std::string& low) {
  ranges.back().high = low;
  ranges.push_back({.low = low});
}

}  // namespace

std::vector<const Run::Sample*> samples_of(const Runs& runs) {
  std::vector<const Run::Sample*> samples;
  for (const auto& run : runs) {
    for (const Run::Sample& sample : run->samples()) samples.push_back(&sample);
  }
  return samples;
}

std::vector<KeyRange> balanced_ranges(std::vector<const Run::Sample*> samples, std::size_t parts) {
  std::vector<KeyRange> ranges(1);
  if (parts == 1) return ranges;
  std::uint64_t left = 0;
  for (const Run::Sample* sample : samples) left += sample->weight;
  std::ranges::sort(samples, {}, &Run::Sample::group);
  std::uint64_t filled = 0;
  for (auto next = samples.begin(); next != samples.end() && ranges.size() < parts;) {
    const std::string& group = (*next)->group;
    std::uint64_t weight = 0;
    for (; next != samples.end() && (*next)->group == group; ++next) weight += (*next)->weight;
    // A heavy group goes to whichever side leaves this range nearer to its share.
    if (filled > 0 && filled + (weight / 2) >= left / (parts - ranges.size() + 1)) {
      begin_range(ranges, group);
      left -= std::exchange(filled, 0);
    }
    filled += weight;
  }
  return ranges;
}

std::vector<KeyRange> hashed_ranges(std::size_t parts) {
  std::vector<KeyRange> ranges(1);
  for (Buffer prefix; ranges.size() < parts; prefix.clear()) {
    append_part_prefix(prefix, ranges.size());
    begin_range(ranges, std::string(prefix.view()));
  }
  return ranges;
}

}  // namespace rowpipe
