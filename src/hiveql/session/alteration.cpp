#include <algorithm>
#include <ranges>

#include "catalog/partitions.hpp"
#include "catalog/serde.hpp"
#include "catalog/table_transaction.hpp"
#include "formats/columnar/renamed.hpp"
#include "hiveql/session/definition.hpp"
#include "hiveql/session/statements.hpp"
#include "hiveql/session/table_folders.hpp"
#include "hiveql/session/table_write.hpp"
#include "hiveql/session/written_path.hpp"
#include "places/files.hpp"

namespace rowpipe::session {
namespace {

std::ptrdiff_t data_column(const Table& table, const ast::Name& name) {
  const std::span<const Column> columns = table.data_schema();
  const auto found = std::ranges::find(columns, name.text, &Column::name);
  if (found != columns.end()) return found - columns.begin();
  if (std::ranges::contains(table.schema, name.text, &Column::name)) {
    throw ErrorAt(name.position, "{} is a partition column, which cannot be changed", name.text);
  }
  throw ErrorAt(name.position, "{} has no column {}", table.full_name(), name.text);
}

void insert_column(Table& table, std::ptrdiff_t index, const ast::ColumnDefinition& definition) {
  table.schema.insert(table.schema.begin() + index, definition.column);
  table.comments.insert(table.comments.begin() + index, definition.comment);
  if (definition.not_null) table.not_null.push_back(definition.column.name);
}

void erase_columns(Table& table, std::ptrdiff_t first, std::ptrdiff_t count) {
  for (const Column& column : table.schema | std::views::drop(first) | std::views::take(count)) {
    std::erase(table.not_null, column.name);
  }
  table.schema.erase(table.schema.begin() + first, table.schema.begin() + first + count);
  table.comments.erase(table.comments.begin() + first, table.comments.begin() + first + count);
}

/// Some files name their columns. As in Hive, ORC's keep their values under a new name, and the others' do not.
void note_new_name(Table& table, const std::string& old, const std::string& name) {
  using enum plan::Storage::Kind;
  if (old == name) return;
  const plan::Storage::Kind kind = scan_of(table.serde, table.properties).storage.kind;
  if (kind == parquet || kind == json) {
    warn(formatted("{} is NULL in files that still call it {}, if columns are matched by name", name, old));
  }
  if (kind != orc) return;
  const std::string prefix(columnar::renamed_prefix);
  Properties& properties = table.properties;
  if (const auto back = properties.find(prefix + name); back != properties.end() && back->second == old) {
    properties.erase(back);
  }
  for (const std::string& reused : {old, name}) {
    if (!properties.contains(prefix + reused)) continue;
    throw Error(
        "older files of {} may have another column named {}\n"
        "  hint: rewrite the table with INSERT OVERWRITE, and then UNSET TBLPROPERTIES ('{}')",
        table.full_name(), reused, prefix + reused);
  }
  for (auto& [key, value] : properties) {
    if (key.starts_with(prefix) && value == old) value = name;
  }
  properties[prefix + old] = name;
}

/// ORC files keep a dropped column under each of its names, which no other column may then take by a renaming.
void note_dropped(Table& table, const std::string& name) {
  if (scan_of(table.serde, table.properties).storage.kind != plan::Storage::Kind::orc) return;
  for (auto& [key, value] : table.properties) {
    if (key.starts_with(columnar::renamed_prefix) && value == name) value.clear();
  }
  table.properties.try_emplace(std::string(columnar::renamed_prefix) + name);
}

/// REPLACE COLUMNS renames a column where it puts a new name in the place of one that goes.
void note_new_names(Table& table, const std::vector<ast::ColumnDefinition>& definitions) {
  const Schema old(std::from_range, table.data_schema());
  const Schema columns(std::from_range, definitions | std::views::transform(&ast::ColumnDefinition::column));
  for (std::size_t index = 0; index < old.size(); ++index) {
    if (std::ranges::contains(columns, old[index].name, &Column::name)) continue;
    if (index < columns.size() && !std::ranges::contains(old, columns[index].name, &Column::name)) {
      note_new_name(table, old[index].name, columns[index].name);
    } else {
      note_dropped(table, old[index].name);
    }
  }
}

void apply_change(Table& table, const ast::change::Columns& change) {
  if (change.replace) {
    note_new_names(table, change.columns);
    erase_columns(table, 0, std::ssize(table.data_schema()));
  }
  for (const ast::ColumnDefinition& column : change.columns) {
    insert_column(table, std::ssize(table.data_schema()), column);
    // A dropped column that comes back has its old values again.
    const auto note = table.properties.find(std::string(columnar::renamed_prefix) + column.column.name);
    if (note != table.properties.end() && note->second.empty()) table.properties.erase(note);
  }
}

void apply_change(Table& table, const ast::change::Column& change) {
  std::ptrdiff_t index = data_column(table, change.old);
  ast::ColumnDefinition column = change.column;
  if (column.comment.empty()) column.comment = table.comments[static_cast<std::size_t>(index)];
  note_new_name(table, change.old.text, column.column.name);
  erase_columns(table, index, 1);
  if (change.after) index = change.after->text.empty() ? 0 : data_column(table, *change.after) + 1;
  insert_column(table, index, column);
  std::ranges::replace(table.bucket_columns, change.old.text, column.column.name);
  for (Table::SortColumn& key : table.sort_columns) {
    if (key.name == change.old.text) key.name = column.column.name;
  }
}

void apply_change(Table& table, const ast::change::Properties& change) {
  Properties& properties = change.of_serde ? table.serde.properties : table.properties;
  for (const ast::Name& name : change.unset) {
    if (properties.erase(name.text) == 0 && !change.if_exists) {
      throw ErrorAt(name.position, "{} has no property {}\n  hint: say IF EXISTS", table.full_name(),
                    printable(name.text));
    }
  }
  if (change.of_serde) {
    for (const auto& [name, value] : change.set) properties[name] = value;
  } else {
    set_properties(table, change.set);
  }
}

void apply_change(Table& table, const ast::change::Format& change) {
  Serde serde = chosen_serde(change.storage, "textfile");
  serde.properties.insert_range(table.serde.properties);
  table.serde = std::move(serde);
}

void apply_change(Table& table, const ast::change::Location& change) { table.location = absolute_path(change.path); }

void apply_change(Table& table, const ast::Buckets& buckets) { set_buckets(table, buckets); }

/// As in Hive, a managed table that lies where its name puts it takes its files along.
void alter(State& state, const ast::AlterTable& /*statement*/, const Table& old, const ast::change::Rename& change) {
  Catalog& catalog = state.catalog();
  const Table named = named_table(state, change.to);
  if (state.find_table(change.to)) throw ErrorAt(change.to.position, "{} already exists", named.full_name());
  Table table = old;
  table.database = named.database;
  table.name = named.name;
  const bool moves =
      old.kind == Table::Kind::managed && old.location == state.default_location(old) && state.may_change(old.location);
  if (moves) table.location = state.default_location(table);
  catalog.replace_table(old, table);
  if (!moves) return;

  if (places::status(table.location)) {
    throw ErrorAt(change.to.position, "cannot move the table's files to {}, which already exists", table.location);
  }
  for (Partition& partition : catalog.partitions(table)) {
    if (!is_within(partition.location, old.location)) continue;
    partition.location.replace(0, old.location.size(), table.location);
    catalog.put_partition(table, partition);
  }
  if (const auto others = catalog.folders_within(old.location); !others.empty()) {
    throw ErrorAt(change.to.position, "cannot move {}: the table {} has files there too", old.location,
                  others.begin()->second);
  }
  if (places::status(old.location)) state.transaction().move(old.location, table.location);
}

template <class Change>
void alter(State& state, const ast::AlterTable& statement, const Table& old, const Change& change) {
  const Position& position = statement.table.position;
  const auto* properties = std::get_if<ast::change::Properties>(&statement.change);
  if (properties == nullptr || properties->of_serde) state.require_stored_rows(statement.table);
  Table table = old;
  if (statement.partition.items.empty()) {
    apply_change(table, change);
    settle_definition(table, position);
    replace_keeping_partitions(state.catalog(), old, table);
    return;
  }
  const Partition partition = existing_partition(state, old, statement.partition);
  table.location = partition.folder(old);
  table.serde = partition.serde.value_or(old.serde);
  apply_change(table, change);
  settle_definition(table, position);
  state.catalog().put_partition(old, {.name = partition.name, .location = table.location, .serde = table.serde});
}

}  // namespace

void execute(State& state, const ast::AlterTable& statement) {
  state.commit(state.require_table(statement.table).temporary, [&] {
    const Table old = state.require_table(statement.table);
    std::visit([&](const auto& change) { alter(state, statement, old, change); }, statement.change);
  });
}

}  // namespace rowpipe::session
