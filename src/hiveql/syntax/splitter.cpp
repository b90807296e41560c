#include "hiveql/syntax/splitter.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "hiveql/syntax/lexer.hpp"

namespace rowpipe {

std::string first_word(std::string_view statement) {
  return to_lower({statement.begin(), std::ranges::find_if_not(statement, is_word_byte)});
}

bool is_command_word(std::string_view word) {
  static constexpr auto words =
      std::to_array<std::string_view>({"set", "reset", "add", "list", "delete", "source", "dfs", "quit", "exit"});
  return std::ranges::contains(words, word);
}

std::vector<SourceText> Splitter::add_line(std::string_view line) {
  if (++line_number_ == 1 && (line.starts_with("\xFF\xFE") || line.starts_with("\xFE\xFF"))) {
    throw Error("{} is in UTF-16\n  hint: save it as UTF-8", origin_.empty() ? "the script" : origin_);
  }
  // Files that were joined with cat have a mark at the start of each.
  if (quote_ == '\0' && line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  std::vector<SourceText> complete;
  if (is_quote(quote_) && line.starts_with("--")) return complete;  // Hive drops such a line even from a string.
  for (std::size_t at = 0; at < line.size();) {
    const bool plain = quote_ == '\0' && !comment_line_;
    if (plain && starts_comment(line, at)) break;
    if (plain && line[at] == ';') {
      if (auto statement = finish()) complete.push_back(std::move(*statement));
      ++at;
      continue;
    }
    if (plain && !in_statement() && !is_blank(line[at]) && !line.substr(at).starts_with("/*")) {
      begin_statement(line, at);
    }
    const std::size_t length = consume(line, at);
    const std::string_view piece = line.substr(at, length);
    if (in_statement()) statement_.text += piece == "\\;" ? ";" : piece;
    at += length;
  }
  if (in_statement()) statement_.text += '\n';
  return complete;
}

std::optional<SourceText> Splitter::finish() {
  const auto refuse = [&](std::size_t line, std::string_view what) {
    throw Error("{}{}line {}: a {} is never closed", origin_, origin_.empty() ? "" : ", ", line, what);
  };
  if (comment_line_) refuse(*comment_line_, "comment");
  if (quote_ != '\0' && mode_ != Mode::sql) refuse(statement_.first_line, "quote");  // Else the lexer shows where.
  if (std::exchange(mode_, Mode::between) == Mode::between) return std::nullopt;
  statement_.text.resize(trim(statement_.text).size());
  return std::move(statement_);
}

std::size_t Splitter::code_offset(std::string_view statement) {
  if (first_word(statement) != "create") return statement.size();
  Splitter scanner("");
  scanner.mode_ = Mode::sql;
  std::size_t at = 0;
  while (at < statement.size() && scanner.quote_ != '$') at += scanner.consume(statement, at);
  return at;
}

bool Splitter::starts_comment(std::string_view line, std::size_t at) const {
  const std::string_view rest = line.substr(at);
  const bool dashes = rest.starts_with("--");
  if (mode_ == Mode::sql || (!dashes && rest[0] != '#')) return dashes;
  if (mode_ == Mode::between || std::ranges::all_of(line.substr(0, at), is_blank)) return true;
  if (mode_ != Mode::command || !dashes || !is_blank(line[at - 1])) return false;
  return rest.size() == 2 || is_blank(rest[2]) || (!rest.contains(';') && first_word(statement_.text) == "set");
}

void Splitter::begin_statement(std::string_view line, std::size_t at) {
  statement_ = {.origin = origin_, .first_line = line_number_, .first_column = at + 1};
  if (line[at] == '!') {
    mode_ = Mode::shell;
  } else {
    mode_ = is_command_word(first_word(line.substr(at))) ? Mode::command : Mode::sql;
  }
}

std::size_t Splitter::consume(std::string_view line, std::size_t at) {
  const std::string_view pair = line.substr(at, 2);
  if (comment_line_) {
    if (pair != "*/") return 1;
    comment_line_.reset();
    return 2;
  }
  if (pair == "$$" && mode_ == Mode::sql && !is_quote(quote_)) {
    quote_ = quote_ == '$' ? '\0' : '$';
    return 2;
  }
  if (quote_ == '$') return 1;
  const char byte = line[at];
  if (byte == '\\' && quote_ != '`') return pair.size();
  if (quote_ != '\0') {
    if (byte == quote_) quote_ = '\0';
  } else if (is_quote(byte)) {
    // In `SET job.name=Ann's job;` the apostrophe must not swallow the statements that follow.
    const std::string_view rest = mode_ == Mode::sql ? "" : line.substr(at + 1);
    const std::size_t partner = rest.find(byte);
    const bool in_word = at > 0 && is_word_byte(line[at - 1]);
    const bool ends_first =
        partner == std::string_view::npos ? rest.contains(';') : in_word && rest.find("; ") < partner;
    if (!ends_first) quote_ = byte;
  } else if (pair == "/*" && mode_ <= Mode::sql) {
    comment_line_ = line_number_;
    return 2;
  }
  return 1;
}

}  // namespace rowpipe
