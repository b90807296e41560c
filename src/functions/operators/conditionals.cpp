#include "functions/call.hpp"
#include "functions/families.hpp"

namespace rowpipe::functions {
namespace {

/// CASE over the arguments from `first`: tests and results in turn, and perhaps a last result.
/// `test_at` gives the SQL of the condition for the test at an index.
Expression choose(const Call& call, std::size_t first, const std::function<std::string(std::size_t)>& test_at) {
  Expressions results;
  for (std::size_t i = first + 1; i < call.size(); i += 2) results.push_back(call[i]);
  const std::size_t branches = results.size();
  if ((call.size() - first) % 2 == 1) results.push_back(call[call.size() - 1]);
  results = call.unify(std::move(results));

  std::string sql = "(CASE";
  for (std::size_t i = 0; i < branches; ++i)
    sql += formatted(" WHEN {} THEN {}", test_at(first + (2 * i)), results[i].sql);
  if (results.size() > branches) sql += " ELSE " + results.back().sql;
  return Call::sql(results[0].type, sql + " END)");
}

Expression searched_case(Call& call) {
  return choose(call, 0, [&](std::size_t index) { return call.as(index, Kind::boolean).sql; });
}

Expression simple_case(Call& call) {
  Expressions compared{call[0]};
  for (std::size_t i = 1; i + 1 < call.size(); i += 2) compared.push_back(call[i]);
  const auto is_text = [](const Expression& each) { return each.type.is_text(); };
  if (is_text(call[0]) && std::ranges::count_if(compared, is_text) > 1) {
    // A number among the values must not make numbers of the others.
    return evaluate_once(call[0], [&](const Expression& value) {
      return choose(call, 1, [&](std::size_t index) { return call.call("=", {value, call[index]}).sql; });
    });
  }
  compared = call.comparable(std::move(compared));
  return evaluate_once(compared[0], [&](const Expression& value) {
    return choose(call, 1, [&](std::size_t index) { return value.sql + " = " + compared[(index + 1) / 2].sql; });
  });
}

Expression coalesce(Call& call) {
  const Expressions values = call.unify(call.arguments());
  return Call::sql(values[0].type, "coalesce(" + join_sql(values) + ")");
}

Expression null_if(Call& call) {
  return evaluate_once(call[0], [&](const Expression& value) {
    return call.call("if", {call.call("=", {value, call[1]}), literal({}, value.type), value});
  });
}

Expression index(Call& call) {
  const Type& type = call[0].type;
  if (type.kind == Kind::array) {
    return call.native(type.members[0], {call[0], call.as(1, Kind::bigint)},
                       [](Cell array, std::int64_t position, ColumnBuilder& out) {
                         const auto at = static_cast<std::size_t>(position);
                         at < array.size() ? out.add(array.element(at)) : out.add_null();
                       });
  }
  if (type.kind != Kind::map) throw Error("[] needs an array or a map, not {}", to_string(type));
  // A key of another type must not be cut or wrapped into a match.
  Type wider = type;
  wider.members[0] = (type.members[0].is_text() ? common_type : comparison_type)(type.members[0], call[1].type)
                         .value_or(type.members[0]);
  return call.native(type.members[1], {call.cast(call[0], wider), call.as(1, wider.members[0])},
                     [](Cell map, Cell key, ColumnBuilder& out) {
                       std::size_t at = 0;
                       while (at < map.size() && compare(map.element(at), key) != 0) ++at;
                       at < map.size() ? out.add(map.map_value(at)) : out.add_null();
                     });
}

Expression at_least_one(Call& call) {
  return call.native(call[0].type, [](std::optional<Cell> array, ColumnBuilder& out) {
    if (array && array->size() > 0) {
      out.add(*array);
    } else {
      out.member(0).add_null();
      out.end_list();
    }
  });
}

constexpr auto table = std::to_array<Function>({
    {"if", "condition, a, b", "Returns a if the condition is true, and b if it is false or NULL.", searched_case},
    {"when", "condition, result...",
     "Written CASE WHEN condition THEN result ... [ELSE result] END. Returns the first result whose condition holds.",
     searched_case},
    {"case", "a, value, result...",
     "Written CASE a WHEN value THEN result ... [ELSE result] END. Returns the first result whose value equals a.",
     simple_case},
    {"coalesce nvl", "value...", "Returns the first value that is not NULL.", coalesce},
    {"nullif", "a, b", "Returns NULL if a equals b, and otherwise a.", null_if},
    {"index", "collection, key",
     "Written collection[key]. Returns an array's element, from 0, or a map's value, or NULL.", index},
    {"$at_least_one", "array", "Returns the array, or [NULL] if it is empty or NULL.", at_least_one},
});

}  // namespace

Functions conditionals() { return table; }

}  // namespace rowpipe::functions
