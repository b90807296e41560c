#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.hpp"
#include "codec/text_format.hpp"
#include "codec/type.hpp"
#include "codec/value.hpp"

/// One field of a line, to and from a value of any type. Every fast path gives the same result as these.
namespace rowpipe {

/// Whether the raw bytes of a field spell NULL.
inline bool is_null_field(std::string_view field, const TextFormat& format) {
  return format.null_marker && (field == *format.null_marker || (format.escaping == TextFormat::Escaping::transform &&
                                                                 field == R"(\\N)" && *format.null_marker == R"(\N)"));
}

/// The byte that begins an escape, in a format that has them.
inline char escape_of(const TextFormat& format) {
  return format.escaping == TextFormat::Escaping::serde ? format.escape : '\\';
}

/// Reads the raw bytes of a field. Text that is not of the type gives NULL, like the NULL marker.
Value decode_field(std::string_view field, const Type& type, const TextFormat& format);

/// Reads the text of a scalar that is not NULL and has no escapes left in it.
Value decode_scalar(std::string_view text, const Type& type, bool extended_booleans = false);

/// Appends the text of a scalar that is not NULL, with no escapes. BINARY is Base64, or else text.
void append_scalar(Buffer& out, const Value& value, const Type& type, bool base64);

/// The bytes that a field which is not NULL stands for: the field itself, or in `scratch` with its escapes undone.
std::string_view unescaped(std::string_view field, const TextFormat& format, Buffer& scratch);

/// Where a field is being written, for the rule on stray delimiters and for its message.
struct FieldPlace {
  const Column& column;
  bool last = false;      ///< Whether it ends the line.
  std::uint64_t row = 0;  ///< From 1, among the rows that this task writes.
};

/// Appends a field, without a separator. Throws if it holds a delimiter that `format.delimiters` refuses.
void encode_field(Buffer& out, const Value& value, const TextFormat& format, const FieldPlace& place);

/// encode_field() for a STRING, or for the text of a scalar, with no Value built.
void encode_text_field(Buffer& out, std::string_view text, const TextFormat& format, const FieldPlace& place);

}  // namespace rowpipe
