#include "hiveql/syntax/lexer.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

#include "codec/utf8.hpp"

namespace rowpipe {
namespace {

class Lexer {
public:
  explicit Lexer(const std::shared_ptr<const SourceText>& source) : source_(source), text_(source->text) {}

  std::vector<Token> run() && {
    while (skip_blanks_and_comments()) {
      const char byte = text_[at_];
      if (byte == '`') {
        read_quoted_name();
      } else if (is_quote(byte)) {
        read_string();
      } else if (text_.substr(at_).starts_with("$$")) {
        read_code();
      } else if (const std::size_t number = number_end(); number > at_) {
        add(Token::Kind::number, number, to_lower(text_.substr(at_, number - at_)));
      } else if (const std::size_t word = skip(at_, is_word_byte); word > at_) {
        add(Token::Kind::word, word, to_lower(text_.substr(at_, word - at_)));
      } else {
        read_symbol();
      }
    }
    add(Token::Kind::end, at_, "");
    return std::move(tokens_);
  }

private:
  char byte_at(std::size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
  Position here() const { return {source_, at_}; }

  std::size_t skip(std::size_t offset, bool (*accepts)(char)) const {
    while (accepts(byte_at(offset))) ++offset;
    return offset;
  }

  void add(Token::Kind kind, std::size_t end, std::string text) {
    tokens_.push_back({.kind = kind, .offset = at_, .size = end - at_, .text = std::move(text)});
    at_ = end;
  }

  /// Returns whether any text is left.
  bool skip_blanks_and_comments() {
    while (true) {
      at_ = skip(at_, is_blank);
      const std::string_view rest = text_.substr(at_);
      if (rest.starts_with("--")) {
        at_ += std::min(rest.find('\n'), rest.size());
      } else if (rest.starts_with("/*")) {
        const std::size_t close = rest.find("*/", 2);
        if (close == std::string_view::npos) throw ErrorAt(here(), "this comment is never closed");
        at_ += close + 2;
      } else {
        return !rest.empty();
      }
    }
  }

  /// Whether the last token touches this place and could have a field.
  bool follows_operand() const {
    if (tokens_.empty()) return false;
    const Token& last = tokens_.back();
    return last.offset + last.size == at_ && (last.kind <= Token::Kind::quoted_name || last.is(")") || last.is("]"));
  }

  /// Where the number that starts here ends, or `at_`. Names may start with digits: 7d is a number, 7days a name.
  std::size_t number_end() const {
    if (!tokens_.empty() && tokens_.back().is(".")) return at_;
    std::size_t end = skip(at_, is_digit);
    if (end == at_ && (text_[at_] != '.' || !is_digit(byte_at(at_ + 1)) || follows_operand())) return at_;
    if (byte_at(end) == '.') end = skip(end + 1, is_digit);
    if (byte_at(end) == 'e' || byte_at(end) == 'E') {
      const std::size_t digits = end + (byte_at(end + 1) == '+' || byte_at(end + 1) == '-' ? 2 : 1);
      if (is_digit(byte_at(digits))) end = skip(digits, is_digit);
    }
    static constexpr auto suffixes = std::to_array<std::string_view>({"", "y", "s", "l", "f", "d", "bd"});
    const std::size_t word_end = skip(end, is_word_byte);
    if (std::ranges::contains(suffixes, to_lower(text_.substr(end, word_end - end)))) return word_end;
    return skip(at_, is_word_byte) > end ? at_ : end;
  }

  void read_string() {
    std::size_t end = at_ + 1;
    while (end < text_.size() && text_[end] != text_[at_]) end += text_[end] == '\\' ? 2 : 1;
    if (end >= text_.size()) throw ErrorAt(here(), "this string is never closed");
    add(Token::Kind::string, end + 1, std::string(text_.substr(at_ + 1, end - at_ - 1)));
  }

  void read_code() {
    const std::size_t close = text_.find("$$", at_ + 2);
    if (close == std::string_view::npos) throw ErrorAt(here(), "this $$ is never closed");
    add(Token::Kind::code, close + 2, std::string(text_.substr(at_ + 2, close - at_ - 2)));
  }

  void read_quoted_name() {
    std::string name;
    std::size_t end = at_ + 1;
    for (; byte_at(end) != '`' || byte_at(end + 1) == '`'; end += text_[end] == '`' ? 2 : 1) {
      if (end >= text_.size()) throw ErrorAt(here(), "this backtick is never closed");
      name += text_[end];
    }
    if (name.empty()) throw ErrorAt(here(), "a name cannot be empty");
    add(Token::Kind::quoted_name, end + 1, to_lower(name));
  }

  void read_symbol() {
    static constexpr auto symbols =
        std::to_array<std::string_view>({"<=>", "<=", ">=", "<>", "!=", "==", "||", "(", ")", "[", "]", ",", ".", ":",
                                         "+",   "-",  "*",  "/",  "%",  "&",  "|",  "^", "~", "!", "=", "<", ">"});
    const std::string_view rest = text_.substr(at_);
    const auto* symbol = std::ranges::find_if(symbols, [&](std::string_view one) { return rest.starts_with(one); });
    if (symbol == symbols.end()) refuse(rest);
    add(Token::Kind::symbol, at_ + symbol->size(), std::string(*symbol));
  }

  [[noreturn]] void refuse(std::string_view rest) const {
    if (rest.starts_with("${")) throw ErrorAt(here(), "{}", describe_unset_variable(rest));
    if (rest.starts_with("\xC2\xA0")) throw ErrorAt(here(), "unexpected no-break space\n  hint: type a plain space");
    if (static_cast<unsigned char>(rest[0]) >= 0x80U) {
      throw ErrorAt(here(),
                    "unexpected character {}\n  hint: punctuation must be ASCII, and other names need backticks",
                    utf8_prefix(rest, 1));
    }
    throw ErrorAt(here(), "unexpected character {}", printable(rest.substr(0, 1)));
  }

  std::shared_ptr<const SourceText> source_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::vector<Token> tokens_;
};

/// Sets `opens_query` in one pass, so that the parser never backtracks. `((SELECT 1) + 1)` is an expression and
/// `((SELECT 1) UNION (SELECT 2))` a query: what follows the inner parentheses decides.
void mark_queries(std::vector<Token>& tokens) {
  static constexpr auto continuations = std::to_array<std::string_view>(
      {")", "union", "intersect", "except", "minus", "order", "sort", "cluster", "distribute", "limit"});
  std::vector<std::size_t> open;
  for (std::size_t index = 0; index + 1 < tokens.size(); ++index) {
    Token& token = tokens[index];
    const Token& next = tokens[index + 1];
    if (token.is("(")) {
      open.push_back(index);
      token.opens_query =
          next.is("select") || next.is("from") || next.is("with") || (next.is("values") && tokens[index + 2].is("("));
    } else if (open.empty()) {
      continue;
    } else if (token.is("using") && next.kind == Token::Kind::string) {
      const Token& first = tokens[open.back() + 1];
      tokens[open.back()].opens_query |= first.is("map") || first.is("reduce");
    } else if (token.is(")")) {
      const std::size_t start = open.back();
      open.pop_back();
      if (tokens[start].opens_query && !open.empty() && open.back() + 1 == start) {
        tokens[open.back()].opens_query = std::ranges::any_of(continuations, [&](auto word) { return next.is(word); });
      }
    }
  }
}

std::optional<unsigned> leading_unicode_escape(std::string_view text) {
  return text.starts_with("\\u") ? leading_number(text.substr(2), 4, 16) : std::nullopt;
}

/// Decodes the escape that `text` starts with, and returns its length.
std::size_t decode_escape(Buffer& out, std::string_view text) {
  constexpr std::size_t unicode_length = 6;
  if (const auto high = leading_unicode_escape(text)) {
    const unsigned low = leading_unicode_escape(text.substr(unicode_length)).value_or(0);
    const bool pair = (*high & 0xFC00U) == 0xD800 && (low & 0xFC00U) == 0xDC00;
    const unsigned alone = (*high & 0xF800U) == 0xD800 ? '?' : *high;  // As Java encodes half a pair.
    append_character(out, pair ? 0x10000 + ((*high & 0x3FFU) << 10U) + (low & 0x3FFU) : alone);
    return pair ? 2 * unicode_length : unicode_length;
  }
  if (const auto octal = leading_number(text.substr(1), 3, 8); octal && *octal < 0x80) {
    out.append(static_cast<char>(*octal));
    return 4;
  }
  using namespace std::string_view_literals;
  const std::size_t control = "0bnrtZ"sv.find(text[1]);
  if (text[1] == '%' || text[1] == '_') out.append('\\');  // Kept for LIKE.
  out.append(control == std::string_view::npos ? text[1] : "\0\b\n\r\t\x1A"sv[control]);
  return 2;
}

}  // namespace

std::vector<Token> tokenize(const std::shared_ptr<const SourceText>& source) {
  std::vector<Token> tokens = Lexer(source).run();
  mark_queries(tokens);
  return tokens;
}

std::optional<unsigned> leading_number(std::string_view text, std::size_t count, int base) {
  unsigned value = 0;
  if (text.size() < count) return std::nullopt;
  const char* end = text.begin() + count;
  return std::from_chars(text.begin(), end, value, base).ptr == end ? std::optional(value) : std::nullopt;
}

std::string describe_unset_variable(std::string_view text) {
  return formatted(
      "the variable {}}} is not set\n  hint: ${{x}} is set by --hivevar x=... or SET hivevar:x=..., and "
      "${{hiveconf:x}} by --hiveconf x=... or SET x=...",
      printable(text.substr(0, text.find('}'))));
}

std::string decode_string(std::string_view text) {
  Buffer decoded(text.size());
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] == '\\') {
      at += decode_escape(decoded, text.substr(at));
    } else {
      decoded.append(text[at++]);
    }
  }
  return std::string(decoded.view());
}

}  // namespace rowpipe
