#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/file.hpp"
#include "catalog/function_entry.hpp"
#include "catalog/table.hpp"

namespace rowpipe {

struct Database {
  std::string name;
  std::string location;  ///< Absolute.
  Properties properties;
};

/// One spelling for each folder: with mounts applied, and local links followed.
std::string real_location(const std::string& location);

/// The databases, tables and functions of a warehouse, in a SQLite file there that any number of processes may share.
/// Nothing is opened until it is needed, and nothing is created until something is stored. Names are in lower case.
class Catalog {
public:
  explicit Catalog(fs::path warehouse);
  /// A copy of `original` for a trial, in the warehouse `scratch`. Its tables' files stay where they are.
  Catalog(const Catalog& original, fs::path scratch);
  ~Catalog();

  const fs::path& warehouse() const;
  fs::path file() const;

  /// A temporary table hides a stored one.
  std::optional<Table> find_table(const std::string& database, const std::string& name) const;
  /// Sorted, with views and temporary tables.
  std::vector<std::string> table_names(const std::string& database) const;
  std::optional<Database> find_database(const std::string& name) const;
  std::vector<std::string> database_names() const;
  /// By name: all, or those whose names begin with the steps in `prefix`.
  std::vector<Partition> partitions(const Table& table, const std::string& prefix = "") const;
  std::optional<Partition> find_partition(const Table& table, const std::string& name) const;
  /// The overloads of a permanent function. Global functions are those of the database with an empty name.
  std::vector<FunctionEntry> find_functions(const std::string& database, const std::string& name) const;
  std::vector<std::string> function_names(const std::string& database) const;

  /// The folders of stored tables, and of partitions with a LOCATION, that are `folder` or lie below it: each
  /// real_location(), with its table's full name.
  std::multimap<std::string, std::string> folders_within(const std::string& folder) const;

  /// Runs `change` while no other process writes, and stores all of its changes or, if it throws, none.
  /// Databases, functions, and tables that are not temporary, are added and removed only from inside one.
  void transact(const std::function<void()>& change);
  /// Inside transact(), once it has changed something, stores `id` with the changes and returns true.
  bool stamp(const std::string& id);
  std::string last_stamp() const;
  void add_table(const Table& table);
  /// The partitions stay, even under another name.
  void replace_table(const Table& old, const Table& changed);
  void remove_table(const Table& table);
  /// Adds it, or replaces the one of its name.
  void put_partition(const Table& table, const Partition& partition);
  void remove_partition(const Table& table, const std::string& name);
  void add_database(const Database& database);
  void remove_database(const std::string& name);
  /// These are all that the name then stands for.
  void replace_functions(const std::string& database, const std::string& name, std::vector<FunctionEntry> overloads);

private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace rowpipe
