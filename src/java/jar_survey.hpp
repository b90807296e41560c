#pragma once

#include <span>
#include <string>
#include <string_view>

#include "java/hive_version.hpp"

namespace rowpipe::java {

/// The versions of Hive that suit what these jars' classes refer to; at least one. Where jars disagree, the one that
/// holds the class `symbol` wins, and then the earlier. Each jar is read once for each state of it.
HiveVersions versions_that_suit(std::span<const std::string> jars, std::string_view symbol);

}  // namespace rowpipe::java
