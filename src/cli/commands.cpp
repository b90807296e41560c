#include "cli/commands.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/file.hpp"
#include "base/spelling.hpp"
#include "cli/cache_command.hpp"
#include "cli/classpath_command.hpp"
#include "cli/cli11.hpp"
#include "cli/completion.hpp"
#include "cli/help.hpp"
#include "cli/hive_command.hpp"
#include "cli/pack_command.hpp"
#include "cli/run_command.hpp"
#include "cli/streaming/command.hpp"
#include "cli/streaming/hadoop_command.hpp"

namespace rowpipe {
namespace {

int print(std::string_view text) {
  File::duplicate(STDOUT_FILENO, "standard output").write(text);
  return 0;
}

Subcommand completion_command() {
  return {.name = "completion",
          .summary = "Print the script that makes a shell complete rowpipe's commands and flags",
          .synopsis = "bash|zsh|fish",
          .examples = {{"In ~/.bashrc", "source <(rowpipe completion bash)"},
                       {"In ~/.zshrc, after compinit", "source <(rowpipe completion zsh)"},
                       {"For fish", "rowpipe completion fish > ~/.config/fish/completions/rowpipe.fish"}},
          .declare = [](CLI::App& app) -> Subcommand::Action {
            const auto shell = std::make_shared<std::string>();
            app.add_option("shell", *shell, "The shell")->type_name("bash|zsh|fish");
            return [shell] { return print(completion_script(*shell, describe_commands())); };
          }};
}

Subcommand man_command() {
  return {
      .name = "man",
      .summary = "Print the man page",
      .examples = {{"Read it", "rowpipe man | man -l -"},
                   {"Install it", "rowpipe man > ~/.local/share/man/man1/rowpipe.1"}},
      .declare = [](CLI::App&) -> Subcommand::Action { return [] { return print(man_page(describe_commands())); }; }};
}

std::vector<Subcommand> all_commands() {
  return {
      hive_command(),      run_command(),   streaming_command(),  hadoop_command(), pack_command(),
      classpath_command(), cache_command(), completion_command(), man_command(),
  };
}

Subcommand::Action declare(const Subcommand& command, CLI::App& app) {
  app.option_defaults()->group("Options");
  app.set_help_flag("-h,--help", "Show this help");
  return command.declare(app);
}

std::vector<FlagDescription> describe_flags(const CLI::App& app, const Subcommand& command) {
  std::vector<FlagDescription> flags;
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;
    FlagDescription flag{.help = option->get_description(),
                         .group = option->nonpositional() ? option->get_group() : "Arguments"};
    const char* const dashes = flag.group == command.one_dash_group ? "-" : "--";
    for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
    for (const std::string& name : option->get_lnames()) flag.names.push_back(dashes + name);
    // Each validator adds a colon and its own words.
    if (option->get_items_expected_max() > 0) flag.value = split(option->get_type_name(), ':')[0];
    const auto last = std::ranges::find_last(flags, flag.group, &FlagDescription::group).begin();
    const auto fresh = flag.names.empty() ? flags.begin() : flags.end();
    flags.insert(last == flags.end() ? fresh : last + 1, std::move(flag));
  }
  return flags;
}

/// Says what is wrong with an argument that the command has no use for.
[[noreturn]] void refuse(const std::string& argument, const CLI::App& app, const Subcommand& command) {
  std::vector<std::string> known;
  for (const FlagDescription& flag : describe_flags(app, command)) known.append_range(flag.names);
  if (command.name.empty()) {
    for (const Subcommand& other : all_commands()) known.emplace_back(other.name);
    std::erase(known, "");
  }
  const std::string_view name = split(argument, '=')[0];
  // --mapper is fewer edits from --master than from --map.
  const auto stem =
      std::ranges::find_if(known, [&](const std::string& flag) { return flag.size() > 2 && name.starts_with(flag); });
  std::string hint = stem == known.end() ? "" : spelling_hint(name, {stem, 1});
  if (hint.empty()) hint = spelling_hint(name, known);
  if (hint.empty()) {
    hint = command.name.empty() ? "\n  hint: a script is run with -f FILE; rowpipe --help lists every command and flag"
                                : formatted("\n  hint: see {} --help", app.get_name());
  }
  throw Error("{} was not expected{}", printable(argument), hint);
}

}  // namespace

std::vector<CommandDescription> describe_commands() {
  std::vector<CommandDescription> descriptions;
  for (const Subcommand& command : all_commands()) {
    CLI::App app;
    declare(command, app);
    descriptions.emplace_back(command, describe_flags(app, command));
  }
  return descriptions;
}

int run_command_line(std::vector<std::string> arguments) {
  if (!arguments.empty() && arguments[0] == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  const std::vector<Subcommand> commands = all_commands();
  const auto named =
      std::ranges::find(commands, arguments.empty() ? "" : std::string_view(arguments[0]), &Subcommand::name);
  const Subcommand& command = named == commands.end() ? commands[0] : *named;
  if (!command.name.empty()) arguments.erase(arguments.begin());

  CLI::App app("", full_name(command));
  const Subcommand::Action action = declare(command, app);
  if (command.respell != nullptr) command.respell(app, arguments);
  std::ranges::reverse(arguments);
  try {
    app.parse(arguments);
  } catch (const CLI::CallForHelp&) {
    return print(help_text(command.name, describe_commands()));
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    if (!app.remaining().empty()) refuse(app.remaining()[0], app, command);
    throw Error("{}\n  hint: see {} --help", std::string_view(error.what()), app.get_name());
  }
  return action();
}

}  // namespace rowpipe
