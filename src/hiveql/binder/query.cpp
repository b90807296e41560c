#include "hiveql/binder/query.hpp"

#include <ranges>

#include "functions/coercion.hpp"
#include "hiveql/binder/depth.hpp"
#include "hiveql/binder/expression_binder.hpp"
#include "hiveql/binder/ordering.hpp"
#include "hiveql/binder/select.hpp"

namespace rowpipe::binder {
namespace {

Rows bind_values(const Context& context, const ast::Values& values) {
  Statement& statement = context.statement;
  ExpressionBinder binder({.statement = statement, .database = context.database}, {});
  std::vector<Terms> rows;
  std::vector<Type> types(values.rows[0].size(), {.kind = Kind::null});
  for (const std::vector<ast::Expression>& written : values.rows) {
    Terms& row = rows.emplace_back();
    for (const auto [expression, type] : std::views::zip(written, types)) {
      const Type& found = row.emplace_back(binder.bind(expression)).value.type;
      const std::optional<Type> common = functions::common_type(type, found);
      // Scalars of any types meet as text, which is how Hive holds the values of an INSERT.
      if (!common && (type.is_nested() || found.is_nested())) {
        throw ErrorAt(expression.position, "this column of VALUES holds both {} and {}", to_string(type),
                      to_string(found));
      }
      type = common.value_or(Type{});
    }
  }
  step::Values listed;
  for (const auto [row, written] : std::views::zip(rows, values.rows)) {
    functions::Expressions& cells = listed.rows.emplace_back();
    for (const auto [term, expression, type] : std::views::zip(row, written, types)) {
      cells.push_back(statement.cast(expression.position, std::move(term), type).value);
    }
  }
  Fields fields;
  for (const Type& type : types) {
    const std::string name = formatted("col{}", fields.size() + 1);
    fields.push_back({.name = name, .column = statement.graph.add_column({name, type})});
  }
  listed.columns = columns_of(fields);
  return {statement.graph.add(std::move(listed), {}), std::move(fields)};
}

step::Combine::Kind kind_of(const ast::SetOperation& operation) {
  using enum step::Combine::Kind;
  if (operation.kind == ast::SetOperation::Kind::unite) return union_all;
  if (operation.kind == ast::SetOperation::Kind::intersect) return operation.all ? intersect_all : intersect;
  return operation.all ? except_all : except;
}

Rows bind_set_operation(const Context& context, const ast::SetOperation& operation) {
  Graph& graph = context.statement.graph;
  std::vector<Rows> operands;
  std::vector<Type> types;
  for (const ast::QueryPtr& query : operation.operands) {
    const Fields& fields = operands.emplace_back(bind_query(context, *query)).fields;
    if (operands.size() == 1) types.resize(fields.size(), {.kind = Kind::null});
    if (fields.size() != types.size()) {
      throw ErrorAt(query->position, "this side of the set operation has {} and the first has {}",
                    counted(fields.size(), "column"), types.size());
    }
    for (const auto [field, type] : std::views::zip(fields, types)) {
      const Type& found = graph.column(field.column).type;
      const std::optional<Type> common = functions::union_type(type, found);
      if (!common) {
        throw ErrorAt(query->position,
                      "column {} is {} on this side of the set operation and {} before it\n  hint: add a CAST",
                      printable(field.name), to_string(found), to_string(type));
      }
      type = *common;
    }
  }

  step::Combine combine{.kind = kind_of(operation)};
  std::vector<const Relation*> inputs;
  for (const auto [rows, query] : std::views::zip(operands, operation.operands)) {
    cast_fields(context.statement, rows, types, query->position);
    combine.operands.push_back(columns_of(rows.fields));
    inputs.push_back(rows.relation);
  }
  Fields fields;
  for (const auto [field, type] : std::views::zip(operands[0].fields, types)) {
    fields.push_back({.name = field.name, .column = graph.add_column({field.name, type})});
  }
  combine.columns = columns_of(fields);
  const Relation* relation = graph.add(std::move(combine), std::move(inputs));
  if (operation.kind == ast::SetOperation::Kind::unite && !operation.all) {
    relation = graph.add(step::Aggregate{.keys = columns_of(fields)}, {relation});
  }
  return {relation, std::move(fields)};
}

Rows bind_body(const Context& context, const ast::Query& query) {
  if (const auto* select = std::get_if<ast::Select>(&query.body)) return bind_select(context, query, *select);
  Rows rows;
  if (const auto* operation = std::get_if<ast::SetOperation>(&query.body)) {
    rows = bind_set_operation(context, *operation);
  } else if (const auto* values = std::get_if<ast::Values>(&query.body)) {
    rows = bind_values(context, *values);
  } else {
    rows = bind_query(context, *std::get<ast::QueryPtr>(query.body));
  }
  return bind_ordering(context, std::move(rows), query);
}

}  // namespace

WithQueries::WithQueries(Context around, std::span<const ast::NamedQuery> queries) : around_(std::move(around)) {
  for (const ast::NamedQuery& query : queries) {
    if (!entries_.emplace(query.name.text, Entry{.query = &query}).second) {
      throw ErrorAt(query.name.position, "two WITH queries are named {}", printable(query.name.text));
    }
  }
}

Context WithQueries::context() {
  Context within = around_;
  if (!entries_.empty()) within.with = this;
  return within;
}

const Rows* WithQueries::find(const std::string& name) {
  const auto found = entries_.find(name);
  if (found != entries_.end()) {
    Entry& entry = found->second;
    if (!std::exchange(entry.started, true)) {
      // Its uses share one node, which cannot depend on the row of an enclosing query.
      Context uncorrelated = context();
      uncorrelated.outer = nullptr;
      entry.rows = bind_query(uncorrelated, *entry.query->query);
      rename_fields(entry.rows->fields, entry.query->columns);
    }
    if (entry.rows) return &*entry.rows;
  }
  return around_.with != nullptr ? around_.with->find(name) : nullptr;
}

std::vector<std::string> WithQueries::names() const {
  std::vector<std::string> all = around_.with != nullptr ? around_.with->names() : std::vector<std::string>{};
  all.append_range(entries_ | std::views::keys);
  return all;
}

Rows bind_query(const Context& context, const ast::Query& query) {
  const Statement::Level level(context.statement, query.position);
  WithQueries with(context, query.with);
  Rows rows = bind_body(with.context(), query);
  check_depth(*rows.relation, query.position);
  return rows;
}

void cast_fields(Statement& statement, Rows& rows, std::span<const Type> types, const Position& position) {
  Terms terms;
  for (const auto [field, type] : std::views::zip(rows.fields, types)) {
    terms.push_back(statement.cast(position, statement.graph.term(field.column), type));
  }
  const Columns columns = statement.graph.compute(rows.relation, std::move(terms));
  for (const auto [field, column] : std::views::zip(rows.fields, columns)) {
    field.column = column;
    statement.graph.suggest_name(column, field.name);
  }
}

}  // namespace rowpipe::binder
