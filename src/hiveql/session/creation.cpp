#include <algorithm>
#include <array>
#include <ranges>
#include <set>

#include "hiveql/session/definition.hpp"
#include "hiveql/session/jobs.hpp"
#include "hiveql/session/statements.hpp"
#include "hiveql/session/table_folders.hpp"
#include "hiveql/session/table_write.hpp"
#include "hiveql/session/written_path.hpp"
#include "places/files.hpp"
#include "writes/snapshot.hpp"

namespace rowpipe::session {
namespace {

/// Whether the name is free. If it is not, throws unless `if_not_exists`.
bool may_create(State& state, const ast::CreateTable& create) {
  const std::optional<Table> old = state.find_table(create.table);
  if (!old || (create.temporary && !old->temporary)) return true;
  if (create.if_not_exists) return false;
  throw ErrorAt(create.table.position, "{} already exists\n  hint: DROP it first, or say IF NOT EXISTS",
                old->full_name());
}

void set_columns(Table& table, const std::vector<ast::ColumnDefinition>& columns) {
  for (const ast::ColumnDefinition& definition : columns) {
    table.schema.push_back(definition.column);
    table.comments.push_back(definition.comment);
    if (definition.not_null) table.not_null.push_back(definition.column.name);
  }
}

void set_columns(Table& table, const Schema& schema, const Position& position) {
  std::set<std::string_view> seen;
  for (const Column& column : schema) {
    if (!seen.insert(column.name).second) {
      throw ErrorAt(position, "the query has two columns named {}\n  hint: rename one with AS", column.name);
    }
  }
  table.schema = schema;
  table.comments.resize(schema.size());
}

/// The query's columns, but with those that PARTITIONED BY names at the end.
void set_columns(Table& table, const Schema& schema, const ast::CreateTable& create) {
  set_columns(table, schema, create.query->position);
  for (const ast::ColumnDefinition& key : create.partition_columns) {
    const auto found = std::ranges::find(table.schema, key.column.name, &Column::name);
    if (found == table.schema.end() || key.column.type.kind != Kind::null) {
      throw ErrorAt(key.position, "with AS, PARTITIONED BY takes just the names of columns of the query");
    }
    std::rotate(found, std::next(found), table.schema.end());
  }
}

/// Whether the property tells a SerDe how a row is spelled.
bool describes_rows(std::string_view name) {
  constexpr std::array starts{"serialization.",
                              "hive.serialization.",
                              "hive.lazysimple.",
                              "input.regex",
                              "json.",
                              "text",
                              "timestamp.",
                              "rowpipe.csv.",
                              "case.insensitive",
                              "dots.in.keys",
                              "explicit.null",
                              "ignore.malformed.json",
                              "output.format.string"};
  return name.ends_with(".delim") || name.ends_with("Char") ||
         std::ranges::any_of(starts, [&](const char* start) { return name.starts_with(start); });
}

void copy_layout(Table& table, const Table& model) {
  table.schema = model.schema;
  table.partition_columns = model.partition_columns;
  table.comments = model.comments;
  table.not_null = model.not_null;
  if (model.kind != Table::Kind::view) table.serde = model.serde;
  table.bucket_columns = model.bucket_columns;
  table.sort_columns = model.sort_columns;
  table.bucket_count = model.bucket_count;
  for (const auto& [name, value] : model.properties) {
    if (describes_rows(name)) table.serde.properties[name] = value;
    if (name == "bucketing_version") table.properties[name] = value;
  }
}

std::string location_of(State& state, const Table& table, const ast::CreateTable& create) {
  if (create.location) return absolute_path(*create.location);
  if (create.temporary) return state.temporary_location();
  const std::string location = state.changeable(state.default_location(table));
  if (!places::is_remote(location) && places::status(location)) {
    const auto others = state.catalog().folders_within(location);
    if (const auto other = others.find(real_location(location)); other != others.end()) {
      throw ErrorAt(create.table.position, "{} holds the files of {}\n  hint: give the new table a LOCATION", location,
                    other->second);
    }
  }
  return location;
}

/// `columns` are those of the query of CREATE TABLE AS.
Table define(State& state, const ast::CreateTable& create, const Schema& columns = {}) {
  Table table = named_table(state, create.table);
  if (create.like) {
    copy_layout(table, state.require_table(*create.like));
  } else if (create.query) {
    set_columns(table, columns, create);
  } else {
    set_columns(table, create.columns);
  }
  if (!create.query) set_columns(table, create.partition_columns);
  table.partition_columns += create.partition_columns.size();
  if (create.buckets.count > 0) set_buckets(table, create.buckets);
  const ast::Storage& storage = create.storage;
  if (!create.like || storage.row_format || !storage.keyword.empty() || !storage.input_format.empty()) {
    table.serde = chosen_serde(storage, state.settings().find("hive.default.fileformat").value_or("textfile"));
  }
  table.temporary = create.temporary;
  set_properties(table, create.properties);
  if (create.external) table.kind = Table::Kind::external;
  settle_definition(table, create.table.position);
  table.location = location_of(state, table, create);
  return table;
}

void create_empty(State& state, const ast::CreateTable& create) {
  const Table table = define(state, create);
  state.commit(table.temporary, [&] {
    if (!may_create(state, create)) return;
    state.require_database({create.table.position, table.database});
    if (make_missing_folder(state, table.location) && create.location) {
      state.note(formatted("Created the empty folder {}", table.location));
    }
    state.catalog().add_table(table);
  });
}

void require_no_files(const ast::CreateTable& create, const std::string& folder) {
  const auto is_ours = [](const places::Entry& entry) { return entry.name.starts_with(".rowpipe-"); };
  const std::optional<places::Entry> found = places::status(folder);
  if (found && !(found->is_folder && std::ranges::all_of(places::list(folder), is_ours))) {
    throw ErrorAt(create.table.position, "{} already holds files\n  hint: remove them, or give another LOCATION",
                  folder);
  }
}

/// The table that CREATE TABLE AS makes, and the job that fills it.
struct Filling {
  TableWrite write;
  plan::Job job;
};

Filling plan_filling(State& state, const ast::CreateTable& create) {
  plan::NodePtr rows = bind_query(state, create.query).node;
  const Table table = define(state, create, rows->schema);
  if (rows->schema != table.schema || table.bucket_count > 0) {
    binder::Branch branch{.query = create.query,
                          .target = binder::Target{.position = create.table.position,
                                                   .name = table.full_name(),
                                                   .schema = table.schema,
                                                   .bucketed = table.bucket_count > 0 ? &table : nullptr}};
    for (const Column& column : rows->schema) branch.target->columns.push_back({.text = column.name});
    rows = binder::bind({}, {&branch, 1}, environment_of(state)).front().node;
  }
  TableWrite write(state, table, {.dynamic_columns = table.partition_columns}, true);
  plan::Job job = make_job(state, {write.output(rows)});
  return {.write = std::move(write), .job = std::move(job)};
}

void create_from_query(State& state, const ast::CreateTable& create) {
  const Filling filling = plan_filling(state, create);
  const Table& table = filling.write.table();
  require_no_files(create, filling.write.folder().path);
  const bool filled = run_writing(state, filling.job);
  state.commit(table.temporary, [&] {
    if (!may_create(state, create)) throw WriteConflict("another job has created {}", table.full_name());
    state.require_database({create.table.position, table.database});
    if (!places::is_remote(table.location)) require_no_files(create, filling.write.folder().path);
    state.catalog().add_table(table);
    if (filled) filling.write.record();
  });
}

}  // namespace

void execute(State& state, const ast::CreateTable& create) {
  if (!may_create(state, create)) return;
  if (create.query) {
    create_from_query(state, create);
  } else {
    create_empty(state, create);
  }
}

plan::Job job_of(State& state, const ast::CreateTable& create) { return plan_filling(state, create).job; }

void execute(State& state, const ast::CreateView& create) {
  Table view = named_table(state, create.view);
  view.kind = Table::Kind::view;
  view.properties = create.properties;
  view.view_text = create.text;
  view.view_database = state.database;
  const Schema schema = bind_query(state, create.query).node->schema;
  for (std::size_t index = 0; index < schema.size(); ++index) {
    view.serde.properties[Table::source_key(index)] = schema[index].name;
  }
  if (create.columns.empty()) {
    set_columns(view, schema, create.query->position);
  } else if (create.columns.size() == schema.size()) {
    set_columns(view, create.columns);
    for (std::size_t index = 0; index < schema.size(); ++index) view.schema[index].type = schema[index].type;
  } else {
    throw ErrorAt(create.view.position, "the view names {} but its query has {}",
                  counted(create.columns.size(), "column"), schema.size());
  }
  state.commit(false, [&] {
    const std::optional<Table> old =
        create.must_exist ? state.require_table(create.view) : state.find_table(create.view);
    if (create.must_exist) view.properties = old.value_or({}).properties;
    if (old && create.if_not_exists) return;
    if (old && (!create.replace || old->kind != Table::Kind::view)) {
      throw ErrorAt(create.view.position, "{} already exists", old->full_name());
    }
    if (old) state.catalog().remove_table(*old);
    state.catalog().add_table(view);
    if (old) bind_query(state, create.query);  // Fails if the view now refers to itself.
  });
}

void execute(State& state, const ast::CreateDatabase& create) {
  require_plain_name(create.name.position, create.name.text);
  Catalog& catalog = state.catalog();
  const Database database{
      create.name.text,
      create.location ? absolute_path(*create.location) : (catalog.warehouse() / (create.name.text + ".db")).native(),
      create.properties};
  state.commit(false, [&] {
    if (!catalog.find_database(database.name)) {
      catalog.add_database(database);
    } else if (!create.if_not_exists) {
      throw ErrorAt(create.name.position, "database {} already exists\n  hint: say IF NOT EXISTS", database.name);
    }
  });
}

}  // namespace rowpipe::session
