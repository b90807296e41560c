#include "script/diagnosis.hpp"

#include <algorithm>
#include <csignal>

#include "base/error.hpp"

namespace rowpipe {
namespace {

bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return text.contains(phrase); });
}

/// A word of the command that names a file which the user has and the task has not.
std::string forgotten_file(const Command& command, const fs::path& folder) {
  std::error_code error;
  for (const std::string& word : split_command(command.text)) {
    if (fs::exists(word, error) && !fs::exists(folder / word, error)) return word;
  }
  return "";
}

}  // namespace

std::string diagnose(const Command& command, const fs::path& folder, ExitStatus status, std::string_view said) {
  if (status.signal == SIGKILL || status.code == 128 + SIGKILL) {
    return "the system may have killed it for want of memory; try fewer --jobs or a smaller --memory";
  }
  if (mentions(said, {"MemoryError", "Cannot allocate memory", "bad_alloc", "ut of memory"})) {
    return "it ran out of memory; try fewer --jobs, or have it keep fewer rows at once";
  }
  if (command.in_shell && status.code == 128 + SIGPIPE) {
    return "a command stopped reading, which broke the pipe of the one before it; if that is meant, write that one as "
           "`{ COMMAND || test $? = 141; }`";
  }
  if (const fs::path file = forgotten_file(command, folder); !file.empty()) {
    return formatted("scripts run in a folder of their own; use ADD FILE {0} (or --file {0}) and call it {1}",
                     file.native(), file.filename().native());
  }
  if (command.lacks_interpreter_line) {
    return "the file has no #! line, so /bin/sh ran it; begin it with one, such as #!/usr/bin/env python3";
  }
  const bool shell_syntax = std::ranges::any_of(split_command(command.text), [](std::string_view word) {
    return !word.contains(' ') && (mentions(word, {"|", ">", "<", "&&", ";"}) || word.starts_with('$'));
  });
  if (shell_syntax && !command.in_shell) {
    return R"(no shell reads the command, so |, > and $ are plain arguments; write it as 'sh -c "..."')";
  }
  if (mentions(said, {"Missing parentheses in call to", "multiple exception types must be", "name 'xrange' is not",
                      "name 'unicode' is not", "name 'raw_input' is not", "name 'basestring' is not",
                      "name 'long' is not", "name 'reload' is not", "attribute 'iteritems'", "attribute 'has_key'",
                      "'setdefaultencoding'", "'str' object has no attribute 'decode'", "named 'urllib2'",
                      "named 'cPickle'", "named 'urlparse'", "Did you mean \"print(<message>"})) {
    return formatted("this looks like a script for Python 2; {}", python2_advice);
  }
  if (mentions(said, {R"(\\N')", R"(\\N\n')", R"("\N")", R"("\\N")", R"('\N')", R"(: \N)"})) {
    return R"(NULL reaches a script as \N; test for it before parsing a field, or replace it with COALESCE)";
  }
  if (mentions(said, {"values to unpack", "list index out of range"})) {
    return "a row may have other fields than the script expects; see them with --show-input 5, or find the row with "
           "--find-bad-row";
  }
  if (mentions(said, {"\r", R"(\r')"}) || (command.has_crlf && command.words[0].ends_with("sh"))) {
    return "the script may have CRLF line ends, which a shell does not accept; save it with LF";
  }
  if (constexpr int cannot_run = 126; status.code == cannot_run && said.contains("Permission denied")) {
    return "a file that a shell runs needs its run bit; use chmod +x, or name its interpreter";
  }
  if (said.contains("No module named")) {
    return "ship the module with ADD FILE or ADD ARCHIVE (--file, --archive), or install it for that Python";
  }
  if (mentions(said, {"No such file or directory", "FileNotFoundError"})) {
    return "scripts run in a folder of their own, which holds only what ADD FILE or --file has put there";
  }
  if (status.code == 1 && said.empty() && command.text.contains("grep")) {
    return "grep exits with 1 when no line matches; in a shell, write `grep ... || test $? = 1`";
  }
  return "";
}

}  // namespace rowpipe
