#include "base/installation.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <exception>

#include "base/module.hpp"
#include "base/strings.hpp"

namespace rowpipe {
namespace {

void add_files(std::vector<InstalledFile>& files, const fs::path& source, const fs::path& place) {
  if (!fs::is_directory(source)) {
    files.push_back({.source = source, .place = place});
  } else if (source.filename() != "__pycache__") {
    for (const fs::path& entry : fs::directory_iterator(source)) add_files(files, entry, place / entry.filename());
  }
}

}  // namespace

fs::path libraries_prefix() {
  Dl_info standard_library{};
  ::dladdr(reinterpret_cast<void*>(&std::terminate), &standard_library);
  return fs::path(standard_library.dli_fname).lexically_normal().parent_path().parent_path();
}

std::vector<InstalledFile> installation_files() {
  const fs::path own = program_folder();
  const fs::path libraries = libraries_prefix();
  // The build writes this list, in scripts/installer/contents.py.
  const std::string places = read_file(own / "src/modules/contents.txt");
  std::vector<InstalledFile> files;
  for (const fs::path place : split(trim(places), '\n')) {
    add_files(files, (fs::exists(own / place) ? own : libraries) / place, place);
  }
  std::ranges::sort(files, {}, &InstalledFile::place);
  return files;
}

}  // namespace rowpipe
