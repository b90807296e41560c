#include "catalog/path_table.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/error.hpp"
#include "catalog/file_formats.hpp"
#include "catalog/partitions.hpp"
#include "codec/scalar_text.hpp"
#include "formats/storage.hpp"
#include "places/files.hpp"
#include "places/settings.hpp"
#include "writes/partition_name.hpp"

namespace rowpipe {
namespace {

/// The columns that the first folder at each level names, as strings.
Schema columns_of_folders(std::string folder) {
  Schema columns;
  while (true) {
    const std::vector<places::Entry> entries = places::list(folder);
    const auto first =
        std::ranges::find_if(entries, [](const places::Entry& entry) { return !places::is_hidden(entry.name); });
    if (first == entries.end() || !first->is_folder || !first->name.contains('=')) return columns;
    const std::string name = to_lower(unescape_partition_text(split(first->name, '=').front()));
    if (std::ranges::contains(columns, name, &Column::name)) return {};
    columns.push_back({.name = name});
    folder = places::child(folder, first->name);
  }
}

/// A column is a number only if that changes no value's text, as it would that of `month=03`.
void find_numbers(Schema& columns, const std::vector<Partition>& partitions) {
  for (Column& column : columns) column.type.kind = Kind::bigint;
  for (const Partition& partition : partitions) {
    for (const auto [column, text] : std::views::zip(columns, partition_texts(partition.name))) {
      if (text && std::to_string(parse_integer(*text, Kind::bigint).value_or(0)) != *text) column.type = {};
    }
  }
}

}  // namespace

bool is_path_format(std::string_view word) {
  return std::ranges::contains(std::to_array<std::string_view>({"orc", "parquet", "csv", "json", "tsv"}), word);
}

Serde serde_of_path_format(std::string_view format) {
  if (format == "csv") return {.name = "org.apache.hadoop.hive.serde2.OpenCSVSerde"};
  if (format == "tsv") return {.properties = {{"field.delim", "\t"}}};
  return {.name = std::string(format_named(format == "json" ? "jsonfile" : format).serde)};
}

PathTable open_path_table(std::string_view path, plan::Scan format) {
  PathTable opened{.table = {.kind = Table::Kind::external, .location = places::absolute(places::qualified(path))},
                   .scan = std::move(format)};
  Table& table = opened.table;
  const std::optional<places::Entry> entry = places::status(table.location);
  opened.scan.paths = entry ? std::vector{table.location} : data_matching(table.location);
  if (opened.scan.paths.empty()) throw Error("no files match {}", table.location);
  refuse_versioned_folder(table.location, opened.scan.storage);
  Schema columns = infer_schema(opened.scan);
  for (Column& column : columns) {
    const std::string name = to_lower(column.name);
    if (!std::ranges::contains(columns, name, &Column::name)) column.name = name;
  }

  if (entry && entry->is_folder) table.schema = columns_of_folders(table.location);
  table.partition_columns = table.schema.size();
  const auto is_taken = [&](const Column& column) {
    return std::ranges::contains(columns, column.name, &Column::name);
  };
  if (!std::ranges::all_of(table.schema, is_taken)) {
    std::erase_if(
        columns, [&](const Column& column) { return std::ranges::contains(table.schema, column.name, &Column::name); });
    FoundPartitions found = find_partition_folders(table);
    if (!found.strays.empty()) {
      throw Error("{} lies among partition folders, but is none", places::child(table.location, found.strays[0]));
    }
    opened.partitions = std::move(found.partitions);
    find_numbers(table.schema, opened.partitions);
    table.schema.insert_range(table.schema.begin(), columns);
  } else {
    table.schema = std::move(columns);
    table.partition_columns = 0;
  }
  return opened;
}

void refuse_versioned_folder(const std::string& folder, const plan::Storage& storage) {
  if (storage.kind != plan::Storage::Kind::parquet) return;
  for (const auto& [log, format] : {std::pair{"_delta_log", "Delta Lake"}, std::pair{".hoodie", "Hudi"}}) {
    if (places::status(places::child(folder, log)))
      throw Error("{} is a {} table, and those are not supported", folder, format);
  }
}

std::vector<std::string> data_matching(std::string_view pattern) {
  std::vector<std::string> paths = places::glob(pattern);
  if (!places::status(pattern)) {
    std::erase_if(paths, [](const std::string& path) { return places::is_hidden(split(path, '/').back()); });
  }
  return paths;
}

}  // namespace rowpipe
