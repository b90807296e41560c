#include "functions/field_decoder.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <unordered_set>

#include "codec/field_codec.hpp"
#include "codec/nesting.hpp"
#include "codec/scalar_text.hpp"

namespace rowpipe::functions {
namespace {

/// Only a map's STRING keys repeat just when their text does.
bool is_simple(const Type& type) {
  return type.kind != Kind::union_type && (type.kind != Kind::map || type.members[0].kind == Kind::string) &&
         std::ranges::all_of(type.members, is_simple);
}

/// The pieces of a text between separators.
class Pieces {
public:
  Pieces(std::string_view text, char separator) : place_(text.begin()), end_(text.end()), separator_(separator) {}

  bool more() const { return more_; }
  std::string_view rest() const { return {place_, end_}; }
  std::string_view next() {
    const char* start = place_;
    while (place_ != end_ && *place_ != separator_) ++place_;
    const std::string_view piece(start, place_);
    more_ = place_ != end_;
    if (more_) ++place_;
    return piece;
  }

private:
  const char* place_;
  const char* end_;
  char separator_;
  bool more_ = true;
};

template <class Parsed>
bool add_parsed(const Parsed& parsed, ColumnBuilder& out) {
  out.add(parsed);
  return parsed.has_value();
}

bool add_value(const Value& value, ColumnBuilder& out) {
  out.add(value);
  return !value.is_null();
}

}  // namespace

FieldDecoder::FieldDecoder(const Type& type, const TextFormat& format)
    : type_(type),
      format_(format),
      direct_(is_simple(type) && (!type.is_nested() || format.nesting == TextFormat::Nesting::separators)) {}

bool FieldDecoder::add(std::string_view field, ColumnBuilder& out) const {
  const bool escaped = format_.escaping != TextFormat::Escaping::none && field.contains(escape_of(format_));
  if (!direct_ || escaped) return add_value(decode_field(field, type_, format_), out);
  return add_member(field, type_, 1, out);
}

bool FieldDecoder::add_member(std::string_view text, const Type& type, std::size_t level, ColumnBuilder& out) const {
  if (format_.null_marker != text) return add_plain(text, type, level, out);
  out.add_null();
  return false;
}

bool FieldDecoder::add_plain(std::string_view text, const Type& type, std::size_t level, ColumnBuilder& out) const {
  if (type.is_integral()) return add_parsed(parse_integer(text, type.kind), out);
  switch (type.kind) {
    case Kind::string:
      out.add(text);
      return true;
    case Kind::boolean:
      return add_parsed(parse_boolean(text, format_.extended_booleans), out);
    case Kind::float64:
      return add_parsed(parse_double(text), out);
    case Kind::array:
      for (Pieces pieces(text, separator_at(format_, level)); !text.empty() && pieces.more();) {
        add_member(pieces.next(), type.members[0], level + 1, out.member(0));
      }
      out.end_list();
      return true;
    case Kind::map:
      add_map(text, type, level, out);
      return true;
    case Kind::structure: {
      Pieces pieces(text, separator_at(format_, level));
      for (std::size_t i = 0; i < type.members.size(); ++i) {
        if (pieces.more()) {
          add_member(pieces.next(), type.members[i], level + 1, out.member(i));
        } else {
          out.member(i).add_null();
        }
      }
      out.end_record();
      return true;
    }
    default:
      return add_value(decode_scalar(text, type, format_.extended_booleans), out);
  }
}

void FieldDecoder::add_map(std::string_view text, const Type& type, std::size_t level, ColumnBuilder& out) const {
  constexpr std::size_t few = 16;
  std::array<std::string_view, few> first_keys;
  std::optional<std::unordered_set<std::string_view>> later_keys;
  std::size_t count = 0;
  for (Pieces entries(text, separator_at(format_, level)); !text.empty() && entries.more();) {
    Pieces entry(entries.next(), separator_at(format_, level + 1));
    const std::string_view key = entry.next();
    if (format_.null_marker == key || std::ranges::contains(std::span(first_keys).first(count), key)) continue;
    if (count < few) {
      first_keys[count++] = key;
    } else if (!(later_keys ? *later_keys : later_keys.emplace()).insert(key).second) {
      continue;
    }
    out.member(0).add(key);
    if (entry.more()) {
      add_member(entry.rest(), type.members[1], level + 2, out.member(1));
    } else {
      out.member(1).add_null();
    }
  }
  out.end_list();
}

}  // namespace rowpipe::functions
