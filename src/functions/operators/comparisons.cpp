#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "functions/call.hpp"
#include "functions/families.hpp"
#include "functions/may_fail.hpp"

namespace rowpipe::functions {
namespace {

Expression truth(std::string sql) { return Call::sql(Kind::boolean, "(" + std::move(sql) + ")"); }

/// AND or OR. DuckDB plans one in time quadratic in its terms, so a long one goes in groups that it cannot merge.
Expression joined(Expressions terms, std::string_view word) {
  constexpr std::size_t most_terms = 100;
  while (terms.size() > most_terms) {
    Expressions groups;
    for (const auto group : std::views::chunk(terms, most_terms)) {
      groups.push_back(truth(formatted("({}) = true", join_sql({group.begin(), group.end()}, word))));
    }
    terms = std::move(groups);
  }
  return truth(join_sql(terms, word));
}

Expressions operands_of(Call& call) {
  Expressions operands = call.comparable(call.arguments());
  for (Expression& operand : operands) operand = call.call("$order_key", {std::move(operand)});
  return operands;
}

/// These stay DuckDB's own operators, so that a join can hash or sort on them.
Expression relation(Call& call, std::string_view operation) {
  return truth(join_sql(operands_of(call), formatted(" {} ", operation)));
}

Expression ordering(Call& call) { return relation(call, call.name()); }

Expression between(Call& call) {
  const Expressions operands = operands_of(call);
  return evaluate_once(operands[0], [&](const Expression& value) {
    return truth(formatted("{0} >= {1} AND {0} <= {2}", value.sql, operands[1].sql, operands[2].sql));
  });
}

/// Unlike SQL's, Hive's is NULL whenever a bound is.
Expression not_between(Call& call) {
  const Expressions operands = operands_of(call);
  return evaluate_once(operands[0], [&](const Expression& value) {
    return truth(formatted("({0} < {1})::INT + ({0} > {2})::INT > 0", value.sql, operands[1].sql, operands[2].sql));
  });
}

template <class T>
struct TransparentHash : std::hash<T> {
  using is_transparent = void;
};

/// IN for a long list of constants, by a hash table.
template <class Stored, class Parameter>
Expression in_set(Call& call, const Expressions& operands) {
  auto members = std::make_shared<std::unordered_set<Stored, TransparentHash<Parameter>, std::equal_to<>>>();
  std::optional<bool> otherwise = false;
  for (const Expression& member : std::span(operands).subspan(1)) {
    if (const auto* value = std::get_if<Stored>(&member.constant->data)) {
      members->insert(*value);
    } else {
      otherwise.reset();
    }
  }
  return call.native(Kind::boolean, {operands[0]}, [members, otherwise](Parameter value) {
    return members->contains(value) ? std::optional(true) : otherwise;
  });
}

/// (a, b) IN ((1, 2), ...) compares field by field, so a NULL in one leaves the answer open.
Expression in_tuples(const Call& call, const Expressions& operands) {
  return evaluate_once(operands[0], [&](const Expression& tuple) {
    Expressions matches;
    for (const Expression& member : std::span(operands).subspan(1)) {
      matches.push_back(evaluate_once(member, [&](const Expression& other) {
        Expressions fields;
        for (std::size_t i = 0; i < tuple.type.members.size(); ++i) {
          fields.push_back(call.call("=", {field_at(tuple, i), field_at(other, i)}));
        }
        return joined(std::move(fields), " AND ");
      }));
    }
    return joined(std::move(matches), " OR ");
  });
}

/// Tuples with no NULL in them are equal if their bytes are, so a long list of them can be a hash table too.
Expression in_many_tuples(const Call& call, const Expressions& operands) {
  const auto is_whole = [](const Expression& tuple) {
    return tuple.constant && !tuple.constant->is_null() &&
           std::ranges::none_of(std::get<Value::List>(tuple.constant->data), &Value::is_null);
  };
  const auto has_one_spelling = [](const Type& type) { return !type.is_nested() && !type.is_floating(); };
  if (!std::ranges::all_of(std::span(operands).subspan(1), is_whole) ||
      !std::ranges::all_of(operands[0].type.members, has_one_spelling)) {
    return in_tuples(call, operands);
  }
  return evaluate_once(operands[0], [&](const Expression& tuple) {
    Expressions all = operands;
    all[0] = tuple;
    Expressions packed;
    for (const Expression& each : all) packed.push_back(call.call("$pack", {each}));
    Expressions known;
    for (std::size_t i = 0; i < tuple.type.members.size(); ++i)
      known.push_back(call.call("isnotnull", {field_at(tuple, i)}));
    return call.call("if",
                     {joined(std::move(known), " AND "), call.call("in", std::move(packed)), in_tuples(call, all)});
  });
}

/// In `text IN ('a', 1)`, the number must not make numbers of the other members.
std::optional<Expression> in_mixed_list(const Call& call) {
  if (!call[0].type.is_text()) return std::nullopt;
  Expressions texts;
  Expressions others;
  for (const Expression& member : std::span(call.arguments()).subspan(1)) {
    (member.type.is_text() || member.type.kind == Kind::null ? texts : others).push_back(member);
  }
  if (texts.empty() || others.empty()) return std::nullopt;
  return evaluate_once(call[0], [&](const Expression& value) {
    texts.insert(texts.begin(), value);
    others.insert(others.begin(), value);
    return call.call("or", {call.call("in", texts), call.call("in", others)});
  });
}

Expression in(Call& call) {
  constexpr std::size_t long_list = 8;
  if (std::optional<Expression> apart = in_mixed_list(call)) return *std::move(apart);
  const Expressions compared = call.comparable(call.arguments());
  if (compared[0].type.kind == Kind::structure) {
    return compared.size() > long_list ? in_many_tuples(call, compared) : in_tuples(call, compared);
  }
  // A literal that is not of the type, as in `id IN ('1', 'none')`, is left out rather than read as NULL.
  const auto is_null = [](const Expression& value) { return value.constant && value.constant->is_null(); };
  Expressions operands{compared[0]};
  for (std::size_t i = 1; i < compared.size(); ++i) {
    if (!is_null(compared[i]) || is_null(call[i])) operands.push_back(compared[i]);
  }
  if (operands.size() == 1) operands = compared;
  const auto is_listable = [](const Expression& member) {
    if (!member.constant) return false;
    // NOLINTNEXTLINE(misc-redundant-expression): NaN, which IN finds, would never be found in the table.
    return *member.constant == *member.constant;
  };
  if (operands.size() > long_list && std::ranges::all_of(std::span(operands).subspan(1), is_listable)) {
    switch (storage_of(operands[0].type.kind)) {
      case Storage::int64:
        return in_set<std::int64_t, std::int64_t>(call, operands);
      case Storage::float64:
        return in_set<double, double>(call, operands);
      case Storage::int128:
        return in_set<Int128, Int128>(call, operands);
      case Storage::bytes:
        return in_set<std::string, std::string_view>(call, operands);
      default:
        break;
    }
  }
  const std::string value = operands[0].sql;
  operands.erase(operands.begin());
  return truth(formatted("{} IN ({})", value, join_sql(operands)));
}

Expression connective(Call& call) {
  const bool is_and = call.name() == "and";
  const std::string_view word = is_and ? " AND " : " OR ";
  const Expressions& operands = call.arguments();
  // A volatile term cannot be repeated as a guard, so the terms up to it are worked out first.
  if (const auto count = std::ranges::count_if(operands, &Expression::is_volatile); count > 1) {
    auto middle = operands.begin();
    for (auto left = count / 2; left > 0; ++middle) left -= middle->is_volatile ? 1 : 0;
    const auto part = [&](Expressions some) {
      return some.size() == 1 ? call.cast(some[0], Kind::boolean) : call.call(call.name(), std::move(some));
    };
    return evaluate_once(part({operands.begin(), middle}), [&](Expression first) {
      first.is_volatile = false;
      return part({first, part({middle, operands.end()})});
    });
  }
  Expressions terms;
  Expressions harmless;  // Terms that may fail do not guard each other, which would double the SQL with each.
  for (const Expression& operand : operands) {
    Expression term = call.cast(operand, Kind::boolean);
    const Expressions& guards = term.is_volatile ? terms : harmless;
    if (!term.is_volatile && !may_fail(term)) {
      harmless.push_back(term);
    } else if (!guards.empty()) {
      // DuckDB reorders terms, but this one must not run where those before it settle the answer.
      term.sql = formatted("CASE WHEN ({0}) = {1} THEN {1} ELSE {2} END", join_sql(guards, word), !is_and, term.sql);
    }
    terms.push_back(std::move(term));
  }
  return joined(std::move(terms), word);
}

Expression truth_test(Call& call, std::string_view test) {
  return truth(formatted("{} IS {}", call.cast(call[0], Kind::boolean).sql, test));
}

constexpr auto table = std::to_array<Function>({
    {"= ==", "a, b", "Returns whether a equals b, or NULL if either is NULL.",
     [](Call& call) { return relation(call, "="); }},
    {"<> !=", "a, b", "Returns whether a differs from b, or NULL if either is NULL.",
     [](Call& call) { return relation(call, "<>"); }},
    {"<=>", "a, b", "Returns whether a equals b, where NULL equals only NULL.",
     [](Call& call) { return relation(call, "IS NOT DISTINCT FROM"); }},
    {"<", "a, b", "Returns whether a is less than b.", ordering},
    {"<=", "a, b", "Returns whether a is at most b.", ordering},
    {">", "a, b", "Returns whether a is greater than b.", ordering},
    {">=", "a, b", "Returns whether a is at least b.", ordering},
    {"between", "a, low, high", "Written a BETWEEN low AND high. Both ends are included.", between},
    {"$not_between", "a, low, high", "Written a NOT BETWEEN low AND high.", not_between},
    {"in", "a, value...", "Written a IN (value, ...). Returns NULL if none matches and one is NULL.", in},
    {"and", "a, b...", "Returns false if any operand is false, else NULL if any is NULL, else true.", connective},
    {"or", "a, b...", "Returns true if any operand is true, else NULL if any is NULL, else false.", connective},
    {"not !", "a", "Returns the opposite of a, or NULL for NULL.",
     [](Call& call) { return truth("NOT " + call.cast(call[0], Kind::boolean).sql); }},
    {"isnull", "a", "Returns whether a is NULL.", [](Call& call) { return truth(call[0].sql + " IS NULL"); }},
    {"isnotnull", "a", "Returns whether a is not NULL.",
     [](Call& call) { return truth(call[0].sql + " IS NOT NULL"); }},
    {"istrue", "a", "Returns whether a is true.", [](Call& call) { return truth_test(call, "TRUE"); }},
    {"isnottrue", "a", "Returns whether a is false or NULL.", [](Call& call) { return truth_test(call, "NOT TRUE"); }},
    {"isfalse", "a", "Returns whether a is false.", [](Call& call) { return truth_test(call, "FALSE"); }},
    {"isnotfalse", "a", "Returns whether a is true or NULL.", [](Call& call) { return truth_test(call, "NOT FALSE"); }},
});

}  // namespace

Functions comparisons() { return table; }

}  // namespace rowpipe::functions
