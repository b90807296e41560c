#include "hiveql/binder/join.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "hiveql/binder/join_condition.hpp"

namespace rowpipe::binder {
namespace {

using JoinKind = step::Join::Kind;

JoinKind kind_of(const ast::Join& join) {
  using enum JoinKind;
  static constexpr std::array kinds{inner, inner, left, right, full, semi, anti};
  return kinds[std::to_underlying(join.kind)];
}

bool has_subquery(const ast::Expression& expression) {
  return expression.query != nullptr || std::ranges::any_of(expression.operands, has_subquery);
}

/// Marks the column of USING as merged, and gives it as it was.
Field take_field(Fields& fields, const ast::Name& name) {
  const Field* found = find_field(fields, "", name.text, name.position);
  if (found == nullptr) throw_unknown_column(fields, "", name.text, name.position);
  Field field = *found;
  fields[static_cast<std::size_t>(found - fields.data())].qualified_only = true;
  return field;
}

Rows bind_using(Statement& statement, Rows left, Rows right, const ast::Join& join) {
  Graph& graph = statement.graph;
  const JoinKind kind = kind_of(join);
  const Fields left_fields = left.fields;
  Terms equalities;
  Terms merged;
  Fields fields;
  for (const ast::Name& name : join.using_columns) {
    const Field from_left = take_field(left.fields, name);
    const Terms sides{graph.term(from_left.column), graph.term(take_field(right.fields, name).column)};
    equalities.push_back(statement.call(name.position, "=", sides));
    merged.push_back(kind == JoinKind::full ? statement.call(name.position, "coalesce", sides)
                                            : sides[kind == JoinKind::right ? 1 : 0]);
    fields.push_back({.name = name.text});
  }
  Term condition = equalities.size() == 1 ? equalities[0] : statement.call(join.position, "and", equalities);
  const Relation* relation = graph.add(step::Join{kind, std::move(condition)}, {left.relation, right.relation});
  if (relation->as<step::Join>()->only_tests()) return {relation, left_fields};

  const Columns columns = graph.compute(relation, std::move(merged));
  for (std::size_t index = 0; index < columns.size(); ++index) fields[index].column = columns[index];
  fields.append_range(left.fields);
  fields.append_range(right.fields);
  return {relation, std::move(fields)};
}

}  // namespace

Rows bind_join(const Context& context, Rows left, Rows right, const ast::Join& join) {
  if (!join.using_columns.empty()) return bind_using(context.statement, std::move(left), std::move(right), join);
  Graph& graph = context.statement.graph;
  std::vector inputs{left.relation, right.relation};
  step::Join step{.kind = kind_of(join)};
  Fields both = left.fields;
  both.append_range(right.fields);
  if (join.on && step.kind == JoinKind::inner && has_subquery(*join.on)) {
    ExpressionBinder binder(context, {graph.add(step, inputs), both});
    binder.filter(*join.on);
    return {binder.relation(), std::move(both)};
  }
  if (join.on) {
    ExpressionBinder binder(context, {.fields = both});
    if (step.kind == JoinKind::inner) {
      step.condition = bind_inner_condition(binder, *join.on, inputs);
    } else {
      bind_join_condition(binder, *join.on, step, inputs);
    }
  }
  Fields fields = step.only_tests() ? std::move(left.fields) : std::move(both);
  return {graph.add(std::move(step), inputs), std::move(fields)};
}

}  // namespace rowpipe::binder
