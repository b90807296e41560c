#include "cli/classpath_command.hpp"

#include <unistd.h>

#include "cli/cli11.hpp"
#include "java/function_runtime.hpp"
#include "java/toolchain.hpp"

namespace rowpipe {
namespace {

int run(const std::string& asked) {
  const java::HiveVersion version =
      asked.empty() ? java::preferred(java::HiveVersions().set()) : java::parse_hive_version(asked, "--hive");
  File::duplicate(STDOUT_FILENO, "standard output").write(java::class_path_of(java::hive_jars(version)) + "\n");
  return 0;
}

}  // namespace

Subcommand classpath_command() {
  return {.name = "classpath",
          .summary = "Print the class path to compile a Java function against",
          .synopsis = "[--hive VERSION]",
          .notes = "The jars are those in HIVE_HOME, if that has the version. Otherwise Maven fetches them, once.",
          .examples = {{"Compile a function", "javac -cp \"$(rowpipe classpath)\" -d classes Shout.java"}},
          .declare = [](CLI::App& app) -> Subcommand::Action {
            const auto version = std::make_shared<std::string>();
            app.add_option("--hive", *version, "Hive's version (default: that in HIVE_HOME, or 2.3)")
                ->type_name("2.3|3.1|4");
            return [version] { return run(*version); };
          }};
}

}  // namespace rowpipe
