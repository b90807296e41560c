#include "hiveql/binder/source.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/log.hpp"
#include "base/spelling.hpp"
#include "catalog/path_table.hpp"
#include "codec/digits.hpp"
#include "formats/scan.hpp"
#include "hiveql/binder/join.hpp"
#include "hiveql/binder/query.hpp"
#include "hiveql/binder/sample.hpp"
#include "hiveql/syntax/parser.hpp"
#include "places/files.hpp"

namespace rowpipe::binder {
namespace {

/// The same rows with columns of their own, so that two uses can meet in a join.
Rows refer_to(Graph& graph, Rows rows) {
  step::Rename rename;
  std::map<ColumnId, ColumnId> renewed;
  const auto renew = [&](ColumnId& column) {
    const auto [entry, is_new] = renewed.try_emplace(column);
    if (is_new) {
      rename.from.push_back(column);
      entry->second = rename.to.emplace_back(graph.add_column(graph.column(column)));
    }
    column = entry->second;
  };
  for (Field& field : rows.fields) renew(field.column);
  std::optional<RowOrder> order = rows.relation->order;
  if (order) renew(order->column);
  std::optional<Arrangement> arrangement = rows.relation->arrangement;
  if (arrangement) arrangement->for_each_column(renew);
  Relation* renamed = graph.add(std::move(rename), {rows.relation});
  renamed->order = order;
  renamed->arrangement = std::move(arrangement);
  return {renamed, std::move(rows.fields)};
}

/// The field that has the same turn among those of its name, if there are as many as before. All that have no name of
/// their own count as one, since _c2 becomes _c3 when a star before it grows.
const Field* find_in_turn(const Fields& given, std::span<const std::string> sources, std::size_t index) {
  const auto is_alike = [&](const std::string& name) {
    const auto is_made_up = [](const std::string& each) { return each.starts_with("_c") && is_digit(each.back()); };
    return name == sources[index] || (is_made_up(name) && is_made_up(sources[index]));
  };
  std::vector<const Field*> alike;
  for (const Field& field : given) {
    if (is_alike(field.name)) alike.push_back(&field);
  }
  if (std::ssize(alike) != std::ranges::count_if(sources, is_alike)) return nullptr;
  return alike[static_cast<std::size_t>(std::ranges::count_if(sources.first(index), is_alike))];
}

/// A view keeps the columns that it was made with, even if a star in its query now gives others, or another order.
Fields view_fields(const Table& view, const Fields& given, const Position& position) {
  const Properties& stored = view.serde.properties;  // Empty for a view from a release that did not keep them.
  std::vector<std::string> sources;
  for (const Column& column : view.schema) {
    sources.push_back(stored.empty() ? column.name : stored.at(Table::source_key(sources.size())));
  }
  const bool in_place =
      stored.empty() ? given.size() == sources.size() : std::ranges::equal(given, sources, {}, &Field::name);
  Fields fields;
  for (const std::string& source : sources) {
    const Field* field = in_place ? &given[fields.size()] : find_in_turn(given, sources, fields.size());
    if (field == nullptr) field = find_field(given, "", source, position);
    if (field == nullptr) {
      throw ErrorAt(position, "the query of view {} no longer gives its column {}\n  hint: CREATE OR REPLACE the view",
                    view.full_name(), source);
    }
    fields.push_back({.name = view.schema[fields.size()].name, .column = field->column});
  }
  return fields;
}

const Rows& bind_view(Statement& statement, const Table& view, const Position& position) {
  const auto [entry, is_new] = statement.views.try_emplace(view.full_name());
  std::optional<Rows>& bound = entry->second;
  if (!is_new) {
    if (!bound) throw ErrorAt(position, "view {} is defined through itself", view.full_name());
    return *bound;
  }
  const ast::QueryPtr query = parse_query({.text = view.view_text, .origin = "view " + view.full_name()});
  const Rows rows = bind_query({.statement = statement, .database = view.view_database}, *query);
  return bound.emplace(rows.relation, view_fields(view, rows.fields, position));
}

Rows scan(Statement& statement, plan::Scan files, ScannedTable scanned, const Position& position) {
  Graph& graph = statement.graph;
  Fields fields;
  for (const Column& column : scanned.table.schema) {
    fields.push_back({.name = column.name, .column = graph.add_column(column)});
  }
  files.partition_columns = scanned.table.partition_columns;
  if (const Column file{.name = std::string(file_name_column)};
      position.source && to_lower(position.source->text).contains(file.name) &&
      !std::ranges::contains(fields, file.name, &Field::name)) {
    fields.push_back({.name = file.name, .column = graph.add_column(file), .is_virtual = true});
    ++files.partition_columns;
  }
  const Relation* relation = graph.add(step::Scan{.scans = {std::move(files)}, .columns = columns_of(fields)}, {});
  statement.tables.emplace(relation, std::move(scanned));
  return {relation, std::move(fields)};
}

Rows scan_table(Statement& statement, const Table& table, const Position& position) {
  plan::Scan files = table_scan(table.serde, table.properties, statement.environment.settings);
  refuse_versioned_folder(table.location, files.storage);
  if (table.partition_columns == 0) {
    if (places::status(table.location)) {
      files.paths = {table.location};
    } else if (table.kind == Table::Kind::external) {
      log_line(formatted("rowpipe: warning: {} is empty, since {} does not exist", table.full_name(), table.location));
    }
  }
  return scan(statement, std::move(files), {.table = table}, position);
}

Rows scan_path(Statement& statement, const ast::TableSource& source) {
  const Serde serde = serde_of_path_format(source.table.database);
  PathTable opened = open_path_table(source.path, table_scan(serde, {}, statement.environment.settings));
  return scan(statement, std::move(opened.scan), {std::move(opened.table), std::move(opened.partitions)},
              source.table.position);
}

/// A table of a database that is named like a format comes first.
bool names_path(const Context& context, const ast::TableSource& source) {
  return !source.path.empty() && is_path_format(source.table.database) &&
         !context.statement.environment.catalog.find_table(source.table.database, source.table.name);
}

Table find_table(const Context& context, const ast::TableName& name) {
  const Catalog& catalog = context.statement.environment.catalog;
  const std::string& database = name.database.empty() ? context.database : name.database;
  if (std::optional<Table> table = catalog.find_table(database, name.name)) return *std::move(table);
  if (!catalog.find_database(database)) {
    if (is_path_format(name.name)) {
      throw ErrorAt(name.position, "unknown database {0}\n  hint: a file is read as {1}.`{0}.{1}`", printable(database),
                    name.name);
    }
    throw ErrorAt(name.position, "unknown database {}{}", printable(database),
                  spelling_hint(database, catalog.database_names()));
  }
  std::vector<std::string> candidates = catalog.table_names(database);
  if (context.with != nullptr) candidates.append_range(context.with->names());
  std::erase(candidates, name.name);
  throw ErrorAt(name.position, "unknown table {}.{}{}", database, printable(name.name),
                spelling_hint(name.name, candidates));
}

void qualify(Fields& fields, const std::string& alias) {
  for (Field& field : fields)
    field = {.table = alias, .name = field.name, .column = field.column, .is_virtual = field.is_virtual};
}

Rows bind_table(const Context& context, const ast::TableSource& source, const std::string& alias) {
  Graph& graph = context.statement.graph;
  const ast::TableName& name = source.table;
  std::optional<Table> table;
  Rows rows;
  if (const Rows* named = context.with != nullptr && name.database.empty() ? context.with->find(name.name) : nullptr) {
    rows = refer_to(graph, *named);
  } else if (names_path(context, source)) {
    rows = at(name.position, [&] { return scan_path(context.statement, source); });
  } else {
    table = find_table(context, name);
    rows = table->kind == Table::Kind::view
               ? refer_to(graph, bind_view(context.statement, *table, name.position))
               : at(name.position, [&] { return scan_table(context.statement, *table, name.position); });
  }
  qualify(rows.fields, alias.empty() && (table || source.path.empty()) ? name.name : alias);
  if (source.sample) rows.relation = bind_sample(context, rows, *source.sample, table ? &*table : nullptr);
  return rows;
}

/// A built-in table function.
Fields explode(ExpressionBinder& binder, const Position& position, std::string_view name, const Terms& arguments,
               bool outer) {
  Statement& statement = binder.statement();
  const functions::TableCall table =
      at(position, [&] { return statement.lowering.call_table(name, values_of(arguments), outer); });
  step::Explode explode{
      .unnest = {statement.graph.add_column({}), {.value = {.sql = table.unnest}, .uses = uses_of(arguments)}}};
  Fields fields;
  for (const Column& column : table.columns) {
    const ColumnId id = statement.graph.add_column({"", column.type});
    explode.columns.push_back({id, {.value = table.column(sql_name(explode.unnest.column), fields.size())}});
    fields.push_back({.name = column.name, .column = id});
  }
  binder.apply(std::move(explode));
  return fields;
}

/// One of Hive's kind, which may give rows when it closes.
Fields generate(ExpressionBinder& binder, const Position& position, const UserCall& own, bool outer) {
  Statement& statement = binder.statement();
  step::Generate generate{.function = {.call = own.call(), .outer = outer, .context = statement.environment.context},
                          .arguments = binder.compute(own.arguments())};
  if (!binder.relation()->outer_columns.empty()) {
    throw ErrorAt(position, "a table function from a jar cannot stand in a correlated subquery");
  }
  Fields fields;
  for (const auto [name, type] : std::views::zip(own.call().result.names, own.call().result.members)) {
    fields.push_back({.name = name, .column = generate.columns.emplace_back(statement.graph.add_column({"", type}))});
  }
  binder.apply(std::move(generate));
  return fields;
}

}  // namespace

Rows bind_source(const Context& context, const ast::Source& source) {
  const Statement::Level level(context.statement, source.position);
  Rows rows;
  if (const auto* table = std::get_if<ast::TableSource>(&source.from)) {
    rows = bind_table(context, *table, source.alias.text);
  } else if (const auto* subquery = std::get_if<ast::SubquerySource>(&source.from)) {
    rows = bind_query(context, *subquery->query);
    qualify(rows.fields, source.alias.text);
  } else {
    const auto& joined = std::get<ast::JoinedSource>(source.from);
    rows = bind_source(context, *joined.first);
    for (const ast::Join& join : joined.joins) {
      rows = bind_join(context, std::move(rows), bind_source(context, join.source), join);
    }
    if (!source.alias.text.empty()) {
      rows.fields = expand_star(rows.fields, "", source.position);
      qualify(rows.fields, source.alias.text);
    }
  }
  rename_fields(rows.fields, source.columns);
  return bind_lateral_views(context, std::move(rows), source.lateral_views);
}

Rows bind_lateral_views(const Context& context, Rows rows, std::span<const ast::LateralView> views) {
  for (const ast::LateralView& view : views) {
    ExpressionBinder binder(context, rows);
    Fields added = bind_table_function(binder, view.call, view.columns, view.outer);
    qualify(added, view.alias.text);
    rows.relation = binder.relation();
    rows.fields.append_range(added);
  }
  return rows;
}

Fields bind_table_function(ExpressionBinder& binder, const ast::Expression& call, const std::vector<ast::Name>& names,
                           bool outer) {
  Statement& statement = binder.statement();
  if (binder.role_of(call) != functions::Role::table) {
    binder.bind(call);  // An unknown name has a better message of its own.
    throw ErrorAt(call.position, "LATERAL VIEW needs a table function, such as explode");
  }
  const std::optional<UserCall> own = binder.bind_user_call(call);
  Fields fields;
  if (!own) {
    fields = explode(binder, call.position, call.name, binder.bind_arguments(call), outer);
  } else if (own->call().function.contract == plan::UserFunction::Contract::hive) {
    fields = generate(binder, call.position, *own, outer);
  } else {
    // As in Doris, a STRUCT's fields are columns unless there is one name for the whole.
    const bool by_fields = own->call().result.members[0].kind == Kind::structure && names.size() != 1;
    fields = explode(binder, call.position, by_fields ? "inline" : "explode", {own->as_scalar()},
                     outer || own->call().function.properties.contains("outer"));
  }
  rename_fields(fields, names);
  for (const Field& field : fields) statement.graph.suggest_name(field.column, field.name);
  return fields;
}

}  // namespace rowpipe::binder
