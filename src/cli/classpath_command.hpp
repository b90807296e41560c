#pragma once

#include "cli/subcommand.hpp"

namespace rowpipe {

/// `rowpipe classpath`
Subcommand classpath_command();

}  // namespace rowpipe
