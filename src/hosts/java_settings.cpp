#include "hosts/java_settings.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "plan/own_settings.hpp"

namespace rowpipe::hosts {

JavaSettings::JavaSettings(const std::map<std::string, std::string>& settings) {
  const auto value = [&](std::string_view name) {
    const auto found = settings.find(std::string(name));
    return found == settings.end() ? "" : trim(found->second);
  };
  const auto [version_name, memory_name, options_name] = names;
  if (!value(version_name).empty()) hive_version = java::parse_hive_version(value(version_name), version_name);

  if (value(memory_name).empty()) {
    // Past 32 GiB, the JVM's pointers double in size.
    static const std::uint64_t usual = std::min(usable_memory() / 4, std::uint64_t{30} << 30U);
    heap_bytes = usual;
  } else if (const double bytes = plan::parse_size(value(memory_name)); bytes >= 0x1p25) {
    heap_bytes = static_cast<std::uint64_t>(bytes);
  } else {
    throw Error("{} cannot be \"{}\": it must be at least 32M; give a unit, as in 512M or 4G", memory_name,
                printable(value(memory_name)));
  }

  for (const std::string_view word : split(value(options_name), ' ')) {
    if (word.empty()) continue;
    if (!word.starts_with('-')) {
      throw Error("{} cannot hold \"{}\": each option is one word, such as -Dname=value", options_name,
                  printable(word));
    }
    options.emplace_back(word);
  }
}

}  // namespace rowpipe::hosts
