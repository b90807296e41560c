#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "catalog/catalog.hpp"
#include "catalog/sqlite.hpp"

/// The catalog's tables in SQLite. Every later release must read what this one stores, so a change here needs a new
/// version and an upgrade from the old one. A location inside the warehouse is relative, so that a copy of a
/// warehouse owns its own files.
namespace rowpipe::stored {

/// 1 has databases and tables. 2 adds functions, and comes with the first one, so that until then earlier releases can
/// share the warehouse. Throws for a version that this release does not know.
std::int64_t version(Sqlite& store);
/// Whether the file has been given its tables.
bool is_initialized(Sqlite& store);
void initialize(Sqlite& store);

std::optional<Table> read_table(Sqlite& store, const std::string& database, const std::string& name);
/// The table takes over the partitions of the one that it replaces, if any.
void write_table(Sqlite& store, const Table& table, const Table* replaced);
/// Those that are is_within() the prefix, by name.
std::vector<Partition> read_partitions(Sqlite& store, const Table& table, const std::string& prefix);
void write_partition(Sqlite& store, const Table& table, const Partition& partition);
void delete_partition(Sqlite& store, const Table& table, const std::string& name);
std::optional<Database> read_database(Sqlite& store, const std::string& name);
void write_database(Sqlite& store, const Database& database);

// stored_functions.cpp
/// In the order of their creation.
std::vector<FunctionEntry> read_functions(Sqlite& store, const std::string& database, const std::string& name);
std::vector<std::string> read_function_names(Sqlite& store, const std::string& database);
void replace_functions(Sqlite& store, const std::string& database, const std::string& name,
                       std::span<const FunctionEntry> overloads);

}  // namespace rowpipe::stored
