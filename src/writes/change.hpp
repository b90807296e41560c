#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "plan/plan.hpp"

namespace rowpipe {

/// One thing that a transaction does to files when it commits.
struct Change {
  enum class Kind : std::uint8_t {
    file,     ///< `target` becomes the file `source`.
    replace,  ///< The folder `target` comes to hold just the files in `source`.
    append,   ///< The folder `target` gains the files in `source`, named by appended_names().
    remove,   ///< `target` goes, if it exists. A local one is moved to `source`.
    move,     ///< `source` is renamed to `target`, which must be free.
  };
  Kind kind = Kind::file;
  std::string source;  ///< Local and hidden, unless it is moved. In a folder, a link to a URL stands for that file.
  std::string target;  ///< Resolved. Missing parents are made.
  plan::WriteFolder::Naming naming = plan::WriteFolder::Naming::hive;
  bool durable = false;  ///< It must be on the disk when the commit returns.
};

std::string part_name(plan::WriteFolder::Naming naming, std::size_t part);

/// Names for the files `fresh` in a folder that holds `taken`. Parts are numbered after the old ones, so that a table
/// reads in the order in which it was written. Other names get Hive's `_copy_N` if they are taken.
std::vector<std::string> appended_names(plan::WriteFolder::Naming naming, const std::vector<std::string>& taken,
                                        std::vector<std::string> fresh);

/// What lies in a local folder, sorted.
std::vector<std::string> entry_names(const fs::path& folder);

}  // namespace rowpipe
