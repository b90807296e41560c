#include "java/hive_version.hpp"

#include <utility>

#include "base/error.hpp"

namespace rowpipe::java {

HiveVersions set_of(std::initializer_list<HiveVersion> versions) {
  HiveVersions set;
  for (const HiveVersion version : versions) set.set(std::to_underlying(version));
  return set;
}

void narrow(HiveVersions& versions, HiveVersions wanted) {
  if ((versions & wanted).any()) versions &= wanted;
}

std::string_view name_of(HiveVersion version) {
  constexpr std::array names{"2.3", "3.1", "4"};
  return names.at(std::to_underlying(version));
}

HiveVersion parse_hive_version(std::string_view text, std::string_view spelled) {
  for (const HiveVersion version : all_hive_versions) {
    if (trim(text) == name_of(version)) return version;
  }
  throw Error("{} cannot be \"{}\": it must be 2.3, 3.1 or 4", spelled, printable(text));
}

}  // namespace rowpipe::java
