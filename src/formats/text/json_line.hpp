#pragma once

#include <simdjson.h>

#include "base/buffer.hpp"
#include "base/error.hpp"
#include "codec/digits.hpp"
#include "formats/text/byte_set.hpp"

/// What reading JSON lines and finding their columns share.
namespace rowpipe::json_line {

namespace json = simdjson::ondemand;

/// The line is not JSON, as opposed to not fitting the table.
class Malformed : public Error {
public:
  Malformed(std::string_view cause, std::string_view hint)
      : Error("it is not valid JSON: {}\n  hint: {}", cause, hint) {}
};

inline constexpr std::string_view one_per_line = "each line holds one whole object; jq -c rewrites a file so";

[[noreturn]] inline void refuse(simdjson::error_code code) {
  if (code == simdjson::UTF8_ERROR)
    throw Malformed("it is not UTF-8", "the property serialization.encoding names another");
  if (code == simdjson::UNESCAPED_CHARS)
    throw Malformed("a string holds a control character", R"(a tab is written \t)");
  if (code == simdjson::MEMALLOC) throw std::bad_alloc();
  throw Malformed("a quote, comma, colon or bracket is missing or out of place", one_per_line);
}

inline void check(simdjson::error_code code) {
  if (code != simdjson::SUCCESS) [[unlikely]] {
    refuse(code);
  }
}

/// A named result is not copied, since each copy of an iterator stalls the processor.
template <class Content>
Content& checked(simdjson::simdjson_result<Content>& result) {
  check(result.error());
  return result.value_unsafe();
}
template <class Content>
Content checked(simdjson::simdjson_result<Content>&& result) {
  check(result.error());
  return std::move(result).value_unsafe();
}

enum class Form : std::uint8_t { null, boolean, number, string, array, object };

struct Token {
  Form form;
  std::string_view text;  ///< A string's has its quotes. Of an array or an object, just the bracket.
};

inline Form form_of_word(std::string_view word) {
  if (word == "null") return Form::null;
  if (word == "true" || word == "false") return Form::boolean;
  if (word == "NaN" || word == "Infinity" || word == "-Infinity") return Form::number;
  throw Malformed(formatted("'{}' is no value", printable(word)), "a string needs double quotes");
}

/// simdjson looks into a value only when asked to convert it.
[[gnu::always_inline]] inline Token token_of(json::value& value) {
  const std::string_view text = trim_controls(value.raw_json_token());
  const char first = text.empty() ? ',' : text[0];
  if (first == '"') return {Form::string, text};
  if (first == '{' || first == '[') return {first == '{' ? Form::object : Form::array, text};
  const auto in_number = [](char byte) {
    return is_digit(byte) || byte == '.' || byte == '-' || byte == '+' || byte == 'e' || byte == 'E';
  };
  if ((is_digit(first) || first == '-') && std::ranges::all_of(text, in_number)) return {Form::number, text};
  return {form_of_word(text), text};
}

/// A string's or a key's text. It lasts until the next line, and is followed by `padding`.
inline std::string_view text_of(json::value& value, Token token) {
  const std::string_view inside = token.text.substr(1, token.text.size() - 2);
  return ByteSet('\\', '\\', '\\', '\0').occurs_in(inside) ? checked(value.get_string(true)) : inside;
}
inline std::string_view key_of(json::field& field) { return checked(field.unescaped_key(true)); }

/// Calls `read` with the line's object, or with its array if those are allowed. Like Hive, it takes a comma after it.
template <class Read>
void read_line(json::parser& parser, std::string_view line, bool arrays, Read read) {
  line = trim_controls(line);
  if (line.ends_with(',')) {
    // Where a bracket is left open, simdjson would take a comma in the padding for the line's own.
    thread_local Buffer copy;
    copy.clear();
    copy.append(line);
    copy.data()[line.size() - 1] = ' ';
    line = copy.view();
  }
  if (!line.starts_with('{') && !(arrays && line.starts_with('['))) {
    throw Malformed("the line does not begin with {",
                    line.starts_with('[') ? "jq -c '.[]' puts each of an array's objects on a line" : one_per_line);
  }
  json::document document = checked(parser.iterate(line.data(), line.size(), line.size() + padding));
  json::value root;
  check(document.get_value().get(root));
  read(root);
  if (!document.at_end()) throw Malformed("the line goes on after its object", one_per_line);
}

}  // namespace rowpipe::json_line
