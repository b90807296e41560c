#include "modules/rpc/messages.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "codec/calendar.hpp"
#include "codec/utf8.hpp"
#include "modules/rpc/wire.hpp"

namespace rowpipe::rpc {
namespace {

using functions::ColumnBuilder;
using functions::ColumnView;

/// The numbers of the fields that are used, by message.
namespace field {
constexpr int check_function = 1, check_status = 1;                           // PCheckFunctionRequest, -Response
constexpr int name = 1, inputs = 2, output = 3, variadic = 5;                 // PFunction
constexpr int call_name = 1, arguments = 2, result = 1, call_status = 2;      // PFunctionCallRequest, -Response
constexpr int status_code = 1, error_messages = 2;                            // PStatus
constexpr int type_id = 2;                                                    // PGenericType
constexpr int type = 1, has_null = 2, null_map = 3, doubles = 4, floats = 5;  // PValues
constexpr int int32s = 6, int64s = 7, uint32s = 8, bools = 10, strings = 11, bytes = 12, times = 13;
}  // namespace field

struct Encoding {
  Kind kind;
  int id;  ///< PGenericType.TypeId
  std::string_view id_name;
  int field;
};

constexpr auto encodings = std::to_array<Encoding>({
    {Kind::boolean, 14, "BOOLEAN", field::bools},
    {Kind::tinyint, 6, "INT8", field::int32s},
    {Kind::smallint, 7, "INT16", field::int32s},
    {Kind::integer, 8, "INT32", field::int32s},
    {Kind::bigint, 9, "INT64", field::int64s},
    {Kind::float32, 12, "FLOAT", field::floats},
    {Kind::float64, 13, "DOUBLE", field::doubles},
    {Kind::string, 22, "STRING", field::strings},
    {Kind::varchar, 22, "STRING", field::strings},
    {Kind::character, 22, "STRING", field::strings},
    {Kind::binary, 26, "BYTES", field::bytes},
    {Kind::date, 15, "DATE", field::times},
    {Kind::timestamp, 16, "DATETIME", field::times},
});

/// Outside check_fn, Doris calls a boolean UINT8. Its versions put that in `bools` or in `uint32s`.
constexpr int uint8_id = 0;

Encoding encoding_of(const Type& type) {
  const auto* found = std::ranges::find(encodings, type.kind, &Encoding::kind);
  if (found == encodings.end()) {
    throw Error("a remote function cannot take or give {}\n  hint: pass it as a STRING", to_string(type));
  }
  return *found;
}

void add_integer(Message& message, int number, std::int64_t value) {
  message.AddVarint(number, static_cast<std::uint64_t>(value));
}

std::string generic_type(int id) {
  Message type;
  add_integer(type, field::type_id, id);
  return serialized(type);
}

/// A PDateTime, whose fields from 1 are the year, month, day, hour, minute, second and microsecond.
std::string date_time(Instant instant, bool with_time) {
  const CivilDate date = to_civil(instant.days());
  const std::int64_t second = instant.second_of_day();
  const std::array parts{
      date.year, date.month, date.day, second / 3600, second / 60 % 60, second % 60, instant.nanoseconds / 1000};
  Message message;
  for (int number = 1; const std::int64_t part : std::span(parts).first(with_time ? parts.size() : 3)) {
    add_integer(message, number++, part);
  }
  return serialized(message);
}

/// A NULL has a value that holds its place.
void add_value(Message& values, int number, const ColumnView& column, std::size_t row) {
  const auto value = [&]<class T>(T placeholder) { return column.is_null(row) ? placeholder : column.get<T>(row); };
  if (number == field::bools) {
    for (const int either : {field::bools, field::uint32s}) values.AddVarint(either, value(false) ? 1 : 0);
  } else if (number == field::int32s || number == field::int64s) {
    add_integer(values, number, value(std::int64_t{0}));
  } else if (number == field::floats) {
    values.AddFixed32(number, std::bit_cast<std::uint32_t>(static_cast<float>(value(0.0))));
  } else if (number == field::doubles) {
    values.AddFixed64(number, std::bit_cast<std::uint64_t>(value(0.0)));
  } else if (column.kind == Kind::date) {
    values.AddLengthDelimited(number, date_time({.seconds = value(std::int64_t{0}) * seconds_per_day}, false));
  } else if (column.kind == Kind::timestamp) {
    values.AddLengthDelimited(number, date_time(Instant::of(value(Int128{0})), true));
  } else {
    values.AddLengthDelimited(number, value(std::string_view()));
  }
}

std::string column_values(const ColumnView& column, RowRange rows) {
  const Encoding encoding = encoding_of({.kind = column.kind});
  const std::size_t end = rows.first + rows.count;
  bool has_null = false;
  for (std::size_t row = rows.first; row < end; ++row) has_null |= column.is_null(row);
  Message values;
  values.AddLengthDelimited(field::type, generic_type(column.kind == Kind::boolean ? uint8_id : encoding.id));
  values.AddVarint(field::has_null, has_null ? 1 : 0);
  for (std::size_t row = rows.first; has_null && row < end; ++row) {
    values.AddVarint(field::null_map, column.is_null(row) ? 1 : 0);
  }
  for (std::size_t row = rows.first; row < end; ++row) add_value(values, encoding.field, column, row);
  return serialized(values);
}

void require_success(const ParsedMessage& reply, int number) {
  const std::vector<std::string_view> found = reply.texts(number);
  if (found.empty()) throw Error("its reply has no status");
  const ParsedMessage status(found.back());
  const std::int32_t code = status.integer(field::status_code);
  if (code == 0) return;
  std::vector<std::string> messages;
  for (const std::string_view message : status.texts(field::error_messages))
    messages.push_back(printable(message, 2000));
  throw Error("it reports status {}{}{}", code, messages.empty() ? "" : ": ", join(messages, "; "));
}

void require_type(const ParsedMessage& values, const Encoding& wanted) {
  const std::vector<std::string_view> types = values.texts(field::type);
  if (types.empty()) throw Error("its result has no type");
  const std::int32_t id = ParsedMessage(types.back()).integer(field::type_id);
  if (id == wanted.id || (id == uint8_id && wanted.kind == Kind::boolean)) return;
  const auto* known = std::ranges::find(encodings, id, &Encoding::id);
  throw Error("its result has the type {}, and RETURNS calls for {}",
              known == encodings.end() ? std::to_string(id) : std::string(known->id_name), wanted.id_name);
}

void add_number(ColumnBuilder& out, std::uint64_t bits, const Type& type) {
  if (type.kind == Kind::float32) {
    out.add(static_cast<double>(std::bit_cast<float>(static_cast<std::uint32_t>(bits))));
  } else if (type.kind == Kind::float64) {
    out.add(std::bit_cast<double>(bits));
  } else if (type.kind == Kind::bigint) {
    out.add(static_cast<std::int64_t>(bits));
  } else {
    const std::int64_t value = static_cast<std::int32_t>(bits);
    const bool fits = type.kind == Kind::boolean    ? bits <= 1
                      : type.kind == Kind::tinyint  ? std::in_range<std::int8_t>(value)
                      : type.kind == Kind::smallint ? std::in_range<std::int16_t>(value)
                                                    : true;
    if (!fits) throw Error("its result {} is out of range for {}", value, to_string(type));
    type.kind == Kind::boolean ? out.add(value == 1) : out.add(value);
  }
}

void add_date_time(ColumnBuilder& out, const ParsedMessage& time, const Type& type) {
  const CivilDate date{.year = time.integer(1), .month = time.integer(2), .day = time.integer(3)};
  const std::array clock{time.integer(4), time.integer(5), time.integer(6), time.integer(7)};
  const auto [hour, minute, second, microsecond] = clock;
  if (!is_valid(date) || date.year < 0 || date.year > 9999 || std::ranges::min(clock) < 0 || hour > 23 || minute > 59 ||
      second > 59 || microsecond > 999'999) {
    throw Error("its result {}-{}-{} {}:{}:{}.{:06} is out of range for {}", date.year, date.month, date.day, hour,
                minute, second, microsecond, to_string(type));
  }
  const Instant instant{.seconds = (to_days(date) * seconds_per_day) + (((hour * 60L) + minute) * 60) + second,
                        .nanoseconds = microsecond * 1000L};
  type.kind == Kind::date ? out.add(instant.days()) : out.add(instant.total());
}

void add_bytes(ColumnBuilder& out, std::string_view bytes, const Type& type) {
  if (type.kind == Kind::date || type.kind == Kind::timestamp) {
    add_date_time(out, ParsedMessage(bytes), type);
    return;
  }
  if (type.kind == Kind::character) bytes = bytes.substr(0, bytes.find_last_not_of(' ') + 1);
  if (type.precision > 0 && std::cmp_greater(utf8_length(bytes), type.precision)) {
    throw Error("its result \"{}\" is too long for {}", printable(bytes), to_string(type));
  }
  out.add(bytes);
}

}  // namespace

std::string check_request(const std::string& symbol, const plan::Signature& signature) {
  Message function;
  function.AddLengthDelimited(field::name, symbol);
  for (const Type& parameter : signature.parameters) {
    function.AddLengthDelimited(field::inputs, generic_type(encoding_of(parameter).id));
  }
  function.AddLengthDelimited(field::output, generic_type(encoding_of(signature.result).id));
  if (signature.variadic) function.AddVarint(field::variadic, 1);
  Message request;
  request.AddLengthDelimited(field::check_function, serialized(function));
  return serialized(request);
}

void read_check_reply(std::string_view reply) { require_success(ParsedMessage(reply), field::check_status); }

std::string call_request(const std::string& symbol, std::span<const ColumnView> arguments, RowRange rows) {
  Message request;
  request.AddLengthDelimited(field::call_name, symbol);
  for (const ColumnView& column : arguments) request.AddLengthDelimited(field::arguments, column_values(column, rows));
  return serialized(request);
}

void read_call_reply(std::string_view reply, const Type& type, std::size_t rows, ColumnBuilder& out) {
  const ParsedMessage response(reply);
  require_success(response, field::call_status);
  const std::vector<std::string_view> results = response.texts(field::result);
  if (results.empty()) throw Error("its reply has no result");
  const ParsedMessage values(results.front());
  const Encoding encoding = encoding_of(type);
  require_type(values, encoding);
  const std::vector<std::uint64_t> nulls =
      values.integer(field::has_null) != 0 ? values.numbers(field::null_map) : std::vector<std::uint64_t>(rows);

  const auto add_all = [&](const auto& found, auto add) {
    if (found.size() != rows) throw Error("it gave {} for {}", counted(found.size(), "value"), counted(rows, "row"));
    if (nulls.size() != rows)
      throw Error("its null_map has {} for {}", counted(nulls.size(), "flag"), counted(rows, "row"));
    for (std::size_t row = 0; row < rows; ++row) nulls[row] != 0 ? out.add_null() : add(out, found[row], type);
  };
  if (encoding.field >= field::strings) {
    add_all(values.texts(encoding.field), add_bytes);
  } else if (type.is_floating()) {
    add_all(values.numbers(encoding.field, type.kind == Kind::float32 ? Field::TYPE_FIXED32 : Field::TYPE_FIXED64),
            add_number);
  } else {
    const std::vector<std::uint64_t> found = values.numbers(encoding.field);
    add_all(found.empty() && type.kind == Kind::boolean ? values.numbers(field::uint32s) : found, add_number);
  }
}

}  // namespace rowpipe::rpc
