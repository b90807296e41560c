#pragma once

#include "message.hpp"

namespace rowpipe::native {

/// What a user's library exports for one function. The library stays loaded.
struct EntryPoints {
  using Entry = int (*)(rowpipe_call*);
  Entry call = nullptr;
  Entry open = nullptr;   ///< Optional.
  Entry close = nullptr;  ///< Optional.
};

/// Throws a Failure.
EntryPoints load_function(const rowpipe_column& definition);

}  // namespace rowpipe::native
