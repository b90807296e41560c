#include "hiveql/binder/spread_join.hpp"

#include <algorithm>
#include <ranges>

#include "hiveql/binder/condition.hpp"

namespace rowpipe::binder {
namespace {

using JoinKind = step::Join::Kind;

/// Values of two sides that are equal in each pair of rows that match, cast to the types in which they are compared.
struct Keys {
  Terms left;
  Terms right;
};

bool is_of(const Term& term, const Relation& side) {
  return !term.uses.empty() && std::ranges::includes(side.columns, term.uses);
}

Keys find_keys(Statement& statement, const Terms& tests, const Relation& left, const Relation& right) {
  Keys keys;
  for (const Term& test : tests) {
    if (!test.predicate || (test.predicate->name != "=" && test.predicate->name != "<=>")) continue;
    Term one = test.predicate->operands[0];
    Term other = test.predicate->operands[1];
    statement.lowering.make_comparable(one.value, other.value);
    if (is_of(one, right)) std::swap(one, other);
    if (!is_of(one, left) || !is_of(other, right)) continue;
    keys.left.push_back(std::move(one));
    keys.right.push_back(std::move(other));
  }
  return keys;
}

/// A volatile key, such as a user's function, may be computed only once, so it becomes a column of its side. Those
/// that no other test guards come first.
void settle_volatile_keys(Statement& statement, Term& condition, const Relation*& left, const Relation*& right) {
  if (!condition.value.is_volatile) return;
  Graph& graph = statement.graph;
  Terms tests = conjuncts_of(condition);
  for (Term& test : tests) {
    const Keys keys = find_keys(statement, {test}, *left, *right);
    if (!test.value.is_volatile || keys.left.empty()) return;
    const Terms sides{graph.term(graph.compute(left, keys.left)[0]), graph.term(graph.compute(right, keys.right)[0])};
    test = statement.call({}, test.predicate->name, sides);
    condition = *conjunction(statement, tests);
  }
}

/// `x IN (rows)` is NULL, not false, if x is NULL and there are any rows, or if one of them is NULL. So each part gets
/// the rows that can equal its own, and also the first of all rows, which is NULL if any is.
const Relation* spread_in(Exchanges& exchanges, step::Subquery subquery, const Relation* left, const Relation* right) {
  Graph& graph = exchanges.graph;
  subquery.test.value.sql.resize(subquery.test.value.sql.rfind(' '));
  const Columns sought = graph.compute(left, {subquery.test});
  const Columns listed = graph.compute(right, {subquery.result});
  const Relation* first = spread_top(exchanges, {.keys = {{.column = listed[0]}}, .limit = {.count = 1}}, right);
  const step::Combine both{.operands = {listed, listed}, .columns = {graph.add_column(graph.column(listed[0]))}};
  right = exchanges.in_parts(both, {exchanges.by_keys(right, listed), exchanges.to_each(first)});
  subquery.test = graph.term(sought[0]);
  subquery.test.value.sql += " IN";
  subquery.result = graph.term(both.columns[0]);
  return exchanges.in_parts(std::move(subquery), {exchanges.by_keys(left, sought), right});
}

const Relation* spread_uncorrelated(Exchanges& exchanges, const step::Subquery& subquery, const Relation* left,
                                    const Relation* right) {
  const std::string& test = subquery.test.value.sql;
  if (is_in_one_task(*left)) return exchanges.in_one(subquery, {left, right});
  if (test == "EXISTS") right = spread_top(exchanges, {.limit = {.count = 1}}, right);
  // Two rows are enough for a scalar subquery to fail.
  if (test.empty() && !exchanges.is_small(*right)) right = spread_top(exchanges, {.limit = {.count = 2}}, right);
  if (exchanges.is_small(*right)) return exchanges.in_parts(subquery, {left, exchanges.to_each(right)});
  if (test.ends_with(" IN") && !subquery.result.value.type.is_nested()) {
    return spread_in(exchanges, subquery, left, right);
  }
  return exchanges.in_one(subquery, {left, right});
}

/// A subquery that reads the row around it stays in that row's fragment, down to the relations that do not.
class Correlated {
public:
  Correlated(Exchanges& exchanges, const Relation* outer, const RowMaker& spread)
      : exchanges_(exchanges), outer_(outer), spread_(spread) {}

  /// Small sources come to each part. One other may come by keys, if it is filtered by those straight away.
  const Relation* build(const step::Subquery& subquery, const Relation& query) {
    find_sources(query);
    const auto is_large = [&](const Source& source) { return !exchanges_.is_small(*source.rows); };
    const auto large = std::ranges::find_if(sources_, is_large);
    const bool spreads =
        large == sources_.end() || (!large->keys.left.empty() && std::ranges::count_if(sources_, is_large) == 1);
    if (!spreads) {
      outer_ = exchanges_.to_one(outer_);
    } else if (large != sources_.end()) {
      outer_ = exchanges_.by_terms(outer_, large->keys.left);
    }
    for (auto& [rows, keys] : sources_) {
      if (!spreads) {
        rows = exchanges_.to_one(rows);
      } else {
        rows = exchanges_.is_small(*rows) ? exchanges_.to_each(rows) : exchanges_.by_terms(rows, keys.right);
      }
    }
    Relation* relation = exchanges_.graph.add(subquery, {outer_, with_sources(query)});
    relation->by_part = spreads;
    return relation;
  }

private:
  struct Source {
    const Relation* rows = nullptr;
    Keys keys;
  };

  void find_sources(const Relation& relation) {
    for (const Relation* input : relation.inputs) {
      if (!input->outer_columns.empty()) {
        find_sources(*input);
        continue;
      }
      const auto* filter = relation.as<step::Filter>();
      Terms tests = filter != nullptr ? movable_tests(exchanges_.statement, filter->condition) : Terms{};
      const Relation* rows = spread_(*input, take_tests(tests, input->columns));
      sources_.emplace_back(rows, find_keys(exchanges_.statement, tests, *outer_, *rows));
    }
  }

  const Relation* with_sources(const Relation& relation) {
    if (relation.outer_columns.empty()) return sources_[next_source_++].rows;
    std::vector<const Relation*> inputs = relation.inputs;
    for (const Relation*& input : inputs) input = with_sources(*input);
    return exchanges_.graph.copy(relation, std::move(inputs));
  }

  Exchanges& exchanges_;
  const Relation* outer_;
  const RowMaker& spread_;
  std::vector<Source> sources_;
  std::size_t next_source_ = 0;
};

}  // namespace

Terms movable_tests(Statement& statement, const Term& condition) {
  Terms tests;
  for (Term& conjunct : conjuncts_of(condition)) {
    if (!conjunct.value.is_volatile) tests.push_back(statement.condition({}, std::move(conjunct)));
  }
  return tests;
}

Terms take_tests(Terms& tests, const ColumnSet& columns) {
  const auto rest = std::ranges::stable_partition(
      tests, [&](const Term& test) { return !std::ranges::includes(columns, test.uses); });
  Terms taken(std::from_range, rest | std::views::as_rvalue);
  tests.erase(rest.begin(), rest.end());
  return taken;
}

std::optional<Term> conjunction(Statement& statement, Terms tests) {
  if (tests.empty()) return std::nullopt;
  return tests.size() == 1 ? std::move(tests[0]) : statement.call({}, "and", std::move(tests));
}

const Relation* spread_join(Exchanges& exchanges, step::Join join, const Relation* left, const Relation* right) {
  if (is_in_one_task(*left) && is_in_one_task(*right)) return exchanges.in_one(std::move(join), {left, right});
  // A part cannot tell that a row which comes to all parts matches in none.
  const bool keeps_right = join.kind == JoinKind::right || join.kind == JoinKind::full;
  if (!keeps_right && !is_in_one_task(*left) && exchanges.is_small(*right)) {
    return exchanges.in_parts(std::move(join), {left, exchanges.to_each(right)});
  }
  const bool keeps_left = join.kind != JoinKind::inner && join.kind != JoinKind::right;
  if (!keeps_left && !is_in_one_task(*right) && exchanges.is_small(*left)) {
    return exchanges.in_parts(std::move(join), {exchanges.to_each(left), right});
  }
  if (join.condition) settle_volatile_keys(exchanges.statement, *join.condition, left, right);
  const Terms tests = join.condition ? movable_tests(exchanges.statement, *join.condition) : Terms{};
  const Keys keys = find_keys(exchanges.statement, tests, *left, *right);
  if (keys.left.empty()) return exchanges.in_one(std::move(join), {left, right});
  return exchanges.in_parts(std::move(join),
                            {exchanges.by_terms(left, keys.left), exchanges.by_terms(right, keys.right)});
}

const Relation* spread_inner_joins(Exchanges& exchanges, std::vector<const Relation*> inputs, Terms tests) {
  const Relation* joined = inputs.front();
  inputs.erase(inputs.begin());
  while (!inputs.empty()) {
    auto next = std::ranges::find_if(inputs, [&](const Relation* input) {
      return !find_keys(exchanges.statement, tests, *joined, *input).left.empty();
    });
    if (next == inputs.end()) next = inputs.begin();
    ColumnSet both = joined->columns;
    both.insert_range((*next)->columns);
    joined =
        spread_join(exchanges, {.condition = conjunction(exchanges.statement, take_tests(tests, both))}, joined, *next);
    inputs.erase(next);
  }
  return joined;
}

const Relation* spread_subquery(Exchanges& exchanges, const Relation& subquery, const Relation* rows,
                                const RowMaker& spread) {
  const auto& step = std::get<step::Subquery>(subquery.step);
  const Relation& query = *subquery.inputs[1];
  if (query.outer_columns.empty()) return spread_uncorrelated(exchanges, step, rows, spread(query, {}));
  return Correlated(exchanges, rows, spread).build(step, query);
}

const Relation* spread_top(Exchanges& exchanges, step::Top top, const Relation* rows) {
  if (!is_in_one_task(*rows)) {
    rows = exchanges.in_parts(step::Top{top.keys, {.count = top.limit.offset + top.limit.count}}, {rows});
  }
  return exchanges.in_one(std::move(top), {rows});
}

}  // namespace rowpipe::binder
