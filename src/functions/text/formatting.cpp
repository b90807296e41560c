#include "functions/call.hpp"
#include "functions/families.hpp"
#include "functions/text/arguments.hpp"
#include "functions/text/compiled.hpp"
#include "functions/text/number_format.hpp"
#include "functions/text/printf.hpp"
#include "text/bytes.hpp"

namespace rowpipe::functions {
namespace {

/// The argument as the Java object that Hive would format.
Expression printable_argument(Call& call, std::size_t index) {
  const Type& type = call[index].type;
  if (type.kind == Kind::decimal) return call.as(index, Kind::float64);
  if (type.kind == Kind::boolean || type.is_numeric()) return call[index];
  Expression text = padded_string(call, index);
  if (type.kind != Kind::binary) return text;
  return call.native(Kind::string, {std::move(text)}, [](std::string_view bytes, Buffer& out) {
    for (std::size_t at = 0; at < bytes.size(); ++at) {
      if (at > 0) out.append(' ');
      append_lower_hex(out, bytes.substr(at, 1));
    }
  });
}

Printf::Argument read_argument(Cell cell) {
  if (cell.is_null()) return {};
  const Kind kind = cell.column->kind;
  switch (storage_of(kind)) {
    case Storage::boolean:
      return {.kind = kind, .integer = cell.get<bool>() ? 1 : 0};
    case Storage::int64:
      return {.kind = kind, .integer = cell.get<std::int64_t>()};
    case Storage::float64:
      return {.kind = kind, .real = cell.get<double>()};
    default:
      return {.kind = kind, .text = cell.get<std::string_view>()};
  }
}

Expression bind_printf(Call& call) {
  call.refuses_some({0});
  Expressions arguments{call.as(0, Kind::string)};
  for (std::size_t index = 1; index < call.size(); ++index) arguments.push_back(printable_argument(call, index));
  return call.native(Kind::string, arguments,
                     [formats = Compiled<Printf>(), values = std::vector<Printf::Argument>(call.size() - 1)](
                         std::string_view format, Rest cells, Buffer& out) mutable {
                       for (std::size_t index = 0; index < cells.size(); ++index)
                         values[index] = read_argument(cells[index]);
                       formats(format).append(out, values);
                     });
}

Expression bind_format_number(Call& call) {
  call.refuses_some({1});
  const Expression number = call[0].type.is_numeric() ? call[0] : call.as(0, Kind::float64);
  const auto append = [scale = number.type.scale](Buffer& out, const NumberFormat& format, Cell cell) {
    switch (storage_of(cell.column->kind)) {
      case Storage::float64:
        format.append(out, cell.get<double>());
        break;
      case Storage::int128:
        format.append(out, cell.get<Int128>(), scale);
        break;
      default:
        format.append(out, cell.get<std::int64_t>(), 0);
    }
  };
  if (call[1].type.is_text()) {
    return call.native(
        Kind::string, {number, call[1]},
        [append, formats = Compiled<NumberFormat>()](Cell cell, std::string_view pattern, Buffer& out) mutable {
          append(out, formats(pattern), cell);
        });
  }
  return call.native(
      Kind::string, {number, call.as(1, Kind::bigint)},
      [append](Cell cell, std::int64_t decimals, Buffer& out) { append(out, NumberFormat(decimals), cell); });
}

constexpr auto table = std::to_array<Function>({
    {"printf", "format[, value...]",
     "Formats values as Java's String.format does in the United States.\n"
     "The conversions are b, h, s, c, d, o, x, e, f, g, a, n and %. A DECIMAL counts as a DOUBLE.",
     bind_printf},
    {"format_number", "x, decimals",
     "Returns x with commas between thousands and that many decimals, rounded half to even.\n"
     "A string in place of decimals is a pattern of Java's DecimalFormat, such as #,##0.0# or 0.0%.",
     bind_format_number},
});

}  // namespace

Functions formatting() { return table; }

}  // namespace rowpipe::functions
