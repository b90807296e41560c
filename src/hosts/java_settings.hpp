#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "java/hive_version.hpp"

namespace rowpipe::hosts {

/// The session's settings that choose a Java host. An empty value stands for the default.
struct JavaSettings {
  static constexpr std::array<std::string_view, 3> names{"rowpipe.hive.version", "rowpipe.java.memory",
                                                         "rowpipe.java.options"};

  /// Throws an Error that says what a value should be.
  explicit JavaSettings(const std::map<std::string, std::string>& settings);

  std::optional<java::HiveVersion> hive_version;
  std::uint64_t heap_bytes = 0;
  std::vector<std::string> options;
};

}  // namespace rowpipe::hosts
