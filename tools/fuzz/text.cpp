// The input is a byte that picks a format, and a field, which is read as each of many types.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "codec/scalar_text.hpp"
#include "hiveql/syntax/parser.hpp"
#include "target.hpp"

namespace rowpipe::fuzz {
namespace {

Schema make_columns() {
  Schema columns{{.type = {.kind = Kind::interval_year_month}}, {.type = {.kind = Kind::interval_day_time}}};
  for (const std::string_view type :
       split("boolean tinyint int bigint float double decimal(3,0) decimal(5,2) decimal(38,0) decimal(38,38) string "
             "varchar(3) char(4) binary date timestamp array<string> array<array<double>> map<string,int> "
             "map<float,array<binary>> map<date,decimal(9,3)> struct<a:int,b:char(2),c:map<binary,timestamp>> "
             "array<uniontype<boolean,string,struct<a:bigint>>>",
             ' ')) {
    columns.push_back({.type = parse_type(type)});
  }
  return columns;
}

/// Unlike ==, this tells -0.0 from 0.0 and takes NaN for itself.
bool identical(const Value& left, const Value& right) {
  if (left.data.index() != right.data.index()) return false;
  if (const auto* list = std::get_if<Value::List>(&left.data))
    return std::ranges::equal(*list, std::get<Value::List>(right.data), identical);
  const auto* number = std::get_if<double>(&left.data);
  return number == nullptr ? left == right : std::is_eq(std::strong_order(*number, std::get<double>(right.data)));
}

void try_scalar(std::string_view text, const Type& type) {
  const Value value = decode_scalar(text, type);
  Buffer written;
  if (!value.is_null()) {
    append_scalar(written, value, type, true);
    promise(identical(decode_scalar(written.view(), type), value), "a scalar's text gives it back", to_string(type));
  }
  const std::string padded = std::string(text) + std::string(padding, '1');
  promise(!is_canonical({padded.data(), text.size()}, type) || (!value.is_null() && written.view() == text),
          "canonical text is what would be written", to_string(type));
}

void try_field(std::string_view field, const Column& column, const TextFormat& format) {
  const Value value = decode_field(field, column.type, format);
  const std::string carried = encoded(value, column);
  promise(carried.find_first_of("\t\r\n") == std::string::npos, "a lossless field has no delimiter", carried);
  promise(identical(decode_field(carried, column.type, TextFormat::lossless()), value), "a lossless field is read back",
          carried);
  std::string written;
  if (is_refused([&] { written = encoded(value, column, format); })) return;
  promise(written.find_first_of("\r\n") == std::string::npos, "a written field stays on its line", written);
}

}  // namespace

void try_input(std::string_view input) {
  using enum TextFormat::Escaping;
  static const Schema columns = make_columns();
  static const std::array formats{
      TextFormat{},
      TextFormat::from_script(),
      TextFormat::lossless(),
      TextFormat{.field_separator = '\t', .escaping = transform, .nesting = TextFormat::Nesting::json, .base64 = false},
      TextFormat{
          .field_separator = '|', .item_separator = ',', .key_separator = ':', .escaping = serde, .escape_crlf = true},
      TextFormat{.null_marker = "", .extended_booleans = true}};
  if (input.empty()) return;
  const TextFormat& format = formats[static_cast<unsigned char>(input[0]) % formats.size()];
  input.remove_prefix(1);
  for (const Column& column : columns) {
    if (!column.type.is_nested()) try_scalar(input, column.type);
    try_field(input, column, format);
  }
  std::array<char, longest_scalar_text> room{};
  if (const auto days = cast_to_date(input)) write_date(room.data(), *days);
  if (const auto moment = cast_to_timestamp(input)) write_timestamp(room.data(), *moment);
}

}  // namespace rowpipe::fuzz
