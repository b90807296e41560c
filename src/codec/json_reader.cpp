#include <simdjson.h>

#include <algorithm>

#include "base/strings.hpp"
#include "codec/digits.hpp"
#include "codec/field_codec.hpp"
#include "codec/json_text.hpp"
#include "codec/nesting.hpp"
#include "codec/scalar_text.hpp"
#include "codec/utf8.hpp"

namespace rowpipe {
namespace {

namespace json = simdjson::ondemand;

static_assert(padding >= simdjson::SIMDJSON_PADDING);

// JSON has no stray bytes and no NULL key, so lone surrogates stand in: U+DC80 to U+DCFF for the bytes, as Python
// writes them, and U+DC00 for the key.
constexpr std::string_view null_key = R"("\udc00")";

/// Copies the string that `text` starts with, and returns its size.
std::size_t mend_string(Buffer& out, std::string_view text) {
  out.append('"');
  std::size_t i = 1;
  while (i < text.size() && text[i] != '"') {
    const std::size_t size = text[i] == '\\' ? 2 : utf8_sequence_length(text.substr(i));
    if (size == 0) {
      out.append(formatted(R"(\udc{:02x})", static_cast<unsigned char>(text[i])));
    } else {
      out.append(text.substr(i, size));
    }
    i += std::max<std::size_t>(size, 1);
  }
  if (i < text.size()) out.append('"');
  return std::min(i + 1, text.size());
}

/// Quotes bare keys and spells out stray bytes. Bare values stay: simdjson hands them over unread.
void mend_near_json(Buffer& out, std::string_view text) {
  while (!text.empty()) {
    if (text[0] == '"') {
      text.remove_prefix(mend_string(out, text));
      continue;
    }
    const std::string_view token = text.substr(0, std::max<std::size_t>(text.find_first_of("\"{}[],:"), 1));
    text.remove_prefix(token.size());
    const std::string_view word = trim(token);
    if (!text.starts_with(':') || word.empty()) {
      out.append(token);
    } else if (word == "null") {
      out.append(null_key);
    } else {
      out.append('"');
      out.append(word);
      out.append('"');
    }
  }
}

/// Each member gives false for JSON that is not of the type.
class Reader {
public:
  std::optional<Value> read(Buffer& text, const Type& type) {
    *text.room(1) = ' ';  // Where a bracket is left open, simdjson takes a comma in the padding for the text's own.
    json::document document;
    json::value root;
    Value value;
    if (failed(parser_.iterate(text.data(), text.size(), text.size() + padding).get(document)) ||
        failed(document.get_value().get(root)) || !read(root, type, value) || !document.at_end()) {
      return std::nullopt;
    }
    return value;
  }

private:
  static bool failed(simdjson::error_code code) { return code != simdjson::SUCCESS; }

  bool read(json::value source, const Type& type, Value& value) {
    const std::string_view token = trim_controls(source.raw_json_token());
    if (token.empty()) return false;
    if (type.is_nested() && token != "null") {
      auto& items = value.data.emplace<Value::List>();
      return type.kind == Kind::array ? read_array(source, type, items) : read_object(source, type, items);
    }
    if (token[0] == '"') {
      std::string_view text;
      if (failed(source.get_wobbly_string().get(text))) return false;
      value = decode_string(text, type);
      return true;
    }
    if (token == "null") return true;
    if (type.is_text() || std::string_view("{}[],:").contains(token[0])) return false;
    value = type.kind == Kind::binary ? Value{std::string(token)} : decode_scalar(token, type);
    return true;
  }

  bool read_array(json::value source, const Type& type, Value::List& items) {
    json::array array;
    if (failed(source.get_array().get(array))) return false;
    for (auto next : array) {
      json::value element;
      if (failed(next.get(element)) || !read(element, type.members[0], items.emplace_back())) return false;
    }
    return true;
  }

  bool read_object(json::value source, const Type& type, Value::List& items) {
    json::object object;
    if (failed(source.get_object().get(object))) return false;
    if (type.kind == Kind::structure) items.resize(type.members.size());
    std::size_t position = 0;
    for (auto next : object) {
      json::field field;
      std::string_view key;
      if (failed(std::move(next).get(field))) return false;
      const bool is_null_key = field.escaped_key() == null_key.substr(1, null_key.size() - 2);
      std::uint8_t* room = key_room(field.escaped_key().size());
      if (failed(parser_.unescape_wobbly(field.key(), room).get(key))) return false;
      if (type.kind == Kind::structure) {
        const std::size_t index = find_field(type, key, position++);
        if (index < items.size() && !read(field.value(), type.members[index], items[index])) return false;
        continue;
      }
      std::size_t member = 1;
      if (type.kind == Kind::map) {
        items.push_back(is_null_key ? Value{} : decode_string(key, type.members[0]));
        if (items.back().is_null() && !is_null_key) return false;
      } else {
        member = static_cast<std::size_t>(parse_integer(key, Kind::integer).value_or(-1));
        if (member >= type.members.size()) return false;
        items.emplace_back(static_cast<std::int64_t>(member));
      }
      if (!read(field.value(), type.members[member], items.emplace_back())) return false;
    }
    if (type.kind == Kind::map) drop_repeated_keys(items);
    return type.kind != Kind::union_type || items.size() == 2;
  }

  std::uint8_t* key_room(std::size_t size) {
    if (key_.size() < size + padding) key_.resize(size + padding);
    return key_.data();
  }

  static std::size_t find_field(const Type& type, std::string_view key, std::size_t likely) {
    if (likely < type.names.size() && type.names[likely] == key) return likely;
    return static_cast<std::size_t>(std::ranges::find(type.names, to_lower(key), to_lower) - type.names.begin());
  }

  Value decode_string(std::string_view text, const Type& type) {
    if (!text.contains('\xED')) return decode_scalar(text, type);
    bytes_.clear();
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (text[i] == '\xED' && i + 2 < text.size() && (text[i + 1] == '\xB2' || text[i + 1] == '\xB3')) {
        bytes_ += static_cast<char>((text[i + 1] == '\xB3' ? 0x40 : 0) | text[i + 2]);
        i += 2;
      } else {
        bytes_ += text[i];
      }
    }
    return decode_scalar(bytes_, type);
  }

  json::parser parser_;
  std::vector<std::uint8_t> key_;
  std::string bytes_;
};

}  // namespace

std::optional<Value> parse_json(std::string_view text, const Type& type) {
  text = trim_controls(text);
  if (!text.starts_with(type.kind == Kind::array ? '[' : '{')) return std::nullopt;
  thread_local Reader reader;
  thread_local Buffer padded;
  padded.clear();
  padded.append(text);
  if (auto value = reader.read(padded, type)) return value;
  padded.clear();
  mend_near_json(padded, text);
  return reader.read(padded, type);
}

}  // namespace rowpipe
