#pragma once

#include <string>
#include <vector>

#include "base/file.hpp"

/// Python environments that hold their interpreter and work in any folder.
namespace rowpipe::python {

/// What an environment is made of.
struct Recipe {
  std::string version;  ///< Such as 3.13 or >=3.10. Empty for the newest.
  std::vector<std::string> packages;
  std::vector<fs::path> requirement_files;
  fs::path conda_file;  ///< An environment.yml.
  fs::path existing;    ///< A virtualenv or a conda environment, which stands in for all the rest.

  bool has_packages() const { return !packages.empty() || !requirement_files.empty(); }
  /// "Python 3.13 with requirements.txt"
  std::string title() const;
  /// Text that differs when the version, the packages or the requirement files' content does.
  std::string fingerprint() const;
};

}  // namespace rowpipe::python
