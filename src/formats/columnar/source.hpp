#pragma once

#include <memory>
#include <vector>

#include "formats/input_files.hpp"
#include "plan/plan.hpp"
#include "stream/stream.hpp"

namespace rowpipe::columnar {

/// What is wanted from each file of a scan.
struct Reading {
  plan::Storage storage;
  std::vector<plan::Bound> bounds;
  Schema schema;      ///< The table's, without partition columns.
  Schema partitions;  ///< Those, which are numbered after the others.
  std::vector<std::vector<std::optional<std::string>>> partition_values;  ///< As in plan::Scan.
  std::vector<std::size_t> columns;
  TextFormat format;
  std::shared_ptr<Audit> audit;
  bool whole_rows = false;  ///< A file may have no column that the schema lacks.
  std::string escape_hint;  ///< Takes the place of the hints for HiveQL when the format refuses a value.
};

/// A range stands for the same share of the file's rows as of its bytes, so a file can be cut anywhere, unread.
std::unique_ptr<RowSource> read_range(const FileRange& range, const Reading& reading);

}  // namespace rowpipe::columnar
