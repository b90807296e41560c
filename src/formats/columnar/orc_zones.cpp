// The ORC library looks for a stripe's time zone as a file of the machine's, and has no hook to change that. It fails
// where tzdata is not installed, and on Java's own names, such as GMT+08:00 and PST. It makes the look-up through the
// dynamic linker, though, so this definition in the program takes the place of its own.

#include <string>

#include "base/installation.hpp"
#include "base/shared_library.hpp"
#include "text/time/time_zone.hpp"

namespace orc {

class Timezone;

// NOLINTNEXTLINE(readability-identifier-naming, misc-use-internal-linkage): the library's name
const Timezone& getTimezoneByName(const std::string& name) {
  using ByFileName = const Timezone&(const std::string& folder, const std::string& name);
  static void* const by_file_name =
      rowpipe::SharedLibrary("liborc.so")
          .symbol("_ZN3orc21getTimezoneByFilenameERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEES7_");
  const std::string folder = rowpipe::libraries_prefix() / "share/zoneinfo";
  // Times count from a midnight on the writer's clocks, so every fixed offset shows the same time.
  const auto zone = rowpipe::TimeZone::find(name);
  return reinterpret_cast<ByFileName*>(by_file_name)(folder, !zone ? name : zone->is_region() ? zone->name() : "GMT");
}

}  // namespace orc
