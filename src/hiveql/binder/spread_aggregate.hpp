#pragma once

#include "hiveql/binder/exchange.hpp"

namespace rowpipe::binder {

/// The aggregate's columns over `rows`. Where its measures allow, each part sums up its own rows before they move.
const Relation* spread_aggregate(Exchanges& exchanges, step::Aggregate aggregate, const Relation* rows);

}  // namespace rowpipe::binder
