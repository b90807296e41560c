#include "catalog/stored_format.hpp"

#include <span>

#include "base/error.hpp"
#include "catalog/partitions.hpp"
#include "catalog/stored_parts.hpp"

namespace rowpipe::stored {
namespace {

constexpr std::int64_t latest_version = 2;

constexpr const char* definitions = R"(
PRAGMA user_version = 1;
CREATE TABLE objects (
  id INTEGER PRIMARY KEY,
  database TEXT NOT NULL,      -- Empty for a database itself.
  name TEXT NOT NULL,
  kind TEXT NOT NULL,          -- database, managed, external or view
  location TEXT NOT NULL,
  serde TEXT NOT NULL DEFAULT '',
  bucket_count INTEGER NOT NULL DEFAULT 0,
  view_text TEXT NOT NULL DEFAULT '',
  view_database TEXT NOT NULL DEFAULT '',
  UNIQUE (database, name));
CREATE TABLE columns (         -- Each column, followed by the members of its type, depth first.
  object INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE,
  role TEXT NOT NULL,          -- data, partition, not null, bucket, ascending or descending
  position INTEGER NOT NULL,
  name TEXT NOT NULL,
  type TEXT NOT NULL,
  precision INTEGER NOT NULL,
  scale INTEGER NOT NULL,
  member_count INTEGER NOT NULL,
  comment TEXT NOT NULL,
  PRIMARY KEY (object, position)) WITHOUT ROWID;
CREATE TABLE properties (
  object INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE,
  scope TEXT NOT NULL,         -- own, serde, or the name of a partition, for its SerDe's
  name TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (object, scope, name)) WITHOUT ROWID;
CREATE TABLE partitions (
  object INTEGER NOT NULL REFERENCES objects ON DELETE CASCADE,
  name TEXT NOT NULL,          -- dt=2024-03-01/city=Pune, escaped as in Hive
  location TEXT NOT NULL,      -- Empty for the folder of that name within the table's.
  serde TEXT NOT NULL,         -- Empty for the table's.
  PRIMARY KEY (object, name)) WITHOUT ROWID;
CREATE TABLE last_commit (stamp TEXT NOT NULL);
)";

constexpr Names<Table::Kind, 3> table_kinds{
    {{Table::Kind::managed, "managed"}, {Table::Kind::external, "external"}, {Table::Kind::view, "view"}}};

void read_columns(Sqlite& store, std::int64_t object, Table& table) {
  const std::vector<Sqlite::Row> all = column_rows(store, object);
  for (std::span rows = all; !rows.empty();) {
    const Sqlite::Row& row = rows.front();
    Column column = take_column(rows);
    const std::string& role = row[6].text;
    if (role == "bucket") {
      table.bucket_columns.push_back(column.name);
    } else if (role == "not null") {
      table.not_null.push_back(column.name);
    } else if (role == "ascending" || role == "descending") {
      table.sort_columns.push_back({.name = column.name, .descending = role == "descending"});
    } else if (role == "data" || role == "partition") {
      table.schema.push_back(std::move(column));
      table.comments.push_back(row[5].text);
      if (role == "partition") ++table.partition_columns;
    } else {
      throw_unknown(role);
    }
  }
}

Properties read_properties(Sqlite& store, std::int64_t object, std::string_view scope) {
  Properties properties;
  for (const auto& row :
       store.run("SELECT name, value FROM properties WHERE object = ? AND scope = ?", {object, scope})) {
    properties[row[0].text] = row[1].text;
  }
  return properties;
}

void write_properties(Sqlite& store, std::int64_t object, std::string_view scope, const Properties& properties) {
  for (const auto& [name, value] : properties) {
    refuse_credential(name, value);
    store.run("INSERT INTO properties VALUES (?, ?, ?, ?)", {object, scope, name, value});
  }
}

std::int64_t object_of(Sqlite& store, const Table& table) {
  const auto rows = store.run("SELECT id FROM objects WHERE database = ? AND name = ?", {table.database, table.name});
  return rows.empty() ? 0 : rows[0][0].number;
}

void write_details(Sqlite& store, std::int64_t object, const Table& table) {
  ColumnWriter columns{.store = store, .object = object};
  for (std::size_t index = 0; index < table.schema.size(); ++index) {
    columns.write(index < table.data_schema().size() ? "data" : "partition", table.schema[index].name,
                  table.schema[index].type, table.comments[index]);
  }
  for (const std::string& name : table.not_null) columns.write("not null", name, {.kind = Kind::null});
  for (const std::string& name : table.bucket_columns) columns.write("bucket", name, {.kind = Kind::null});
  for (const auto& [name, descending] : table.sort_columns) {
    columns.write(descending ? "descending" : "ascending", name, {.kind = Kind::null});
  }
  write_properties(store, object, "own", table.properties);
  write_properties(store, object, "serde", table.serde.properties);
}

}  // namespace

std::int64_t version(Sqlite& store) {
  const std::int64_t found = store.run("PRAGMA user_version")[0][0].number;
  if (found > latest_version) {
    throw Error("the warehouse's catalog has format version {}, and this release of rowpipe reads up to version {}",
                found, latest_version);
  }
  return found;
}

bool is_initialized(Sqlite& store) { return version(store) > 0; }

void initialize(Sqlite& store) { store.run_script(definitions); }

std::optional<Table> read_table(Sqlite& store, const std::string& database, const std::string& name) {
  const auto rows = store.run(
      "SELECT id, kind, location, bucket_count, view_text, view_database, serde FROM objects "
      "WHERE database = ? AND name = ?",
      {database, name});
  if (rows.empty()) return std::nullopt;
  const Sqlite::Row& row = rows[0];
  Table table{.database = database,
              .name = name,
              .kind = value_of(table_kinds, row[1].text),
              .location = row[2].text,
              .serde = {row[6].text, read_properties(store, row[0].number, "serde")},
              .properties = read_properties(store, row[0].number, "own"),
              .bucket_count = static_cast<std::uint64_t>(row[3].number),
              .view_text = row[4].text,
              .view_database = row[5].text};
  read_columns(store, row[0].number, table);
  return table;
}

void write_table(Sqlite& store, const Table& table, const Table* replaced) {
  const std::int64_t old = replaced != nullptr ? object_of(store, *replaced) : 0;
  store.run("DELETE FROM columns WHERE object = ?", {old});
  store.run("DELETE FROM properties WHERE object = ? AND scope IN ('own', 'serde')", {old});
  store.run(
      "INSERT INTO objects VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (id) DO UPDATE SET "
      "(database, name, kind, location, serde, bucket_count, view_text, view_database) = "
      "(?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
      {old, table.database, table.name, name_of(table_kinds, table.kind), table.location, table.serde.name,
       static_cast<std::int64_t>(table.bucket_count), table.view_text, table.view_database});
  write_details(store, object_of(store, table), table);
}

std::vector<Partition> read_partitions(Sqlite& store, const Table& table, const std::string& prefix) {
  const std::int64_t object = object_of(store, table);
  std::vector<Partition> partitions;
  for (Sqlite::Row& row :
       store.run("SELECT name, location, serde FROM partitions WHERE object = ? AND name BETWEEN ? AND ? ORDER BY name",
                 {object, prefix, prefix.empty() ? "\xff" : prefix + "0"})) {
    if (!is_within(row[0].text, prefix)) continue;
    Partition& partition = partitions.emplace_back(std::move(row[0].text), std::move(row[1].text));
    if (!row[2].text.empty()) partition.serde = {row[2].text, read_properties(store, object, partition.name)};
  }
  return partitions;
}

void write_partition(Sqlite& store, const Table& table, const Partition& partition) {
  const std::int64_t object = object_of(store, table);
  store.run("DELETE FROM properties WHERE object = ? AND scope = ?", {object, partition.name});
  store.run("REPLACE INTO partitions VALUES (?, ?, ?, ?)",
            {object, partition.name, partition.location, partition.serde ? partition.serde->name : ""});
  if (partition.serde) write_properties(store, object, partition.name, partition.serde->properties);
}

void delete_partition(Sqlite& store, const Table& table, const std::string& name) {
  const std::int64_t object = object_of(store, table);
  store.run("DELETE FROM properties WHERE object = ? AND scope = ?", {object, name});
  store.run("DELETE FROM partitions WHERE object = ? AND name = ?", {object, name});
}

std::optional<Database> read_database(Sqlite& store, const std::string& name) {
  const auto rows = store.run("SELECT id, location FROM objects WHERE database = '' AND name = ?", {name});
  if (rows.empty()) return std::nullopt;
  return Database{name, rows[0][1].text, read_properties(store, rows[0][0].number, "own")};
}

void write_database(Sqlite& store, const Database& database) {
  store.run("INSERT INTO objects (database, name, kind, location) VALUES ('', ?, 'database', ?)",
            {database.name, database.location});
  write_properties(store, new_object(store), "own", database.properties);
}

}  // namespace rowpipe::stored
