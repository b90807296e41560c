#include "hiveql/binder/demand.hpp"

#include <algorithm>
#include <ranges>

namespace rowpipe::binder {

Demand::Demand(const Graph& graph, std::span<const Root> roots)
    : columns_(graph.relations().size()), consumers_(graph.relations().size()) {
  for (const Root& root : roots) {
    columns_[root.rows->number].insert_range(root.columns);
    ++consumers_[root.rows->number];
  }
  for (const Relation& relation : graph.relations() | std::views::reverse) {
    if (consumers_[relation.number] == 0) continue;
    ColumnSet& wanted = columns_[relation.number];
    if (const auto* combine = relation.as<step::Combine>()) {
      // Rows are compared by all their columns, and those that are only counted still need one.
      if (!relation.is_engine_step()) wanted.insert_range(combine->columns);
      if (wanted.size() == (wants_ordinal(relation) ? 1 : 0)) wanted.insert(combine->columns.front());
    }
    // A fragment knows its aligned shuffles only if it reads them as they are, with no column dropped in between.
    if (const auto* exchange = relation.as<step::Exchange>()) wanted.insert_range(exchange->keys);
    const ColumnSet read = relation.reads(wanted);
    for (const Relation* input : relation.inputs | std::views::take(is_idle(relation) ? 1 : relation.inputs.size())) {
      columns_[input->number].insert_range(input->columns |
                                           std::views::filter([&](ColumnId column) { return read.contains(column); }));
      ++consumers_[input->number];
    }
  }
}

bool Demand::is_idle(const Relation& relation) const {
  if (const auto* subquery = relation.as<step::Subquery>()) return !wants(relation, subquery->column);
  if (const auto* filter = relation.as<step::Filter>()) return filter->condition.value.constant == Value{true};
  const auto* compute = relation.as<step::Compute>();
  return compute != nullptr &&
         std::ranges::none_of(compute->columns, [&](const Computed& added) { return wants(relation, added.column); });
}

}  // namespace rowpipe::binder
