#pragma once

#include <functional>
#include <string>

#include "formats/storage.hpp"
#include "stream/context.hpp"
#include "stream/stream.hpp"

namespace rowpipe {

struct PartitionedOutput {
  const plan::WriteFolder& target;
  const Schema& schema;  ///< The files' columns, and then the dynamic partition columns.
  const FileFormat& format;
  /// Gives the folder for a partition's files. It is called once for each name, from any thread.
  std::function<fs::path(const std::string& name)> stage;
  std::size_t first_part = 0;  ///< The number in the names of the first part's files.
};

/// Throws if `count` partitions, of which `name` is the latest, are more than the target allows.
void check_partition_count(const plan::WriteFolder& target, std::size_t count, const std::string& name);

/// Writes each row to the partition that its last columns name, keeping their order within it.
///
/// A partition that fills quickly gets an open file, while memory and the open-file limit allow. The rows of the others
/// wait in memory or in a temporary file, and are written at the end, one partition at a time.
void write_partitions(const Stream& stream, const PartitionedOutput& output, JobContext& context);

}  // namespace rowpipe
