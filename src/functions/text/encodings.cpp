#include <algorithm>
#include <cmath>

#include "codec/base64.hpp"
#include "codec/utf8.hpp"
#include "functions/call.hpp"
#include "functions/families.hpp"
#include "functions/text/compiled.hpp"
#include "text/bytes.hpp"
#include "text/charset.hpp"

namespace rowpipe::functions {
namespace {

Expression bind_chr(Call& call) {
  const bool is_whole = call[0].type.is_integral();
  const Expression number = call.as(0, is_whole ? Kind::bigint : Kind::float64);
  return call.native(Kind::string, {number}, [is_whole](Cell cell, Buffer& out) {
    if (is_whole ? cell.get<std::int64_t>() < 0 : cell.get<double>() < 0) return;
    const double real =
        is_whole || std::isnan(cell.get<double>()) ? 0 : std::min<double>(cell.get<double>(), INT32_MAX);
    // Hive narrows to 16 bits before it takes the remainder.
    const auto code = static_cast<std::int16_t>(is_whole ? cell.get<std::int64_t>() : static_cast<std::int64_t>(real));
    if (code >= 0) append_character(out, static_cast<char32_t>(code % 256));
  });
}

/// Hive stops at the first '=', takes the alphabet for URLs too, and skips everything else.
Expression bind_unbase64(Call& call) {
  return call.native(Kind::binary, [kept = std::string()](std::string_view text, Buffer& out) mutable {
    if (append_base64_decoded(out, text)) return;
    kept.clear();
    for (const char byte : text.substr(0, text.find('='))) {
      if (is_ascii_alphanumeric(code_of(byte)) || byte == '+' || byte == '/') kept += byte;
      if (byte == '-' || byte == '_') kept += byte == '-' ? '+' : '/';
    }
    if (kept.size() % 4 == 1) kept.pop_back();
    append_base64_decoded(out, kept);
  });
}

/// Hive reports what it cannot convert only if the character set is a constant.
template <Kind result, void (Charset::*convert)(Buffer&, std::string_view) const>
Expression bind_conversion(Call& call) {
  call.refuses_some({1});
  return call.native(result, [charsets = Compiled<Charset>(), strict = call[1].constant.has_value()](
                                 std::string_view text, std::string_view name, Buffer& out) mutable {
    (charsets(name, strict).*convert)(out, text);
  });
}

constexpr auto table = std::to_array<Function>({
    {"ascii", "str", "Returns the first byte of str as a signed number, or 0 if str is empty.",
     [](Call& call) {
       return call.native(Kind::integer, [](std::string_view text) -> std::int64_t {
         return text.empty() ? 0 : static_cast<signed char>(text.front());
       });
     }},
    {"chr", "code", "Returns the character whose code is code modulo 256, or an empty string if code is negative.",
     bind_chr},
    {"base64", "bytes", "Returns bytes in Base64, on one line.",
     [](Call& call) {
       return call.native(Kind::string, [](std::string_view bytes, Buffer& out) { append_base64(out, bytes); });
     }},
    {"unbase64", "str", "Returns the BINARY that str holds in Base64, skipping characters that do not belong.",
     bind_unbase64},
    {"encode", "str, charset", "Returns str as a BINARY in a character set, such as UTF-8, UTF-16, ISO-8859-1 or GBK.",
     bind_conversion<Kind::binary, &Charset::encode>},
    {"decode", "bytes, charset", "Returns the string that a BINARY holds in a character set.",
     bind_conversion<Kind::string, &Charset::decode>},
});

}  // namespace

Functions encodings() { return table; }

}  // namespace rowpipe::functions
