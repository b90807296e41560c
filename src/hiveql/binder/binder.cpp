#include "hiveql/binder/binder.hpp"

#include <algorithm>
#include <ranges>

#include "catalog/serde.hpp"
#include "hiveql/binder/expression_binder.hpp"
#include "hiveql/binder/planner.hpp"
#include "hiveql/binder/pruning.hpp"
#include "hiveql/binder/query.hpp"
#include "hiveql/binder/sample.hpp"
#include "hiveql/binder/spread.hpp"

namespace rowpipe::binder {
namespace {

/// An INT is its own hash, so the part that a shuffle by the bucket's number chooses is that bucket.
const Relation* into_buckets(Statement& statement, Rows rows, const Table& table, const Position& position) {
  const auto column = [&](const std::string& name) { return find_field(rows.fields, "", name, position)->column; };
  Terms keys;
  for (const std::string& name : table.bucket_columns) keys.push_back(statement.graph.term(column(name)));
  const Term bucket = bucket_of(statement, position, std::move(keys), &table, table.bucket_count);
  step::Sort sort{.distribute = statement.graph.compute(rows.relation, {bucket}), .parts = table.bucket_count};
  statement.graph.suggest_name(sort.distribute[0], "bucket");
  for (const auto& [name, descending] : table.sort_columns) {
    sort.keys.push_back({.column = column(name), .descending = descending, .nulls_first = !descending});
  }
  return statement.graph.add(std::move(sort), {rows.relation});
}

/// The rows as the target's columns.
Rows fit(Statement& statement, Rows rows, const Target& target) {
  const std::size_t expected = target.columns.empty() ? target.schema.size() : target.columns.size();
  if (rows.fields.size() != expected) {
    throw ErrorAt(target.position, "the query gives {}, but the INSERT into {} takes {}",
                  counted(rows.fields.size(), "column"), target.name, expected);
  }
  Fields fields;
  Terms terms;
  for (const Column& column : target.schema) {
    fields.push_back({.name = column.name, .column = fields.size()});
    terms.push_back(constant_term(functions::literal({}, column.type)));
  }
  std::vector<bool> filled(fields.size());
  for (std::size_t given = 0; given < expected; ++given) {
    std::size_t index = given;
    if (!target.columns.empty()) {
      const ast::Name& name = target.columns[given];
      const Field* field = find_field(fields, "", name.text, name.position);
      if (field == nullptr) throw_unknown_column(fields, "", name.text, name.position);
      index = field->column;
      if (filled[index]) throw ErrorAt(name.position, "column {} is listed twice", name.text);
      filled[index] = true;
    }
    const Column& column = target.schema[index];
    Term term = statement.graph.term(rows.fields[given].column);
    try {
      if (term.value.type != column.type) term.value = statement.lowering.cast(term.value, column.type);
    } catch (const Error&) {
      throw ErrorAt(target.position, "column {} of {} is {}, and the query gives it {}", column.name, target.name,
                    to_string(column.type), to_string(term.value.type));
    }
    terms[index] = std::move(term);
  }
  for (const auto [term, column] : std::views::zip(terms, target.schema)) {
    if (!std::ranges::contains(target.not_null, column.name)) continue;
    const functions::Expression name = functions::string_literal(formatted("{} of {}", column.name, target.name));
    term.value = statement.lowering.call("$not_null", {term.value, name});
  }
  const Columns columns = statement.graph.compute(rows.relation, std::move(terms));
  for (const auto [field, column] : std::views::zip(fields, columns)) {
    field.column = column;
    statement.graph.suggest_name(column, field.name);
  }
  rows.fields = std::move(fields);
  if (target.bucketed != nullptr) rows.relation = into_buckets(statement, rows, *target.bucketed, target.position);
  return rows;
}

}  // namespace

std::vector<Result> bind(std::span<const ast::NamedQuery> with, std::span<const Branch> branches,
                         const Environment& environment) {
  Statement statement(environment);
  for (const Branch& branch : branches) {
    if (const auto* select = std::get_if<ast::Select>(&branch.query->body))
      statement.shared_sources[select->from.get()];
  }
  WithQueries named({.statement = statement, .database = environment.context.database}, with);
  const bool qualifies = environment.settings.flag("hive.resultset.use.unique.column.names", true);
  std::vector<Root> roots;
  std::vector<Result> results;
  for (const Branch& branch : branches) {
    Rows rows = bind_query(named.context(), *branch.query);
    if (branch.target) rows = fit(statement, std::move(rows), *branch.target);
    Root& root = roots.emplace_back(rows.relation, columns_of(rows.fields));
    Result& result = results.emplace_back();
    for (const Field& field : rows.fields) {
      root.names.push_back(field.name);
      result.headings.push_back(qualifies && !field.table.empty() ? field.table + "." + field.name : field.name);
    }
  }
  prune_scans(statement, roots);
  spread_over_cluster(statement, roots);
  const std::vector<plan::NodePtr> nodes = make_plan(statement.graph, statement.lowering, roots);
  for (const auto [result, node] : std::views::zip(results, nodes)) result.node = node;
  return results;
}

Value constant_value(const ast::Expression& expression, const Type& type, const Environment& environment) {
  Statement statement(environment);
  ExpressionBinder binder({.statement = statement, .database = environment.context.database}, {});
  const Term term = statement.cast(expression.position, binder.bind(expression), type);
  if (!term.value.constant) throw ErrorAt(expression.position, "expected a constant");
  return *term.value.constant;
}

plan::Scan table_scan(const Serde& serde, Properties properties, const Settings& settings) {
  for (const auto& [name, value] : settings.all()) {
    if (name.starts_with("orc.") || name.starts_with("parquet.") || name.starts_with("hive.exec.orc.") ||
        name.starts_with("hive.parquet.") || name == "hive.local.time.zone") {
      properties.emplace(name, value);
    }
  }
  plan::Scan scan = scan_of(serde, std::move(properties));
  scan.format = with_settings(scan.format, settings);
  return scan;
}

TextFormat with_settings(TextFormat format, const Settings& settings) {
  if (settings.flag("hive.lazysimple.extended_boolean_literal", false)) format.extended_booleans = true;
  if (settings.flag("rowpipe.raw.delimiters", false)) format.delimiters = TextFormat::Delimiters::allow;
  return format;
}

}  // namespace rowpipe::binder
