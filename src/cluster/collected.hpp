#pragma once

#include "cluster/cutter.hpp"
#include "cluster/driver.hpp"

namespace rowpipe::cluster {

/// A stage whose sink was a Collect.
struct Collected {
  Outcome outcome;
  std::size_t slots = 1;
};

/// For a Collect. To fetch a chunk, Spark reads its whole partition; but each partition costs every task a little.
std::size_t slots_for(std::size_t tasks);

/// The lines of the stages, as one part that fetches them while it is read. It has no layout yet.
Stream fetch_lines(std::vector<Collected> stages, Driver& driver, const Cancellation& cancellation,
                   const Driver::Listener& listener);

}  // namespace rowpipe::cluster
