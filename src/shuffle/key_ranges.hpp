#pragma once

#include <vector>

#include "shuffle/merger.hpp"

namespace rowpipe {

std::vector<const Run::Sample*> samples_of(const Runs& runs);

/// At most `parts` ranges of about equal weight that cover all keys and divide no group.
std::vector<KeyRange> balanced_ranges(std::vector<const Run::Sample*> samples, std::size_t parts);

/// A range for each part of a hashed shuffle.
std::vector<KeyRange> hashed_ranges(std::size_t parts);

}  // namespace rowpipe
