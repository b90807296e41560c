#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "hiveql/binder/statement.hpp"

namespace rowpipe::binder {

/// Adds to a statement's graph the relations that move rows between parts, and those that run in each part.
class Exchanges {
public:
  Exchanges(Statement& bound, std::optional<std::size_t> parts);

  /// Rows with equal keys, NULLs too, come to one part: the same part for any rows whose keys have these types.
  const Relation* by_keys(const Relation* rows, Columns keys);
  const Relation* by_terms(const Relation* rows, Terms keys);
  const Relation* to_each(const Relation* rows);
  /// For a step that must see all rows. The work beneath stays spread.
  const Relation* to_one(const Relation* rows);

  /// The step in each part. Its inputs come by keys, or one stays where it is; any others come to each part.
  const Relation* in_parts(Step step, std::vector<const Relation*> inputs);
  /// The step in one task.
  const Relation* in_one(Step step, std::vector<const Relation*> inputs);

  /// Whether each part can afford to read all the rows.
  bool is_small(const Relation& rows);

  Statement& statement;
  Graph& graph;

private:
  bool is_small(const step::Scan& scan) const;

  std::optional<std::size_t> parts_;
  std::int64_t small_bytes_;
  std::map<const Relation*, bool> small_;
};

/// Whether the rows come from a step that one task runs, with no exchange since.
bool is_in_one_task(const Relation& rows);

}  // namespace rowpipe::binder
