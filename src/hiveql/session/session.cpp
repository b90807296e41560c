#include "hiveql/session/session.hpp"

#include <algorithm>
#include <csignal>
#include <experimental/scope>

#include "base/log.hpp"
#include "base/secrets.hpp"
#include "exec/summary.hpp"
#include "hiveql/session/function_lookup.hpp"
#include "hiveql/session/statements.hpp"
#include "hiveql/syntax/splitter.hpp"
#include "places/path.hpp"
#include "places/settings.hpp"
#include "writes/snapshot.hpp"

namespace rowpipe {
namespace {

/// Rethrows the current exception, naming the statement's file and line if it names no place yet.
[[noreturn]] void rethrow_from(const std::string& origin, std::size_t line) {
  try {
    throw;
  } catch (const ErrorAt&) {
    throw;
  } catch (const OutputClosed&) {
    throw;
  } catch (const std::runtime_error& error) {
    if (origin.empty()) throw;
    throw ErrorAt({}, "{}, line {}: {}", origin, line, std::string_view(error.what()));
  }
}

/// Starts again when another process has changed what the statement relied on.
void execute_in_transaction(session::State& state, const ast::Statement& statement) {
  constexpr int most_tries = 50;
  for (int tries = 1;; ++tries) {
    state.begin_transaction();
    const std::experimental::scope_exit end([&] { state.end_transaction(); });
    try {
      std::visit([&](const auto& parsed) { session::execute(state, parsed); }, statement);
      return;
    } catch (const WriteConflict& conflict) {
      if (tries == most_tries) throw;
      state.note(formatted("rowpipe: {}; starting the statement again", first_line(conflict.what())));
    }
  }
}

}  // namespace

Session::Session(SessionOptions options) : state_(std::make_unique<session::State>(std::move(options))) {}

Session::~Session() = default;

void Session::run_file(const fs::path& path) {
  constexpr std::size_t most_open_files = 64;
  const std::experimental::scope_exit close([this] { --open_files_; });
  if (++open_files_ > most_open_files) {
    quit_ = true;  // With errors ignored, a file that sources itself twice would otherwise never end.
    throw Error("SOURCE nests more than {} files deep", most_open_files);
  }
  const fs::path file =
      places::is_remote(path.native()) ? state_->fetch(path) : fs::absolute(places::resolve(path.native()));
  const File input = File::open(file);
  std::vector<std::string>& sources = state_->options.job.source_files;
  if (fs::is_regular_file(file) && !std::ranges::contains(sources, file.native())) sources.push_back(file);
  run_stream(input, path);
}

void Session::run_initial_file(const fs::path& path) {
  const bool silent = std::exchange(state_->options.job.silent, true);
  run_file(path);
  state_->options.job.silent = silent;
}

void Session::run_stream(const File& input, std::string origin) {
  Splitter splitter(std::move(origin));
  std::string pending;
  std::vector<char> block(std::size_t{64} << 10U);
  while (!quit_) {
    const std::string_view piece(block.data(), input.read(block.data(), block.size()));
    if (piece.empty()) break;
    const std::size_t whole = piece.rfind('\n') + 1;
    if (whole > 0) run_lines(splitter, std::exchange(pending, {}).append(piece.substr(0, whole - 1)));
    pending += piece.substr(whole);
  }
  run_lines(splitter, pending);
  finish(splitter);
}

void Session::run_text(std::string_view text) {
  Splitter splitter("");
  run_lines(splitter, text);
  finish(splitter);
}

void Session::run_lines(Splitter& splitter, std::string_view lines) {
  for (std::string_view piece : split(lines, '\n')) {
    if (piece.ends_with('\r')) piece.remove_suffix(1);
    for (const std::string_view line : split(piece, '\r')) {
      for (SourceText& statement : splitter.add_line(line)) run(std::move(statement));
    }
  }
}

void Session::finish(Splitter& splitter) {
  if (quit_) return;
  if (std::optional<SourceText> last = splitter.finish()) run(std::move(*last));
}

void Session::run(SourceText statement) {
  if (quit_) return;
  if (output_closed_) {  // The reader has had enough, but this statement is left undone.
    quit_ = true;
    status_ = 128 + SIGPIPE;
    return;
  }
  const std::string origin = statement.origin;
  const std::size_t line = statement.first_line;
  status_ = 0;
  try {
    try {
      dispatch(std::move(statement));
    } catch (const std::runtime_error&) {
      rethrow_from(origin, line);
    }
  } catch (const OutputClosed&) {
    output_closed_ = true;
  } catch (const std::runtime_error& error) {
    if (const auto report = state_->settings().find("rowpipe.report"))
      report_outside_jobs(std::string(*report), error.what());
    if (state_->interrupt.stop_requested() || !state_->settings().flag("hive.cli.errors.ignore", false)) throw;
    status_ = 1;
    state_->options.report(error);
  }
}

void Session::dispatch(SourceText statement) {
  session::State& state = *state_;
  state.check_interrupt();
  places::configure(state.settings().all());
  if (state.options.verbose) print_text(without_secrets(statement.text) + "\n");
  const std::size_t code = Splitter::code_offset(statement.text);
  statement.text.replace(0, code, state.variables.substitute(statement.text.substr(0, code)));
  const std::string_view text = trim(statement.text);
  if (text.empty()) return;
  const std::string word = text.starts_with('!') ? "!" : first_word(text);
  const std::string_view rest = trim(text.substr(word.size()));
  if (word == "!" || word == "dfs" || word == "reset" || word == "delete") session::refuse_run_on(text);
  if (state.trial() && (word == "!" || word == "dfs")) {
    log_line(formatted("rowpipe: trial: skipped {}", printable(without_secrets(text))));
  } else if (word == "!") {
    run_program(state, rest);
  } else if (!is_command_word(word)) {
    execute_in_transaction(state, parse_statement(std::move(statement)));
  } else if (word == "set") {
    run_set(state, rest);
  } else if (word == "reset") {
    run_reset(state, rest);
  } else if (word == "source") {
    run_file(session::unquoted(rest));
  } else if (word == "quit" || word == "exit") {
    quit_ = true;
  } else if (word == "dfs") {
    run_dfs(state, rest);
  } else {
    run_resource_command(state, word, rest);
  }
}

void Session::use_database(const std::string& name) { execute(*state_, ast::Use{{.text = to_lower(name)}}); }

void Session::set_interrupt(std::stop_token token) {
  places::set_interrupt(token);
  state_->interrupt = std::move(token);
}

std::string Session::prompt() const {
  const std::string text = state_->settings().find("hive.cli.prompt").value_or("rowpipe");
  return state_->settings().flag("hive.cli.print.current.db", false) ? formatted("{} ({})", text, state_->database)
                                                                     : text;
}

std::vector<std::string> Session::known_names() {
  std::vector<std::string> names = session::all_function_names(*state_);
  const Catalog& catalog = state_->catalog();
  names.append_range(catalog.function_names(state_->database));
  for (const std::string& database : catalog.database_names()) {
    names.push_back(database);
    names.append_range(catalog.table_names(database));
  }
  for (const std::string& table : catalog.table_names(state_->database)) {
    const Schema schema = catalog.find_table(state_->database, table).value_or({}).schema;
    for (const Column& column : schema) names.push_back(column.name);
  }
  return names;
}

}  // namespace rowpipe
