#include <map>
#include <tuple>

#include "base/machine.hpp"
#include "hosts/host_command.hpp"
#include "hosts/java_settings.hpp"
#include "hosts/java_version.hpp"
#include "java/function_runtime.hpp"
#include "java/jar_survey.hpp"

namespace rowpipe::hosts {
namespace {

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
  if (const auto chosen = JavaSettings(context.settings).hive_version) return *chosen;
  std::vector<std::string> jars = function.files;
  jars.append_range(function.added_jars);
  return java::preferred(java::versions_that_suit(jars, function.symbol));
}

HostCommand java_command(const HostRequest& request) {
  const JavaSettings settings(request.context.settings);
  const std::tuple key(hive_version_for(request.function, request.context), settings.heap_bytes, settings.options);
  static std::map<std::remove_const_t<decltype(key)>, HostCommand> known;
  if (!known.contains(key)) {
    known[key] = {.words = std::apply(java::host_words, key), .variables = locale_variables(), .threaded = true};
  }
  return known.at(key);
}

}  // namespace rowpipe::hosts
