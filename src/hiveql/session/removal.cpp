#include "catalog/table_transaction.hpp"
#include "hiveql/session/jobs.hpp"
#include "hiveql/session/statements.hpp"
#include "hiveql/session/table_folders.hpp"
#include "hiveql/session/table_write.hpp"
#include "places/path.hpp"
#include "writes/replaceable.hpp"

namespace rowpipe::session {
namespace {

/// Throws if the folder is laid out as a partition of a table.
void spare_partition(State& state, const std::string& folder) {
  std::string outer = folder;
  while (fs::path(outer).filename().native().contains('=')) outer.erase(outer.rfind('/'));
  if (outer == folder || outer.empty()) return;
  const auto tables = state.catalog().folders_within(outer);
  if (const auto found = tables.find(real_location(outer)); found != tables.end()) {
    throw Error("the table {} has files in {} too", found->second, folder);
  }
}

/// Throws if the folder of a table that has left the catalog holds more than that table's files.
void check_removable(State& state, const Table& table) {
  InnerFolders(state, table.location).spare(table.location);
  spare_partition(state, table.location);
  plan::Job job = make_job(state);
  if (table.location == state.default_location(table)) {
    job.resources.clear();  // We chose the folder, so no script lives there.
  } else if (const auto others = state.catalog().folders_within(table.location); !others.empty()) {
    throw Error("the table {} has files in {} too", others.begin()->second, table.location);
  }
  check_replaceable({.path = table.location, .mode = plan::WriteFolder::Mode::table_replace}, job);
}

void drop_table(State& state, const Table& table) {
  state.catalog().remove_table(table);
  if (!owns_files(table) || !state.may_change(table.location)) return;
  const std::string folder = places::resolve(table.location);
  try {
    if (places::is_url(folder) || !fs::is_symlink(folder)) {
      if (!places::is_url(folder) && !fs::is_directory(folder)) return;
      check_removable(state, table);
    }
  } catch (const Error& error) {
    const std::string_view reason = first_line(error.what());
    warn(formatted("{} is dropped, but its files are kept: {}", table.full_name(), reason));
    return;
  }
  state.transaction().remove(table.location);
}

}  // namespace

void execute(State& state, const ast::DropTable& drop) {
  if (!drop.if_exists && !state.drops_missing_quietly()) state.require_table(drop.table);
  const std::optional<Table> seen = state.find_table(drop.table);
  if (!seen) return;
  state.commit(seen->temporary, [&] {
    const std::optional<Table> table = state.find_table(drop.table);
    if (!table) return;
    if ((table->kind == Table::Kind::view) == drop.view) {
      drop_table(state, *table);
    } else if (!drop.if_exists) {
      throw ErrorAt(drop.table.position, "{} is a {}", table->full_name(),
                    drop.view ? "table\n  hint: use DROP TABLE" : "view\n  hint: use DROP VIEW");
    }
  });
}

void execute(State& state, const ast::DropDatabase& drop) {
  const std::string& name = drop.name.text;
  Catalog& catalog = state.catalog();
  if (name == "default") throw ErrorAt(drop.name.position, "the default database cannot be dropped");
  if (drop.if_exists && !catalog.find_database(name)) return;
  const Database database = state.require_database(drop.name);
  state.commit(false, [&] {
    for (const std::string& member : catalog.table_names(name)) {
      if (!drop.cascade) {
        throw ErrorAt(drop.name.position, "database {} still holds {}\n  hint: CASCADE drops its tables too", name,
                      member);
      }
      // A temporary table may hide a stored one.
      while (const std::optional<Table> table = catalog.find_table(database.name, member)) drop_table(state, *table);
    }
    for (const std::string& member : catalog.function_names(name)) {
      if (!drop.cascade) {
        throw ErrorAt(drop.name.position,
                      "database {} still holds the function {}\n  hint: CASCADE drops its functions too", name, member);
      }
      catalog.replace_functions(database.name, member, {});
    }
    catalog.remove_database(name);
  });
  remove_if_empty(state, {database.location});
  if (state.database == name) state.database = "default";
}

void execute(State& state, const ast::Truncate& truncate) {
  const Table table = state.require_stored_rows(truncate.table);
  if (!owns_files(table)) {
    throw ErrorAt(truncate.table.position, "cannot truncate {}: it is an external table", table.full_name());
  }
  const std::vector<Partition> partitions = matching_partitions(state, table, truncate.partition);
  if (partitions.empty() && !truncate.partition.items.empty()) {
    throw ErrorAt(truncate.partition.position, "{} has no such partition", table.full_name());
  }
  const TableWrite write(state, table, {.dynamic_columns = table.partition_columns}, true);
  const plan::Job job = make_job(state);
  if (table.partition_columns == 0) state.transaction().stage_folder(write.folder(), job);
  for (const Partition& partition : partitions) state.transaction().stage_folder(write.folder(), job, partition.name);
  state.commit(table.temporary, [&] { write.record(); });
}

}  // namespace rowpipe::session
