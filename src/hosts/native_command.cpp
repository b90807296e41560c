#include <sys/stat.h>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/module.hpp"
#include "hosts/host_command.hpp"

namespace rowpipe::hosts {

HostCommand native_command(const HostRequest& request) {
  const std::string& library = request.function.files.front();
  struct stat status{};
  if (::stat(library.c_str(), &status) != 0) throw_errno("read", library);
  // The host ignores these two words. They give each library, and each new build of it, hosts of its own.
  return {.words = {program_folder() / "src/modules/native-host", library, std::to_string(stamp_of(status))}};
}

}  // namespace rowpipe::hosts
