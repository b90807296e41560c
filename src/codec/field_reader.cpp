#include <algorithm>

#include "codec/base64.hpp"
#include "codec/field_codec.hpp"
#include "codec/json_text.hpp"
#include "codec/nesting.hpp"
#include "codec/scalar_text.hpp"
#include "codec/utf8.hpp"

namespace rowpipe {
namespace {

using Escaping = TextFormat::Escaping;
constexpr std::size_t none = std::string_view::npos;

template <class Held, class Parsed>
Value value_of(const std::optional<Parsed>& parsed) {
  return parsed ? Value{Held{*parsed}} : Value{};
}

/// Reads nested values whose parts lie between separators. Only ESCAPED BY's escapes are left in the text.
class SeparatedReader {
public:
  explicit SeparatedReader(const TextFormat& format) : format_(format), escaped_(format.escaping == Escaping::serde) {}

  Value read_nested(std::string_view text, const Type& type, std::size_t level) const {
    const char separator = separator_at(format_, level);
    if (type.kind == Kind::union_type) return read_union(text, type, level);
    Value::List items;
    bool more = !text.empty() || type.kind == Kind::structure;
    while (more && (type.kind != Kind::structure || items.size() < type.members.size())) {
      const std::size_t end = find(text, separator);
      const std::string_view piece = text.substr(0, end);
      if (type.kind == Kind::map) {
        read_entry(piece, type, level + 1, items);
      } else {
        items.push_back(read(piece, type.members[type.kind == Kind::array ? 0 : items.size()], level + 1));
      }
      more = end != none;
      if (more) text.remove_prefix(end + 1);
    }
    if (type.kind == Kind::structure) items.resize(type.members.size());
    if (type.kind == Kind::map) drop_repeated_keys(items);
    return {std::move(items)};
  }

private:
  Value read(std::string_view text, const Type& type, std::size_t level) const {
    if (format_.null_marker == text) return {};
    if (type.is_nested()) return read_nested(text, type, level);
    Buffer scratch;
    return decode_scalar(escaped_ ? unescaped(text, format_, scratch) : text, type, format_.extended_booleans);
  }

  void read_entry(std::string_view text, const Type& type, std::size_t level, Value::List& entries) const {
    const std::size_t end = find(text, separator_at(format_, level));
    Value key = read(text.substr(0, end), type.members[0], level + 1);
    if (key.is_null()) return;
    entries.push_back(std::move(key));
    entries.push_back(end == none ? Value{} : read(text.substr(end + 1), type.members[1], level + 1));
  }

  Value read_union(std::string_view text, const Type& type, std::size_t level) const {
    const std::size_t end = find(text, separator_at(format_, level));
    const std::int64_t tag = parse_integer(text.substr(0, end), Kind::tinyint).value_or(-1);
    if (tag < 0 || tag >= std::ssize(type.members)) return {};
    const Type& member = type.members[static_cast<std::size_t>(tag)];
    return {Value::List{{tag}, end == none ? Value{} : read(text.substr(end + 1), member, level + 1)}};
  }

  std::size_t find(std::string_view text, char separator) const {
    if (!escaped_) return text.find(separator);
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (text[i] == separator) return i;
      if (text[i] == format_.escape) ++i;
    }
    return none;
  }

  const TextFormat& format_;
  bool escaped_;
};

}  // namespace

Value decode_scalar(std::string_view text, const Type& type, bool extended_booleans) {
  if (type.is_integral()) return value_of<std::int64_t>(parse_integer(text, type.kind));
  switch (type.kind) {
    case Kind::boolean:
      return value_of<bool>(parse_boolean(text, extended_booleans));
    case Kind::float32:
      return value_of<double>(parse_float(text));
    case Kind::float64:
      return value_of<double>(parse_double(text));
    case Kind::decimal:
      return value_of<Int128>(parse_decimal(text, type.precision, type.scale));
    case Kind::string:
      return {std::string(text)};
    case Kind::varchar:
      return {std::string(utf8_prefix(text, static_cast<std::size_t>(type.precision)))};
    case Kind::character:
      text = utf8_prefix(text, static_cast<std::size_t>(type.precision));
      return {std::string(text.substr(0, text.find_last_not_of(' ') + 1))};
    case Kind::binary: {
      Buffer bytes;
      return {std::string(append_base64_decoded(bytes, text) ? bytes.view() : text)};
    }
    case Kind::date:
      return value_of<std::int64_t>(parse_date(text));
    case Kind::timestamp:
      return value_of<Int128>(parse_timestamp(text));
    case Kind::interval_year_month:
      return value_of<std::int64_t>(parse_interval_year_month(text));
    case Kind::interval_day_time:
      return value_of<Int128>(parse_interval_day_time(text));
    default:
      return {};
  }
}

Value decode_field(std::string_view field, const Type& type, const TextFormat& format) {
  if (is_null_field(field, format)) return {};
  Buffer scratch;
  const std::string_view text = unescaped(field, format, scratch);
  if (!type.is_nested()) return decode_scalar(text, type, format.extended_booleans);
  if (format.nesting == TextFormat::Nesting::json) {
    if (auto value = parse_json(text, type)) return std::move(*value);
  }
  return SeparatedReader(format).read_nested(format.escaping == Escaping::serde ? field : text, type, 1);
}

std::string_view unescaped(std::string_view field, const TextFormat& format, Buffer& scratch) {
  std::size_t at = format.escaping == Escaping::none ? none : field.find(escape_of(format));
  if (at == none) return field;
  scratch.clear();
  const bool serde = format.escaping == Escaping::serde;
  for (; at != none && at + 1 < field.size(); at = field.find(escape_of(format))) {
    scratch.append(field.substr(0, at));
    const char next = field[at + 1];
    if (next == 'n') {
      scratch.append('\n');
    } else if (next == 'r') {
      scratch.append('\r');
    } else if (serde || next == '\\') {
      scratch.append(next);
    } else if (next == 't') {
      scratch.append('\t');
    } else {
      scratch.append(field.substr(at, 2));
    }
    field.remove_prefix(at + 2);
  }
  scratch.append(field);
  return scratch.view();
}

}  // namespace rowpipe
