#include <algorithm>

#include "functions/collections/cells.hpp"
#include "functions/families.hpp"

namespace rowpipe::functions {
namespace {

Expression array_argument(const Call& call) { return collection_argument(call, 0, Kind::array); }

void add_array(ColumnBuilder& out, const std::vector<Cell>& elements) {
  for (const Cell element : elements) out.member(0).add(element);
  out.end_list();
}

template <class Test>
void add_those(ColumnBuilder& out, Cell array, Test keeps) {
  for (std::size_t i = 0; i < array.size(); ++i) {
    if (keeps(array.element(i))) out.member(0).add(array.element(i));
  }
  out.end_list();
}

/// An array and a value, or two arrays, cast so that the elements have one type.
Expressions matched(const Call& call, bool second_is_array) {
  const Expression array = array_argument(call);
  const Type& element = array.type.members[0];
  const Type other = second_is_array ? collection_argument(call, 1, Kind::array).type.members[0] : call[1].type;
  const std::optional<Type> common = common_type(element, call[1].type.kind == Kind::null ? element : other);
  // As text, 1.0 would not be 1.
  const auto has_fraction = [](const Type& type) { return type.is_floating() || type.scale > 0; };
  if (!common || (common->is_text() && (has_fraction(element) || has_fraction(other))))
    call.reject(1, to_string(second_is_array ? array.type : element));
  return {call.cast(array, array_of(*common)), call.cast(call[1], second_is_array ? array_of(*common) : *common)};
}

/// From 1, or 0 for none.
std::int64_t position_of(Cell array, Cell value) {
  for (std::size_t i = 0; i < array.size(); ++i) {
    if (compare(array.element(i), value) == 0) return static_cast<std::int64_t>(i + 1);
  }
  return 0;
}

Expression size(Call& call) {
  return call.native(
      Kind::integer, {call[0].type.kind == Kind::map ? call[0] : array_argument(call)},
      [](std::optional<Cell> collection) { return collection ? static_cast<std::int64_t>(collection->size()) : -1; });
}

/// Sorts by these fields of the elements, or by the elements themselves if there are none.
Expression sorted(Call& call, const Expression& given, const std::vector<std::size_t>& fields, bool descending) {
  return call.native(given.type, {given},
                     [fields, descending, elements = std::vector<Cell>()](Cell array, ColumnBuilder& out) mutable {
                       elements.clear();
                       for (std::size_t i = 0; i < array.size(); ++i) elements.push_back(array.element(i));
                       std::ranges::sort(elements, [&](Cell left, Cell right) {
                         const bool whole = fields.empty() || left.is_null() || right.is_null();
                         int order = whole ? compare(left, right) : 0;
                         for (std::size_t i = 0; !whole && order == 0 && i < fields.size(); ++i)
                           order = compare(left.field(fields[i]), right.field(fields[i]));
                         return order == 0 ? left.row < right.row : (order > 0) == descending;
                       });
                       add_array(out, elements);
                     });
}

Expression sort_array_by(Call& call) {
  const Expression array = array_argument(call);
  const Type& element = array.type.members[0];
  if (element.kind != Kind::structure) call.reject(0, "an array of structs");
  std::vector<std::size_t> fields;
  bool descending = false;
  for (std::size_t i = 1; i < call.size(); ++i) {
    const Value given = call.constant(i, Kind::string);
    const std::string name = given.is_null() ? "" : to_lower(std::get<std::string>(given.data));
    if (i > 1 && i + 1 == call.size() && (name == "asc" || name == "desc")) {
      descending = name == "desc";
      break;
    }
    const auto found = std::ranges::find(element.names, name, to_lower);
    if (found == element.names.end()) throw Error("there is no field {} in {}", printable(name), to_string(element));
    fields.push_back(static_cast<std::size_t>(found - element.names.begin()));
  }
  return sorted(call, array, fields, descending);
}

Expression extreme(Call& call, bool largest) {
  const Expression given = array_argument(call);
  return call.native(given.type.members[0], {given}, [largest](Cell array) {
    std::optional<Cell> best;
    for (std::size_t i = 0; i < array.size(); ++i) {
      const Cell element = array.element(i);
      if (!element.is_null() && (!best || (largest ? compare(element, *best) : compare(*best, element)) > 0))
        best = element;
    }
    return best;
  });
}

Expression array_join(Call& call) {
  Expression given = array_argument(call);
  if (given.type.members[0].is_nested()) call.reject(0, "an array of scalars");
  if (given.type.members[0].kind == Kind::decimal) {
    given = transform_elements(given, [&](const Expression& number) { return call.call("$json", {number}); });
  }
  call.default_to(2, literal({}, {}));
  return call.native(Kind::string, {call.cast(given, array_of({})), call.as(1, Kind::string), call.as(2, Kind::string)},
                     [](Cell array, std::string_view separator, std::optional<std::string_view> for_null, Buffer& out) {
                       const std::size_t start = out.size();
                       bool first = true;
                       for (std::size_t i = 0; i < array.size(); ++i) {
                         const Cell element = array.element(i);
                         const auto text = element.is_null() ? for_null : element.get<std::string_view>();
                         if (!text) continue;
                         if (!std::exchange(first, false)) out.append(separator);
                         out.append(*text);
                         check_string_size(out.size() - start);
                       }
                       return array.size() > 0;
                     });
}

Expression array_slice(Call& call) {
  call.refuses_some({1, 2});
  const Expression given = array_argument(call);
  return call.native(given.type, {given, call.as(1, Kind::integer), call.as(2, Kind::integer)},
                     [](Cell array, std::int64_t start, std::int64_t length, ColumnBuilder& out) {
                       if (start + length <= static_cast<std::int64_t>(array.size())) {
                         if (start < 0 || length < 0)
                           throw Error("array_slice cannot take {} elements from position {}", length, start);
                         for (std::int64_t i = start; i < start + length; ++i)
                           out.member(0).add(array.element(static_cast<std::size_t>(i)));
                       }
                       out.end_list();
                     });
}

Expression array_distinct(Call& call) {
  const Expression given = array_argument(call);
  return call.native(given.type, {given}, [seen = CellSet()](Cell array, ColumnBuilder& out) mutable {
    seen.clear();
    seen.insert_elements(array);
    add_array(out, seen.cells());
  });
}

Expression array_union(Call& call) {
  const Expressions arrays = matched(call, true);
  return call.native(arrays[0].type, arrays, [seen = CellSet()](Cell left, Cell right, ColumnBuilder& out) mutable {
    seen.clear();
    seen.insert_elements(left);
    seen.insert_elements(right);
    add_array(out, seen.cells());
  });
}

/// The distinct elements of one array that are in another, or else those that are not.
Expression sifted(Call& call, bool shared) {
  const Expressions arrays = matched(call, true);
  return call.native(arrays[0].type, arrays,
                     [shared, others = CellSet(), seen = CellSet()](Cell left, Cell right, ColumnBuilder& out) mutable {
                       others.clear();
                       others.insert_elements(right);
                       seen.clear();
                       for (std::size_t i = 0; i < left.size(); ++i) {
                         if (others.contains(left.element(i)) == shared) seen.insert(left.element(i));
                       }
                       add_array(out, seen.cells());
                     });
}

Expression array_remove(Call& call) {
  const Expressions arguments = matched(call, false);
  return call.native(arguments[0].type, arguments, [](Cell array, Cell value, ColumnBuilder& out) {
    add_those(out, array, [value](Cell element) { return compare(element, value) != 0; });
  });
}

Expression array_compact(Call& call) {
  const Expression given = array_argument(call);
  return call.native(given.type, {given}, [](Cell array, ColumnBuilder& out) {
    add_those(out, array, [](Cell element) { return !element.is_null(); });
  });
}

Expression array_append(Call& call) {
  const Expressions arguments = matched(call, false);
  return call.native(arguments[0].type, arguments, [](Cell array, Rest value, ColumnBuilder& out) {
    for (std::size_t i = 0; i < array.size(); ++i) out.member(0).add(array.element(i));
    out.member(0).add(value[0]);
    out.end_list();
  });
}

constexpr auto table = std::to_array<Function>({
    {"size", "collection", "Returns the number of elements in an array or entries in a map, or -1 for NULL.", size},
    {"array_contains", "array, value", "Returns whether the array holds the value. It is false if either is NULL.",
     [](Call& call) {
       return call.native(Kind::boolean, matched(call, false),
                          [](std::optional<Cell> array, std::optional<Cell> value) {
                            return array && value && position_of(*array, *value) > 0;
                          });
     }},
    {"array_position", "array, value",
     "Returns where the value first is in the array, from 1, or 0 if it is not there.",
     [](Call& call) {
       return call.native(Kind::integer, matched(call, false),
                          [](Cell array, Cell value) { return position_of(array, value); });
     }},
    {"sort_array", "array", "Sorts an array, with NULL first.",
     [](Call& call) { return sorted(call, array_argument(call), {}, false); }},
    {"sort_array_by", "array, field...[, 'ASC' or 'DESC']", "Sorts an array of structs by the named fields.",
     sort_array_by},
    {"array_min", "array", "Returns the smallest element that is not NULL.",
     [](Call& call) { return extreme(call, false); }},
    {"array_max", "array", "Returns the largest element that is not NULL.",
     [](Call& call) { return extreme(call, true); }},
    {"array_join", "array, separator[, for_null]",
     "Joins the elements as text. NULL elements are skipped, unless a text for them is given.", array_join},
    {"array_slice", "array, start, length",
     "Returns `length` elements from a position counted from 0, or none if the array ends sooner.", array_slice},
    {"array_distinct", "array", "Returns the array without its repeats.", array_distinct},
    {"array_union", "first, second", "Returns the distinct elements of two arrays.", array_union},
    {"array_intersect", "first, second", "Returns the distinct elements that are in both arrays.",
     [](Call& call) { return sifted(call, true); }},
    {"array_except", "first, second", "Returns the distinct elements of the first array that the second lacks.",
     [](Call& call) { return sifted(call, false); }},
    {"array_remove", "array, value", "Returns the array without the elements that equal the value.", array_remove},
    {"array_compact", "array", "Returns the array without its NULL elements.", array_compact},
    {"array_append", "array, value", "Returns the array with the value added at its end.", array_append},
});

}  // namespace

Functions arrays() { return table; }

}  // namespace rowpipe::functions
