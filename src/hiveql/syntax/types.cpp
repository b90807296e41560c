#include <algorithm>
#include <array>
#include <set>

#include "hiveql/syntax/grammar.hpp"

namespace rowpipe::grammar {
namespace {

int bounded_number(Cursor& in, std::string_view what, int least, int most) {
  const Position position = in.position();
  const std::uint64_t value = in.whole_number();
  if (std::cmp_less(value, least) || std::cmp_greater(value, most)) {
    throw ErrorAt(position, "{} must be from {} to {}", what, least, most);
  }
  return static_cast<int>(value);
}

Type decimal_type(Cursor& in) {
  Type decimal{.kind = Kind::decimal, .precision = 10};
  if (in.accept("(")) {
    decimal.precision = bounded_number(in, "a DECIMAL's precision", 1, 38);
    if (in.accept(",")) decimal.scale = bounded_number(in, "this DECIMAL's scale", 0, decimal.precision);
    in.expect(")");
  }
  return decimal;
}

Type text_type(Cursor& in, Kind kind, int longest) {
  in.expect("(");
  const int length = bounded_number(in, "the length", 1, longest);
  in.expect(")");
  return {.kind = kind, .precision = length};
}

Type nested_type(Cursor& in, Kind kind, TypeRule member) {
  const Position position = in.position();
  Type nested{.kind = kind};
  in.expect("<");
  nested.members = in.list([&](Cursor&) {
    if (kind != Kind::structure) return member(in);
    nested.names.push_back(in.any_word().text);
    in.expect(":");
    Type field = member(in);
    if (in.accept("comment")) in.string();
    return field;
  });
  in.expect(">");
  if (kind == Kind::array && nested.members.size() != 1) throw ErrorAt(position, "ARRAY takes one type");
  if (kind == Kind::map && (nested.members.size() != 2 || nested.members[0].is_nested())) {
    throw ErrorAt(position, "MAP takes a primitive key type and a value type");
  }
  return nested;
}

void delimited_options(Cursor& in, ast::Properties& properties) {
  static constexpr auto options = std::to_array<std::pair<std::string_view, const char*>>({
      {"fields terminated by", "field.delim"},
      {"escaped by", "escape.delim"},
      {"collection items terminated by", "collection.delim"},
      {"map keys terminated by", "mapkey.delim"},
      {"lines terminated by", "line.delim"},
      {"null defined as", "serialization.null.format"},
  });
  while (true) {
    const auto* option = std::ranges::find_if(options, [&](const auto& one) { return in.accept(one.first); });
    if (option == options.end()) return;
    properties[option->second] = in.string();
  }
}

}  // namespace

std::optional<Type> simple_type(std::string_view word) {
  static constexpr auto kinds = std::to_array<std::pair<std::string_view, Kind>>({
      {"void", Kind::null},
      {"boolean", Kind::boolean},
      {"tinyint", Kind::tinyint},
      {"smallint", Kind::smallint},
      {"int", Kind::integer},
      {"integer", Kind::integer},
      {"bigint", Kind::bigint},
      {"float", Kind::float32},
      {"real", Kind::float32},
      {"double", Kind::float64},
      {"string", Kind::string},
      {"binary", Kind::binary},
      {"date", Kind::date},
      {"timestamp", Kind::timestamp},
      {"interval_year_month", Kind::interval_year_month},
      {"interval_day_time", Kind::interval_day_time},
  });
  const auto* found = std::ranges::find(kinds, word, &std::pair<std::string_view, Kind>::first);
  return found == kinds.end() ? std::nullopt : std::optional(Type{.kind = found->second});
}

Type type(Cursor& in) {
  const Cursor::Level level(in);
  in.refuse("timestamp with", "TIMESTAMP WITH LOCAL TIME ZONE");
  in.refuse("timestamplocaltz", "TIMESTAMP WITH LOCAL TIME ZONE");
  if (in.accept_any({"decimal", "numeric", "dec"})) return decimal_type(in);
  if (in.accept("varchar")) return text_type(in, Kind::varchar, 65535);
  if (in.accept("char")) return text_type(in, Kind::character, 255);
  if (in.accept("array")) return nested_type(in, Kind::array, type);
  if (in.accept("map")) return nested_type(in, Kind::map, type);
  if (in.accept("struct")) return nested_type(in, Kind::structure, type);
  if (in.accept("uniontype")) return nested_type(in, Kind::union_type, type);
  if (in.accept("double precision")) return {.kind = Kind::float64};
  const std::optional<Type> simple = simple_type(in.peek().text);
  if (!simple || !in.at(Token::Kind::word)) in.fail("a type, such as STRING, INT or DOUBLE,");
  in.take();
  return *simple;
}

Type doris_type(Cursor& in) {
  const Cursor::Level level(in);
  if (in.accept("array")) return nested_type(in, Kind::array, doris_type);
  if (in.accept("map")) return nested_type(in, Kind::map, doris_type);
  if (in.accept("struct")) return nested_type(in, Kind::structure, doris_type);
  for (const std::string_view name :
       {"largeint", "json", "jsonb", "variant", "hll", "bitmap", "quantile_state", "agg_state", "ipv4", "ipv6"}) {
    in.refuse(name, "the type " + to_upper(name));
  }
  if (in.accept_any({"decimal", "decimalv3"})) {
    return in.at("(") ? decimal_type(in) : Type{.kind = Kind::decimal, .precision = 38, .scale = 9};
  }
  if (in.accept_any({"text", "varchar ( * )"})) return {.kind = Kind::string};
  if (!in.peek(1).is("(") && in.accept_any({"varchar", "char"})) return {.kind = Kind::string};
  if (in.accept("varbinary")) return {.kind = Kind::binary};
  if (in.accept("datev2")) return {.kind = Kind::date};
  const Type read = in.accept_any({"datetime", "datetimev2"}) ? Type{.kind = Kind::timestamp} : type(in);
  if ((read.is_integral() || read.kind == Kind::timestamp) && in.accept("(")) {
    in.whole_number();  // A width for display, or digits of a second, of which a TIMESTAMP has more.
    in.expect(")");
  }
  return read;
}

ast::ColumnDefinition column_definition(Cursor& in) { return typed_column(in, type); }

ast::ColumnDefinition typed_column(Cursor& in, TypeRule read_type) {
  return {.position = in.position(),
          .column = {in.name("a column name").text, read_type(in)},
          .comment = in.accept("comment") ? in.string() : ""};
}

void require_distinct_names(const std::vector<ast::ColumnDefinition>& columns) {
  std::set<std::string_view> seen;
  for (const ast::ColumnDefinition& definition : columns) {
    if (!seen.insert(definition.column.name).second) {
      throw ErrorAt(definition.position, "the name {} is used twice", definition.column.name);
    }
  }
}

ast::Properties properties(Cursor& in) {
  ast::Properties read;
  if (in.accept("( )")) return read;
  in.parenthesized_list([&](Cursor&) {
    std::string& value = read[in.string("a property name in quotes")];
    in.expect("=");
    return value = in.string();
  });
  return read;
}

std::optional<ast::RowFormat> row_format(Cursor& in) {
  ast::RowFormat format{.position = in.position()};
  if (!in.accept("row format")) return std::nullopt;
  if (in.accept("serde")) {
    format.serde = in.string("a class name in quotes");
    if (in.accept("with serdeproperties")) format.properties = properties(in);
  } else if (in.accept("delimited")) {
    delimited_options(in, format.properties);
  } else {
    in.fail("DELIMITED or SERDE");
  }
  return format;
}

}  // namespace rowpipe::grammar
