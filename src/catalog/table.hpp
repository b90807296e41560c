#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "codec/type.hpp"

namespace rowpipe {

using Properties = std::map<std::string, std::string>;

/// How files hold rows. The input and output formats follow from the class.
struct Serde {
  std::string name = "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe";
  Properties properties;

  bool operator==(const Serde&) const = default;
};

/// A table or a view, as Hive's metastore would describe it. serde.hpp turns it into something to read or write.
struct Table {
  enum class Kind : std::uint8_t { managed, external, view };
  struct SortColumn {
    std::string name;
    bool descending = false;
  };

  std::string database;
  std::string name;
  Kind kind = Kind::managed;
  bool temporary = false;
  /// The files' columns, and then the partition columns. A view's names replace those of its query.
  Schema schema;
  std::size_t partition_columns = 0;
  std::vector<std::string> comments;  ///< One for each column.
  std::vector<std::string> not_null;  ///< The columns in which an INSERT may put no NULL.
  std::string location;               ///< An absolute path, which may not exist yet, or a URI. A view has none.
  Serde serde;
  Properties properties;  ///< TBLPROPERTIES; "comment" is the table's comment.
  /// CLUSTERED BY ... SORTED BY ... INTO n BUCKETS.
  std::vector<std::string> bucket_columns;
  std::vector<SortColumn> sort_columns;
  std::uint64_t bucket_count = 0;
  std::string view_text;      ///< A view's query, for parse_query().
  std::string view_database;  ///< The database that unqualified names in `view_text` belong to.

  /// The key in a view's `serde.properties` for the name that its query gave a column when the view was made.
  static std::string source_key(std::size_t column) { return "source." + std::to_string(column); }

  std::string full_name() const { return database + "." + name; }
  std::span<const Column> data_schema() const { return std::span(schema).first(schema.size() - partition_columns); }
  std::span<const Column> partition_schema() const { return std::span(schema).last(partition_columns); }
};

struct Partition {
  std::string name;            ///< "dt=2024-03-01/city=Pune", escaped as in Hive.
  std::string location;        ///< Empty for the folder of that name within the table's.
  std::optional<Serde> serde;  ///< Only where it differs from the table's.

  bool operator==(const Partition&) const = default;
  std::string folder(const Table& table) const { return location.empty() ? table.location + "/" + name : location; }
};

}  // namespace rowpipe
