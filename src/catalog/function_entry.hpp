#pragma once

#include <string>
#include <vector>

#include "plan/user_function.hpp"

namespace rowpipe {

struct FunctionResource {
  /// "jar", "file" or "archive", from USING; or "code", from the property `file`.
  std::string kind;
  std::string path;  ///< Absolute or a URL, with any `#alias`.
};

/// What CREATE FUNCTION records.
struct FunctionEntry {
  plan::UserFunction function;  ///< Without files, jars and resources, which each session finds for itself.
  std::vector<FunctionResource> resources;
};

/// As messages call a function of this database, which is empty for a global or temporary one.
inline std::string full_function_name(const std::string& database, const std::string& name) {
  return database.empty() ? name : database + "." + name;
}

}  // namespace rowpipe
