#pragma once

#include "plan/fragment.hpp"
#include "stream/context.hpp"
#include "stream/stream.hpp"

namespace rowpipe::hosts {

/// `input` has exactly its node's columns, in TextFormat::lossless(). The result has the same parts, and `schema`.
Stream run_table_function(const plan::TableFunction& step, const Schema& schema, Stream input, JobContext& context);

}  // namespace rowpipe::hosts
