#include "dfs/dfs.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "dfs/call.hpp"
#include "places/settings.hpp"

namespace rowpipe::dfs {
namespace {

struct Command {
  std::string_view names;
  std::string_view flags;
  std::size_t least_operands;
  std::string_view operands;
  void (*run)(Call&);
};

constexpr auto commands = std::to_array<Command>({
    {"ls lsr", "C d h R r S t", 0, "[PATH...]", list},
    {"du dus", "h s", 0, "[PATH...]", show_usage},
    {"cat", "", 1, "PATH...", show_bytes},
    {"text", "", 1, "PATH...", show_text},
    {"test", "d e f s z", 1, "PATH", test},
    {"getmerge", "nl skip-empty-file", 2, "PATH... FILE", merge},
    {"mkdir", "p", 1, "PATH...", make_folders},
    {"touchz", "", 1, "PATH...", touch},
    {"rm rmr", "f r R skipTrash", 1, "PATH...", remove},
    {"rmdir", "-ignore-fail-on-non-empty", 1, "PATH...", remove_folders},
    {"put copyFromLocal moveFromLocal get copyToLocal", "d f", 1, "SOURCE... [TARGET]", copy},
    {"cp", "d f", 2, "SOURCE... TARGET", copy},
    {"mv", "", 2, "SOURCE... TARGET", move},
    {"chmod", "R", 2, "OCTAL PATH...", set_permissions},
});

bool lists(std::string_view words, std::string_view word) {
  return !word.empty() && std::ranges::contains(split(words, ' '), word);
}

const Command& find_command(std::string_view word) {
  std::string known;
  for (const Command& command : commands) {
    if (word.starts_with('-') && lists(command.names, word.substr(1))) return command;
    for (const std::string_view name : split(command.names, ' ')) known.append(" -").append(name);
  }
  throw Error("{}\n  hint: rowpipe has{}",
              word.empty() ? "dfs needs a command" : formatted("dfs {} is not supported", printable(word)), known);
}

[[noreturn]] void refuse(const Command& command, const Call& call, std::string_view cause) {
  std::string flags;
  for (const std::string_view flag : split(command.flags, ' ')) {
    if (!flag.empty()) flags += formatted("[-{}] ", flag);
  }
  throw Error("dfs -{0} {1}\n  hint: dfs -{0} {2}{3}", call.command, cause, flags, command.operands);
}

/// Sends to the default file system each path that the command does not take as local.
void qualify_paths(Call& call) {
  std::span<std::string> paths = call.operands;
  if (lists("put copyFromLocal moveFromLocal", call.command)) {
    paths = paths.last(1);
  } else if (lists("get copyToLocal getmerge", call.command)) {
    paths = paths.first(paths.size() - 1);
  } else if (call.command == "chmod") {
    paths = paths.subspan(1);
  }
  for (std::string& path : paths) path = places::qualified(path);
}

}  // namespace

bool run(std::span<const std::string> words, const plan::Job& job) {
  const Command& command = find_command(words.empty() ? "" : std::string_view(words[0]));
  Call call{.command = words[0].substr(1), .job = job};
  for (words = words.subspan(1); !words.empty() && words[0].size() > 1 && words[0].starts_with('-');) {
    const std::string flag = words[0].substr(1);
    words = words.subspan(1);
    if (flag == "-") break;
    if (!lists(command.flags, flag)) refuse(command, call, formatted("does not take -{}", flag));
    call.flags.insert(flag);
  }
  call.operands.assign_range(words);
  if (std::ranges::any_of(words, [](const std::string& word) { return word.starts_with("--"); })) {
    refuse(command, call, "takes no path that begins with --; a comment needs a blank after those");
  }
  if (call.operands.size() < command.least_operands) refuse(command, call, "needs more arguments");
  if (call.operands.size() < (command.run == copy ? 2U : 1U)) call.operands.emplace_back(".");
  qualify_paths(call);
  if (call.command == "lsr" || call.command == "rmr") call.flags.emplace("R");
  if (call.command == "dus") call.flags.emplace("s");
  command.run(call);
  return call.succeeded;
}

}  // namespace rowpipe::dfs
