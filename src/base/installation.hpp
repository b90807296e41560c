#pragma once

#include <vector>

#include "base/file.hpp"

namespace rowpipe {

struct InstalledFile {
  fs::path source;  ///< A regular file, or a link to one. Some must keep their run bit.
  fs::path place;   ///< Relative to the program's folder. The program's own is "rowpipe".
};

/// All that the running program consists of, be it a checkout's build or an installed one, in order of place. Copies
/// at their places make a folder that runs anywhere, as it is.
std::vector<InstalledFile> installation_files();

/// Holds lib/, and the data that comes with the libraries: share/zoneinfo and ssl/cacert.pem. It is .deps for a build,
/// and otherwise the program's folder.
fs::path libraries_prefix();

}  // namespace rowpipe
