#include <algorithm>
#include <map>
#include <tuple>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "hosts/host_command.hpp"
#include "hosts/java_version.hpp"
#include "java/function_runtime.hpp"
#include "java/jar_survey.hpp"
#include "plan/own_settings.hpp"

namespace rowpipe::hosts {
namespace {

std::string_view setting(const plan::QueryContext& context, const std::string& name) {
  const auto found = context.settings.find(name);
  return found == context.settings.end() ? "" : trim(found->second);
}

std::uint64_t heap_bytes(const plan::QueryContext& context) {
  const std::string_view text = setting(context, "rowpipe.java.memory");
  // Past 32 GiB, the JVM's pointers double in size.
  if (text.empty()) return std::min(usable_memory() / 4, std::uint64_t{30} << 30U);
  const double bytes = plan::parse_size(text);
  if (bytes < 0x1p25) {
    throw Error("rowpipe.java.memory cannot be \"{}\": it must be at least 32M; give a unit, as in 512M or 4G",
                printable(text));
  }
  return static_cast<std::uint64_t>(bytes);
}

/// A JVM spells files' names by its locale, and in the C locale it cannot open one that is not ASCII.
std::vector<std::string> locale_variables() {
  for (const char* const name : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    const std::string_view locale = environment_variable(name);
    if (locale == "C" || locale == "POSIX") break;
    if (!locale.empty()) return {};
  }
  return {"LC_ALL=C.UTF-8"};
}

}  // namespace

java::HiveVersion hive_version_for(const plan::UserFunction& function, const plan::QueryContext& context) {
  const std::string name = "rowpipe.hive.version";
  if (!setting(context, name).empty()) return java::parse_hive_version(setting(context, name), name);
  std::vector<std::string> jars = function.files;
  jars.append_range(function.added_jars);
  return java::preferred(java::versions_that_suit(jars, function.symbol));
}

HostCommand java_command(const HostRequest& request) {
  std::vector<std::string> options;
  for (const std::string_view word : split(setting(request.context, "rowpipe.java.options"), ' ')) {
    if (!word.empty()) options.emplace_back(word);
  }
  const std::tuple key(hive_version_for(request.function, request.context), heap_bytes(request.context), options);
  static std::map<std::remove_const_t<decltype(key)>, HostCommand> known;
  if (!known.contains(key)) {
    known[key] = {.words = std::apply(java::host_words, key), .variables = locale_variables(), .threaded = true};
  }
  return known.at(key);
}

}  // namespace rowpipe::hosts
