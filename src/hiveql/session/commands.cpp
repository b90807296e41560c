#include <algorithm>
#include <array>
#include <csignal>

#include "base/secrets.hpp"
#include "base/spawn.hpp"
#include "dfs/dfs.hpp"
#include "hiveql/session/jobs.hpp"
#include "hiveql/session/statements.hpp"
#include "hiveql/syntax/lexer.hpp"
#include "hiveql/syntax/splitter.hpp"

namespace rowpipe::session {
namespace {

/// Splits at blanks. With `quoting`, a word may also be any text in quotes.
std::vector<std::string> words_of(std::string_view text, bool quoting = false) {
  std::vector<std::string> words;
  for (text = trim(text); !text.empty();) {
    const std::size_t close = quoting && is_quote(text[0]) ? text.find(text[0], 1) : std::string_view::npos;
    const bool quoted = close != std::string_view::npos;
    const std::string_view word =
        quoted ? text.substr(0, close + 1) : std::string_view(text.begin(), std::ranges::find_if(text, is_blank));
    words.emplace_back(quoted ? unquoted(word) : word);
    text = trim(text.substr(word.size()));
  }
  return words;
}

bool begins_statement(std::string_view line) {
  static constexpr auto words = std::to_array<std::string_view>(
      {"alter", "create", "describe", "drop", "insert", "load", "msck", "select", "show", "truncate", "use", "with"});
  line = trim(line);
  const std::string word = first_word(line);
  return (is_command_word(word) || std::ranges::contains(words, word)) && line.size() > word.size() &&
         is_blank(line[word.size()]);
}

/// Whether a later line of a command's text looks like the next statement.
bool runs_on(std::string_view text) {
  take_line(text);
  return std::ranges::any_of(split(text, '\n'), begins_statement);
}

/// SET and LIST print no header in the hive command.
void print_lines(const State& state, std::string heading, std::vector<std::string> lines) {
  for (std::string& line : lines) line = without_secrets(line);
  if (state.options.format != OutputFormat::hive) {
    state.print_column(std::move(heading), std::move(lines));
  } else if (!lines.empty()) {
    print_text(join(lines, "\n") + "\n");
  }
}

}  // namespace

std::string_view unquoted(std::string_view text) {
  return text.size() >= 2 && is_quote(text[0]) && text.back() == text[0] ? text.substr(1, text.size() - 2) : text;
}

void refuse_run_on(std::string_view command) {
  if (runs_on(command))
    throw Error("`{}` runs on into what looks like a statement; is a ; missing?", printable(first_line(command)));
}

void run_set(State& state, std::string_view text) {
  if (const std::size_t equals = text.find('='); equals != std::string_view::npos) {
    const std::string name(trim(text.substr(0, equals)));
    const std::string_view value = trim(text.substr(equals + 1));
    const bool is_hives = name.starts_with("hive.") || name.starts_with("mapred");
    if (is_hives ? text.contains('\n') : runs_on(value) && !begins_statement(value) && !value.starts_with('(')) {
      warn(formatted("the value of {} runs on to the next line; is a ; missing?", name));
    }
    state.variables.set(name, std::string(value));
  } else if (text.empty() || text == "-v") {
    print_lines(state, "set", state.variables.listing());
  } else if (const std::optional<std::string> value = state.variables.find(text)) {
    print_lines(state, "set", {formatted("{}={}", text, *value)});
  } else if (const std::optional<std::string> variable = state.variables.find(formatted("hivevar:{}", text))) {
    print_lines(state, "set", {formatted("{}={}", text, *variable)});
  } else if (text.contains(':')) {
    throw Error("{} is undefined", text);
  } else {
    print_lines(state, "set", {formatted("{} is undefined", text)});
  }
}

void run_reset(State& state, std::string_view text) {
  if (text.empty()) state.variables.reset_all();
  for (const std::string& name : words_of(text)) state.variables.reset(name);
}

void run_resource_command(State& state, std::string_view verb, std::string_view text) {
  std::vector<std::string> names = words_of(text, true);
  std::string kind = names.empty() ? "" : to_lower(names[0]);
  if (verb == "delete" && kind == "from") throw Error("DELETE FROM is not supported");
  if (kind.ends_with('s')) kind.pop_back();
  if (kind != "file" && kind != "archive" && kind != "jar") {
    throw Error("expected FILE, ARCHIVE or JAR after {}", to_upper(verb));
  }
  names.erase(names.begin());
  if (verb == "list") {
    print_lines(state, "resource", state.resources.list(kind, names));
  } else if (verb == "delete") {
    state.resources.remove(kind, names);
  } else {
    if (names.empty()) throw Error("expected a path after ADD {}", to_upper(kind));
    for (const std::string& name : names) {
      state.resources.add(kind, name);
      state.function_files.erase(name);
    }
    for (std::string& name : names) name = without_secrets(name);
    state.note(formatted("Added resources: [{}]", join(names, ", ")));
  }
}

void run_dfs(State& state, std::string_view text) {
  if (text.contains("${")) throw Error("{}", describe_unset_variable(text.substr(text.find("${"))));
  if (!dfs::run(words_of(text, true), make_job(state))) throw Error("dfs {} is false", text);
}

void run_program(const State& state, std::string_view text) {
  if (text.empty()) throw Error("expected a command after !");
  const siginfo_t end =
      await_program(spawn({.words = words_of(text), .variables = {descendant_mark()}}), state.interrupt);
  state.check_interrupt();
  if (end.si_code != CLD_EXITED && end.si_status == SIGPIPE) throw OutputClosed();
  if (end.si_code == CLD_EXITED && end.si_status == 0) return;
  throw Error("!{} {} {}{}", printable(text), end.si_code == CLD_EXITED ? "exited with status" : "was killed by signal",
              end.si_status,
              text.find_first_of("|<>&*$'\"") == std::string_view::npos
                  ? ""
                  : "\n  hint: as in Hive, ! runs no shell; put the line in a file and use !sh FILE");
}

}  // namespace rowpipe::session
