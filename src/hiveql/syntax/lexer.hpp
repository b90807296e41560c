#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hiveql/syntax/position.hpp"

namespace rowpipe {

struct Token {
  enum class Kind : std::uint8_t { word, quoted_name, string, number, symbol, code, end };
  Kind kind = Kind::end;
  /// A `(` that holds a query, as opposed to an expression or joins.
  bool opens_query = false;
  std::size_t offset = 0;
  std::size_t size = 0;
  /// A word, name or number in lower case; a string between its quotes or code between $$, as written; or a symbol.
  std::string text;

  /// Whether it is this keyword or symbol.
  bool is(std::string_view spelling) const { return (kind == Kind::word || kind == Kind::symbol) && text == spelling; }
};

/// The last token is an `end`. Comments and hints are dropped.
std::vector<Token> tokenize(const std::shared_ptr<const SourceText>& source);

/// The number that exactly the first `count` bytes spell.
std::optional<unsigned> leading_number(std::string_view text, std::size_t count, int base);

/// The message for the `${name}` that `text` starts with.
std::string describe_unset_variable(std::string_view text);

/// The bytes that the text of a string token stands for.
std::string decode_string(std::string_view text);

inline bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
inline bool is_blank(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
inline bool is_quote(char byte) { return byte == '\'' || byte == '"' || byte == '`'; }
inline bool is_word_byte(char byte) {
  return is_digit(byte) || (byte >= 'a' && byte <= 'z') || (byte >= 'A' && byte <= 'Z') || byte == '_';
}

}  // namespace rowpipe
