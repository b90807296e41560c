#include <fnmatch.h>

#include <algorithm>
#include <ranges>

#include "catalog/file_formats.hpp"
#include "catalog/path_table.hpp"
#include "codec/utf8.hpp"
#include "hiveql/binder/binder.hpp"
#include "hiveql/session/definition.hpp"
#include "hiveql/session/partition_spec.hpp"
#include "hiveql/session/statements.hpp"

namespace rowpipe::session {
namespace {

using Rows = std::vector<ResultPrinter::Row>;

std::string property(const Properties& properties, const std::string& name) {
  return properties.contains(name) ? properties.at(name) : "";
}

void add_properties(Rows& rows, const char* title, const Properties& properties) {
  if (!properties.empty()) rows.push_back({title, " ", " "});
  for (const auto& [name, value] : properties) rows.push_back({"", name, printable(value, value.size())});
}

void add_heading(Rows& rows, const char* heading) {
  rows.push_back({"", " ", " "});
  rows.push_back({heading, " ", " "});
}

void add_columns(Rows& rows, const Table& table, std::size_t first, std::size_t end) {
  for (std::size_t index = first; index < end; ++index) {
    rows.push_back({table.schema[index].name, to_string(table.schema[index].type), table.comments[index]});
  }
}

void add_details(Rows& rows, const Table& table, const std::optional<Partition>& partition) {
  const auto add = [&](const char* label, std::string_view value) { rows.push_back({label, std::string(value), ""}); };
  add_heading(rows, partition ? "# Detailed Partition Information" : "# Detailed Table Information");
  add("Database:", table.database);
  if (table.kind == Table::Kind::view) {
    add("Table Type:", "VIRTUAL_VIEW");
    add("Original Query:", table.view_text);
    add_properties(rows, "Table Parameters:", table.properties);
    return;
  }
  if (partition) add("Partition:", partition->name);
  add("Location:", location_text(partition ? partition->folder(table) : table.location));
  add("Table Type:", table.kind == Table::Kind::managed ? "MANAGED_TABLE" : "EXTERNAL_TABLE");
  add_properties(rows, "Table Parameters:", table.properties);

  const Serde serde = partition.value_or({}).serde.value_or(table.serde);
  add_heading(rows, "# Storage Information");
  add("SerDe Library:", serde.name);
  add("InputFormat:", format_of_serde(serde.name).input);
  add("OutputFormat:", format_of_serde(serde.name).output);
  if (table.bucket_count > 0) {
    const std::vector sorted(std::from_range, table.sort_columns | std::views::transform(&Table::SortColumn::name));
    add("Num Buckets:", std::to_string(table.bucket_count));
    add("Bucket Columns:", formatted("[{}]", join(table.bucket_columns, ", ")));
    add("Sort Columns:", formatted("[{}]", join(sorted, ", ")));
  }
  add_properties(rows, "Storage Desc Params:", serde.properties);
}

/// The hive command pads descriptions, but for their headings; beeline does not.
void print_padded(const State& state, ResultPrinter::Row headings, Rows rows) {
  constexpr std::size_t width = 20;
  if (state.options.format == OutputFormat::hive) {
    for (ResultPrinter::Row& row : rows) {
      if (row.back() == " ") continue;
      for (std::string& cell : row) cell.append(width - std::min(width, utf8_length(cell)), ' ');
    }
  }
  state.print(std::move(headings), std::move(rows));
}

void show_properties(const State& state, const Table& table, const ast::DescribeTable& describe) {
  if (describe.only) {
    const bool found = table.properties.contains(*describe.only);
    state.print_column("prpt_value",
                       {found ? table.properties.at(*describe.only)
                              : formatted("Table {} does not have property: {}", table.full_name(), *describe.only)});
    return;
  }
  Rows rows;
  for (const auto& [name, value] : table.properties) rows.push_back({name, value});
  state.print({"prpt_name", "prpt_value"}, std::move(rows));
}

Table described_table(State& state, const ast::DescribeTable& describe) {
  const ast::TableName& name = describe.table;
  if (describe.path.empty() || !is_path_format(name.database) || state.find_table(name))
    return state.require_table(name);
  const Serde serde = serde_of_path_format(name.database);
  Table table = open_path_table(describe.path, binder::table_scan(serde, {}, state.settings())).table;
  table.serde = serde;
  table.comments.resize(table.schema.size());
  return table;
}

void describe_columns(State& state, const Table& table, const ast::DescribeTable& describe) {
  const bool everything = describe.detail == ast::DescribeTable::Detail::everything && !describe.only;
  std::optional<Partition> partition;
  if (!describe.partition.items.empty()) partition = existing_partition(state, table, describe.partition);
  Rows rows;
  if (everything && !state.prints_header()) rows.push_back({"# col_name", "data_type", "comment"});
  add_columns(rows, table, 0, everything ? table.data_schema().size() : table.schema.size());
  if (describe.only) {
    std::erase_if(rows, [&](const ResultPrinter::Row& row) { return row[0] != *describe.only; });
    if (rows.empty()) throw ErrorAt(describe.table.position, "{} has no column {}", table.full_name(), *describe.only);
  } else if (table.partition_columns > 0) {
    add_heading(rows, "# Partition Information");
    rows.push_back({"# col_name", "data_type", "comment"});
    add_columns(rows, table, table.data_schema().size(), table.schema.size());
  }
  if (everything) add_details(rows, table, partition);
  print_padded(state, {"col_name", "data_type", "comment"}, std::move(rows));
}

}  // namespace

/// Hive 4 takes LIKE's % and _. Earlier versions take * and |, and there _ is itself.
bool matches(const std::string& name, std::string pattern) {
  if (!pattern.contains('*') && !pattern.contains('|')) {
    std::ranges::replace(pattern, '%', '*');
    std::ranges::replace(pattern, '_', '?');
  }
  return std::ranges::any_of(split(pattern, '|'), [&](std::string_view choice) {
    return ::fnmatch(to_lower(trim(choice)).c_str(), name.c_str(), 0) == 0;
  });
}

void execute(State& state, const ast::Use& use) { state.database = state.require_database(use.database).name; }

/// No statistics are kept, so the names only have to be right.
void execute(State& state, const ast::Analyze& analyze) {
  matching_partitions(state, state.require_table(analyze.table), analyze.partition);
}

void execute(State& state, const ast::Show& show) {
  using enum ast::Show::What;
  std::vector<std::string> names;
  if (show.what == databases) {
    names = state.catalog().database_names();
  } else {
    const std::string database = state.require_database(show.database).name;
    names = state.catalog().table_names(database);
    std::erase_if(names, [&](const std::string& name) {
      return show.what == views && state.catalog().find_table(database, name).value_or({}).kind != Table::Kind::view;
    });
  }
  if (show.pattern) std::erase_if(names, [&](const std::string& name) { return !matches(name, *show.pattern); });
  state.print_column(show.what == databases ? "database_name" : "tab_name", std::move(names));
}

void execute(State& state, const ast::DescribeTable& describe) {
  using Detail = ast::DescribeTable::Detail;
  const Table table = described_table(state, describe);
  if (describe.detail == Detail::properties) {
    show_properties(state, table, describe);
  } else if (describe.detail == Detail::partitions) {
    require_partitioned(table, describe.table.position);
    const std::vector<Partition> partitions = matching_partitions(state, table, describe.partition);
    state.print_column("partition", {std::from_range, partitions | std::views::transform(&Partition::name)});
  } else if (describe.detail == Detail::definition) {
    const std::string text = definition_text(table, describe.table);
    const std::vector<std::string_view> lines = split(text, '\n');
    state.print_column("createtab_stmt", {lines.begin(), lines.end()});
  } else if (describe.detail == Detail::names) {
    Rows rows;
    for (const Column& column : table.schema) rows.push_back({column.name});
    print_padded(state, {"field"}, std::move(rows));
  } else {
    describe_columns(state, table, describe);
  }
}

void execute(State& state, const ast::DescribeDatabase& describe) {
  const Database database = state.require_database(describe.name);
  state.print({"db_name", "comment", "location"},
              {{database.name, property(database.properties, "comment"), location_text(database.location)}});
}

}  // namespace rowpipe::session
