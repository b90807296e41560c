#include "functions/collections/cells.hpp"
#include "functions/families.hpp"

namespace rowpipe::functions {
namespace {

/// Every `step`th argument from `first`, in one type, which is STRING if they do not settle it.
Expressions unified(const Call& call, std::size_t first, std::size_t step, Type& type) {
  Expressions values;
  for (std::size_t i = first; i < call.size(); i += step) values.push_back(call[i]);
  values = call.unify(std::move(values));
  type = values.empty() || values[0].type.kind == Kind::null ? Type{} : values[0].type;
  for (Expression& value : values) value = call.cast(std::move(value), type);
  return values;
}

Expression array(Call& call) {
  Type element;
  const Expressions elements = unified(call, 0, 1, element);
  return call.native(array_of(element), elements, [](Rest values, ColumnBuilder& out) {
    for (std::size_t i = 0; i < values.size(); ++i) out.member(0).add(values[i]);
    out.end_list();
  });
}

Expression map(Call& call) {
  if (call.size() % 2 != 0) throw Error("map needs a value for each key, but has {}", counted(call.size(), "argument"));
  Type type{.kind = Kind::map, .members = std::vector<Type>(2)};
  Expressions arguments = unified(call, 0, 2, type.members[0]);
  if (type.members[0].is_nested()) call.reject(0, "a scalar");
  arguments.append_range(unified(call, 1, 2, type.members[1]));
  return call.native(type, arguments,
                     [keys = CellSet(), values = std::vector<Cell>()](Rest given, ColumnBuilder& out) mutable {
                       const std::size_t count = given.size() / 2;
                       keys.clear();
                       values.resize(count);
                       for (std::size_t i = 0; i < count; ++i) values[keys.insert(given[i])] = given[count + i];
                       for (std::size_t i = 0; i < keys.cells().size(); ++i) {
                         out.member(0).add(keys.cells()[i]);
                         out.member(1).add(values[i]);
                       }
                       out.end_list();
                     });
}

Expression record(Call& call, const Expressions& fields, std::vector<std::string> names) {
  Type type{.kind = Kind::structure, .names = std::move(names)};
  for (const Expression& field : fields) type.members.push_back(field.type);
  return call.native(type, fields, [](Rest values, ColumnBuilder& out) {
    for (std::size_t i = 0; i < values.size(); ++i) out.member(i).add(values[i]);
    out.end_record();
  });
}

Expression unnamed_struct(Call& call) {
  std::vector<std::string> names;
  for (std::size_t i = 1; i <= call.size(); ++i) names.push_back(formatted("col{}", i));
  return record(call, call.arguments(), std::move(names));
}

Expression named_struct(Call& call) {
  if (call.size() % 2 != 0)
    throw Error("named_struct needs a value for each name, but has {}", counted(call.size(), "argument"));
  std::vector<std::string> names;
  Expressions fields;
  for (std::size_t i = 0; i < call.size(); i += 2) {
    if (!call[i].type.is_text() || !call[i].constant || call[i].constant->is_null()) {
      throw Error("argument {} of named_struct is a field's name, so it must be a constant string", i + 1);
    }
    names.push_back(to_lower(std::get<std::string>(call[i].constant->data)));
    fields.push_back(call[i + 1]);
  }
  return record(call, fields, std::move(names));
}

Expression create_union(Call& call) {
  call.refuses_some({0});
  Type type{.kind = Kind::union_type};
  for (std::size_t i = 1; i < call.size(); ++i) type.members.push_back(call[i].type);
  return call.native(type, [](std::int64_t tag, Rest values, ColumnBuilder& out) {
    const auto chosen = static_cast<std::size_t>(tag);
    if (chosen >= values.size())
      throw Error("the tag of create_union must be from 0 to {}, not {}", values.size() - 1, tag);
    out.member(0).add(tag);
    for (std::size_t i = 0; i < values.size(); ++i)
      i == chosen ? out.member(i + 1).add(values[i]) : out.member(i + 1).add_null();
    out.end_record();
  });
}

/// What a value is compared and sorted by: for a nested one, bytes. DuckDB 1.5 puts NULL members highest. Its joins
/// lose rows where a list is a key after a constant one, and take either side's value for the other's, though 0.0 is
/// not -0.0.
Expression order_key(Call& call) {
  if (!call[0].type.is_nested()) return call[0];
  return call.native(Kind::binary, [](Cell value, Buffer& out) { append_order_key(out, value); });
}

/// The type with a STRUCT in place of each UNIONTYPE.
Type without_unions(Type type) {
  for (std::size_t i = 0; i < type.members.size(); ++i) {
    type.members[i] = without_unions(std::move(type.members[i]));
    if (type.kind == Kind::union_type) type.names.push_back(formatted("tag_{}", i));
  }
  if (type.kind == Kind::union_type) type.kind = Kind::structure;
  return type;
}

void add_without_unions(ColumnBuilder& out, Cell cell) {
  const Kind kind = cell.column->kind;
  if (cell.is_null() || kind < Kind::array) {
    out.add(cell);
  } else if (kind == Kind::array || kind == Kind::map) {
    for (std::size_t i = 0; i < cell.size(); ++i) {
      add_without_unions(out.member(0), cell.element(i));
      if (kind == Kind::map) add_without_unions(out.member(1), cell.map_value(i));
    }
    out.end_list();
  } else {
    const std::size_t first = kind == Kind::union_type ? 1 : 0;
    for (std::size_t i = first; i < cell.column->members.size(); ++i)
      add_without_unions(out.member(i - first), cell.field(i));
    out.end_record();
  }
}

Expression extract_union(Call& call) {
  const Type& type = call[0].type;
  const Type result = without_unions(type);
  if (result == type || (call.size() == 2 && type.kind != Kind::union_type)) call.reject(0, "a uniontype");
  if (call.size() == 1)
    return call.native(result, [](Cell value, ColumnBuilder& out) { add_without_unions(out, value); });
  const Value tag = call.constant(1, Kind::bigint);
  const std::size_t chosen =
      tag.is_null() ? type.members.size() : static_cast<std::size_t>(std::get<std::int64_t>(tag.data));
  if (chosen >= type.members.size())
    throw Error("the tag of extract_union must be from 0 to {}", type.members.size() - 1);
  return call.native(type.members[chosen], {call[0]}, [chosen](Cell value) { return value.field(chosen + 1); });
}

Expression map_side(Call& call, std::size_t side) {
  const Expression given = collection_argument(call, 0, Kind::map);
  return call.native(array_of(given.type.members[side]), {given},
                     [side](std::optional<Cell> entries, ColumnBuilder& out) {
                       for (std::size_t i = 0; entries && i < entries->size(); ++i)
                         out.member(0).add(side == 0 ? entries->element(i) : entries->map_value(i));
                       out.end_list();
                     });
}

constexpr auto table = std::to_array<Function>({
    {"array", "[value...]", "Makes an array of the values.", array},
    {"map", "[key, value...]", "Makes a map of keys and values. A repeated key takes its last value.", map},
    {"struct", "value...", "Makes a struct whose fields are named col1, col2 and so on.", unnamed_struct},
    {"named_struct", "name, value, ...", "Makes a struct with these names and values.", named_struct},
    {"create_union", "tag, value...",
     "Makes a union of the values' types, which holds the one that the tag picks, from 0.", create_union},
    {"extract_union", "value[, tag]",
     "Returns one alternative of a union, or the value with each union in it as a struct of tag_0, tag_1 and so on.",
     extract_union},
    {"map_keys", "map", "Returns a map's keys as an array.", [](Call& call) { return map_side(call, 0); }},
    {"map_values", "map", "Returns a map's values as an array.", [](Call& call) { return map_side(call, 1); }},
    {"$order_key", "value", "", order_key},
});

}  // namespace

Functions constructors() { return table; }

}  // namespace rowpipe::functions
