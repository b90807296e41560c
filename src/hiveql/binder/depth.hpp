#pragma once

#include "hiveql/binder/relation.hpp"
#include "hiveql/syntax/position.hpp"

namespace rowpipe::binder {

/// Planning recurses once for each step, and each step lists the columns of all those beneath it.
inline void check_depth(const Relation& relation, const Position& position) {
  constexpr std::size_t max_steps = 3000;
  if (relation.depth > max_steps) {
    throw ErrorAt(position, "this query has more than {} steps, one on top of another", max_steps);
  }
}

}  // namespace rowpipe::binder
