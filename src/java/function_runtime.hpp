#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "java/hive_version.hpp"

/// What a JVM needs to host users' functions: Hive's and Hadoop's jars, and our host compiled against them.
namespace rowpipe::java {

/// Names a folder that holds some runtime_files() under their base names. Where it is set, nothing is fetched or
/// compiled, and a JRE is enough.
inline constexpr const char* shipped_files_variable = "ROWPIPE_JAVA_FILES";

/// Of these, what HIVE_HOME or the shipped files have. After that comes 2.3, which Spark runs functions on too and
/// which most jars were built for, and then 4.
HiveVersion preferred(HiveVersions versions);

/// What functions are compiled against. They are HIVE_HOME's if that has this version, and are otherwise fetched.
std::vector<fs::path> hive_jars(HiveVersion version);

/// The local files that another machine needs to run this version's host. Those of equal base names are equal.
std::vector<fs::path> runtime_files(HiveVersion version);

/// The command that starts a host. The first use of each version and JVM takes some seconds.
std::vector<std::string> host_words(HiveVersion version, std::uint64_t heap_bytes,
                                    std::span<const std::string> options);

}  // namespace rowpipe::java
