#include "base/error.hpp"
#include "catalog/stored_format.hpp"
#include "catalog/stored_parts.hpp"

namespace rowpipe::stored {
namespace {

using Contract = plan::UserFunction::Contract;
using Role = plan::UserFunction::Role;

constexpr std::int64_t first_version = 2;

constexpr const char* upgrade = R"(
PRAGMA user_version = 2;
CREATE TABLE functions (       -- A row for each overload.
  id INTEGER PRIMARY KEY,
  database TEXT NOT NULL,      -- Empty for a global one.
  name TEXT NOT NULL,
  contract TEXT NOT NULL,      -- hive, doris, python, native or remote
  role TEXT NOT NULL,          -- scalar, aggregate or table
  symbol TEXT NOT NULL,
  variadic INTEGER NOT NULL,
  source TEXT NOT NULL);
CREATE INDEX functions_by_name ON functions (database, name);
CREATE TABLE function_types (  -- Laid out as columns is.
  object INTEGER NOT NULL REFERENCES functions ON DELETE CASCADE,
  role TEXT NOT NULL,          -- result or parameter
  position INTEGER NOT NULL,
  name TEXT NOT NULL,
  type TEXT NOT NULL,
  precision INTEGER NOT NULL,
  scale INTEGER NOT NULL,
  member_count INTEGER NOT NULL,
  comment TEXT NOT NULL,
  PRIMARY KEY (object, position)) WITHOUT ROWID;
CREATE TABLE function_properties (
  object INTEGER NOT NULL REFERENCES functions ON DELETE CASCADE,
  name TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (object, name)) WITHOUT ROWID;
CREATE TABLE function_resources (
  object INTEGER NOT NULL REFERENCES functions ON DELETE CASCADE,
  position INTEGER NOT NULL,
  kind TEXT NOT NULL,          -- jar, file, archive or code
  location TEXT NOT NULL,
  PRIMARY KEY (object, position)) WITHOUT ROWID;
)";

constexpr Names<Contract, 5> contracts{{{Contract::hive, "hive"},
                                        {Contract::doris, "doris"},
                                        {Contract::python, "python"},
                                        {Contract::native, "native"},
                                        {Contract::remote, "remote"}}};

constexpr Names<Role, 3> roles{{{Role::scalar, "scalar"}, {Role::aggregate, "aggregate"}, {Role::table, "table"}}};

std::optional<plan::Signature> read_signature(Sqlite& store, std::int64_t object, bool variadic) {
  const std::vector<Sqlite::Row> all = column_rows(store, object, "function_types");
  if (all.empty()) return std::nullopt;
  std::span rows = all;
  plan::Signature signature{.variadic = variadic, .result = take_column(rows).type};
  while (!rows.empty()) signature.parameters.push_back(take_column(rows).type);
  return signature;
}

void write_details(Sqlite& store, std::int64_t object, const FunctionEntry& entry) {
  if (const std::optional<plan::Signature>& signature = entry.function.signature) {
    ColumnWriter types{.store = store, .object = object, .table = "function_types"};
    types.write("result", "", signature->result);
    for (const Type& parameter : signature->parameters) types.write("parameter", "", parameter);
  }
  for (const auto& [name, value] : entry.function.properties) {
    refuse_credential(name, value);
    store.run("INSERT INTO function_properties VALUES (?, ?, ?)", {object, name, value});
  }
  for (std::int64_t position = 0; const auto& [kind, path] : entry.resources) {
    refuse_credential(kind, path);
    store.run("INSERT INTO function_resources VALUES (?, ?, ?, ?)", {object, position++, kind, path});
  }
}

}  // namespace

std::vector<FunctionEntry> read_functions(Sqlite& store, const std::string& database, const std::string& name) {
  std::vector<FunctionEntry> overloads;
  if (version(store) < first_version) return overloads;
  for (const Sqlite::Row& row :
       store.run("SELECT id, contract, role, symbol, variadic, source FROM functions WHERE database = ? AND name = ? "
                 "ORDER BY id",
                 {database, name})) {
    const std::int64_t object = row[0].number;
    FunctionEntry entry{{.name = full_function_name(database, name),
                         .contract = value_of(contracts, row[1].text),
                         .role = value_of(roles, row[2].text),
                         .symbol = row[3].text,
                         .signature = read_signature(store, object, row[4].number != 0),
                         .source = row[5].text}};
    for (const auto& property : store.run("SELECT name, value FROM function_properties WHERE object = ?", {object})) {
      entry.function.properties[property[0].text] = property[1].text;
    }
    for (const auto& resource :
         store.run("SELECT kind, location FROM function_resources WHERE object = ? ORDER BY position", {object})) {
      entry.resources.push_back({.kind = resource[0].text, .path = resource[1].text});
    }
    overloads.push_back(std::move(entry));
  }
  return overloads;
}

std::vector<std::string> read_function_names(Sqlite& store, const std::string& database) {
  std::vector<std::string> names;
  if (version(store) < first_version) return names;
  for (const auto& row :
       store.run("SELECT DISTINCT name FROM functions WHERE database = ? ORDER BY name", {database})) {
    names.push_back(row[0].text);
  }
  return names;
}

void replace_functions(Sqlite& store, const std::string& database, const std::string& name,
                       std::span<const FunctionEntry> overloads) {
  if (version(store) < first_version) store.run_script(upgrade);
  store.run("DELETE FROM functions WHERE database = ? AND name = ?", {database, name});
  for (const FunctionEntry& entry : overloads) {
    const plan::UserFunction& function = entry.function;
    const std::int64_t variadic = function.signature && function.signature->variadic ? 1 : 0;
    store.run("INSERT INTO functions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
              {database, name, name_of(contracts, function.contract), name_of(roles, function.role), function.symbol,
               variadic, function.source});
    write_details(store, new_object(store), entry);
  }
}

}  // namespace rowpipe::stored
