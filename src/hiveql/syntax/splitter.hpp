#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hiveql/syntax/position.hpp"

namespace rowpipe {

/// Cuts a script into statements, a line at a time, at each `;` outside quotes and comments.
/// `--` comments are dropped and `\;` becomes `;`. Code between `$$` and `$$` stays as it is.
class Splitter {
public:
  explicit Splitter(std::string origin) : origin_(std::move(origin)) {}

  /// Takes a line without its end, and returns the statements that it completes.
  std::vector<SourceText> add_line(std::string_view line);
  /// The last statement, if it had no `;`.
  std::optional<SourceText> finish();
  /// Whether a statement or a comment is open.
  bool is_midway() const { return in_statement() || comment_line_; }

  /// Where the code of a whole statement begins, or else its size.
  static std::size_t code_offset(std::string_view statement);

private:
  enum class Mode : std::uint8_t {
    between,
    sql,
    command,  ///< SET, ADD and the like, where `--x` and `/*` are text.
    shell,    ///< `!`, where ` -- ` is text too.
  };

  bool in_statement() const { return mode_ != Mode::between; }
  bool starts_comment(std::string_view line, std::size_t at) const;
  void begin_statement(std::string_view line, std::size_t at);
  /// Handles what stands at `at`, which neither ends a statement nor starts a line comment. Returns its length.
  std::size_t consume(std::string_view line, std::size_t at);

  std::string origin_;
  std::size_t line_number_ = 0;
  SourceText statement_;
  Mode mode_ = Mode::between;
  char quote_ = '\0';  ///< `$` within code.
  /// The line on which an open /* began.
  std::optional<std::size_t> comment_line_;
};

/// The first word of a statement, in lower case.
std::string first_word(std::string_view statement);

/// Whether a statement that starts with this word is a command of the session, whose arguments are not HiveQL.
bool is_command_word(std::string_view word);

}  // namespace rowpipe
