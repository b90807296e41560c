#include "hiveql/binder/exchange.hpp"

#include <algorithm>

#include "formats/input_files.hpp"

namespace rowpipe::binder {
namespace {

using Way = step::Exchange::Way;

constexpr std::uint64_t few_rows = 100'000;

/// The size of the files that are small, by Hive's settings and with its default.
std::int64_t small_bytes(const Settings& settings) {
  return settings.flag("hive.auto.convert.join", true)
             ? settings.integer("hive.mapjoin.smalltable.filesize", 25'000'000)
             : -1;
}

}  // namespace

Exchanges::Exchanges(Statement& bound, std::optional<std::size_t> parts)
    : statement(bound), graph(bound.graph), parts_(parts), small_bytes_(small_bytes(bound.environment.settings)) {}

const Relation* Exchanges::by_keys(const Relation* rows, Columns keys) {
  return graph.add(step::Exchange{.way = Way::by_keys, .keys = std::move(keys), .parts = parts_}, {rows});
}

const Relation* Exchanges::by_terms(const Relation* rows, Terms keys) {
  for (Term& key : keys) {
    // Integers of all widths hash alike, so one that is only widened need not be sent twice.
    const std::optional<ColumnId> bare = key.bare_column();
    if (bare && key.value.type.is_integral() && graph.column(*bare).type.is_integral()) key = graph.term(*bare);
  }
  Columns columns = graph.compute(rows, std::move(keys));
  for (const ColumnId column : columns) graph.suggest_name(column, "key");
  return by_keys(rows, std::move(columns));
}

const Relation* Exchanges::to_each(const Relation* rows) {
  return graph.add(step::Exchange{.way = Way::to_each}, {rows});
}

const Relation* Exchanges::to_one(const Relation* rows) {
  return is_in_one_task(*rows) ? rows : graph.add(step::Exchange{.way = Way::to_one}, {rows});
}

const Relation* Exchanges::in_parts(Step step, std::vector<const Relation*> inputs) {
  Relation* relation = graph.add(std::move(step), std::move(inputs));
  relation->by_part = true;
  return relation;
}

const Relation* Exchanges::in_one(Step step, std::vector<const Relation*> inputs) {
  for (const Relation*& input : inputs) input = to_one(input);
  return graph.add(std::move(step), std::move(inputs));
}

bool Exchanges::is_small(const step::Scan& scan) const {
  if (small_bytes_ < 0) return false;
  auto room = static_cast<std::uint64_t>(small_bytes_);
  for (const plan::Scan& files : scan.scans) {
    for (const std::string& path : files.paths) {
      for (const FileRange& file : list_files({&path, 1}, false, true)) {
        if (file.size > room) return false;
        room -= file.size;
      }
    }
  }
  return true;
}

bool Exchanges::is_small(const Relation& rows) {
  const auto judge = [&] {
    if (const auto* scan = rows.as<step::Scan>()) return is_small(*scan);
    if (const auto* top = rows.as<step::Top>(); top != nullptr && top->limit.count <= few_rows) return true;
    if (const auto* limit = rows.as<step::Limit>(); limit != nullptr && limit->limit.count <= few_rows) return true;
    if (const auto* total = rows.as<step::Aggregate>(); total != nullptr && total->keys.empty()) return true;
    const auto* join = rows.as<step::Join>();
    if (rows.as<step::Subquery>() != nullptr || (join != nullptr && join->only_tests())) {
      return is_small(*rows.inputs[0]);
    }
    const bool multiplies = join != nullptr || rows.as<step::Script>() != nullptr ||
                            rows.as<step::Explode>() != nullptr || rows.as<step::Generate>() != nullptr;
    return !multiplies && std::ranges::all_of(rows.inputs, [&](const Relation* input) { return is_small(*input); });
  };
  if (!small_.contains(&rows)) small_.emplace(&rows, judge());
  return small_.at(&rows);
}

bool is_in_one_task(const Relation& rows) {
  if (rows.is_engine_step() || !rows.outer_columns.empty()) return false;
  if (!rows.is_row_wise() && !rows.by_part) return true;
  return std::ranges::any_of(rows.inputs, [](const Relation* input) { return is_in_one_task(*input); });
}

}  // namespace rowpipe::binder
