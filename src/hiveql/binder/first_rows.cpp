#include "hiveql/binder/first_rows.hpp"

#include <algorithm>
#include <ranges>

#include "base/strings.hpp"
#include "hiveql/binder/condition.hpp"

namespace rowpipe::binder {
namespace {

/// The column that the test holds to 1 or less.
std::optional<ColumnId> capped_column(const Term& test) {
  if (!test.predicate) return std::nullopt;
  const auto& [name, operands] = *test.predicate;
  if (name != "=" && name != "<=" && name != "<") return std::nullopt;
  const functions::Expression& bound = operands[1].value;
  const bool caps = bound.type.is_integral() && bound.constant == Value{std::int64_t{name == "<" ? 2 : 1}};
  return caps ? operands[0].bare_column() : std::nullopt;
}

std::vector<Computed> wanted_windows(const Relation& numbering, const Demand& demand) {
  std::vector<Computed> windows = std::get<step::Compute>(numbering.step).columns;
  std::erase_if(windows, [&](const Computed& window) { return !demand.wants(numbering, window.column); });
  return windows;
}

bool only_numbers(const Relation& numbering, ColumnId number, const Demand& demand) {
  const std::vector<Computed> windows = wanted_windows(numbering, demand);
  if (!std::ranges::contains(windows, number, &Computed::column)) return false;
  const Term& first = windows[0].term;
  return first.measure && first.measure->name == "row_number" && !first.measure->partition.empty() &&
         std::ranges::all_of(windows, [&](const Computed& window) { return window.term.value.sql == first.value.sql; });
}

const Relation* find_numbering(const Relation& rows, ColumnId number, const Demand& demand) {
  if (demand.is_shared(rows) || !rows.outer_columns.empty()) return nullptr;
  if (const auto* rename = rows.as<step::Rename>()) {
    const auto found = std::ranges::find(rename->to, number);
    if (found == rename->to.end()) return nullptr;
    number = rename->from[static_cast<std::size_t>(found - rename->to.begin())];
  } else if (const auto* compute = rows.as<step::Compute>()) {
    if (compute->windows) return only_numbers(rows, number, demand) ? &rows : nullptr;
    if (std::ranges::any_of(compute->columns, [](const Computed& each) { return each.term.value.is_volatile; })) {
      return nullptr;
    }
  } else {
    return nullptr;
  }
  return find_numbering(*rows.inputs[0], number, demand);
}

}  // namespace

const Relation* numbering_under(const Relation& filter, const Demand& demand) {
  const Term& condition = std::get<step::Filter>(filter.step).condition;
  if (condition.value.is_volatile) return nullptr;
  for (const Term& test : conjuncts_of(condition)) {
    const std::optional<ColumnId> number = capped_column(test);
    if (const Relation* found = number ? find_numbering(*filter.inputs[0], *number, demand) : nullptr) return found;
  }
  return nullptr;
}

std::string first_rows_sql(const Relation& numbering, const std::string& input, const Graph& graph,
                           const Demand& demand, functions::Lowering& lowering) {
  const std::vector<Computed> windows = wanted_windows(numbering, demand);
  const Measure& window = *windows[0].term.measure;
  ColumnSet carried = demand.columns(numbering);
  std::vector<std::string> results;
  for (const ColumnId number : windows | std::views::transform(&Computed::column)) {
    results.push_back("1::BIGINT AS " + sql_name(number));
    carried.erase(number);
  }

  // A key stands for its column where it can, so that DuckDB may move a test of that column beneath the aggregate.
  std::vector<std::string> keys;
  std::vector<std::string> named_keys;
  for (const Term& key : window.partition) {
    const std::string& name = keys.emplace_back(formatted("key{}", keys.size()));
    named_keys.push_back(formatted("{} AS {}", key.value.sql, name));
    const std::optional<ColumnId> bare = key.bare_column();
    if (bare && groups_exactly(key.value.type) && carried.erase(*bare) > 0) {
      results.push_back(formatted("{} AS {}", name, sql_name(*bare)));
    }
  }

  functions::Expressions fields;
  for (const ColumnId column : carried) fields.push_back(graph.term(column).value);
  if (fields.empty()) fields.push_back(functions::literal({true}, {.kind = Kind::boolean}));
  const functions::Expression row = lowering.call("struct", std::move(fields));
  for (const auto [index, column] : std::views::enumerate(carried)) {
    const functions::Expression field =
        functions::field_at({.sql = "first_row", .type = row.type}, static_cast<std::size_t>(index));
    results.push_back(formatted("{} AS {}", field.sql, sql_name(column)));
  }

  functions::Expressions arguments{row};
  for (const auto& [key, descending, nulls_first] : window.order) {
    arguments.push_back(key);
    for (const bool flag : {descending, nulls_first}) {
      arguments.push_back(functions::literal({flag}, {.kind = Kind::boolean}));
    }
  }
  const functions::Expression packed = lowering.call("$pack_with_keys", std::move(arguments));
  const functions::Expression least = lowering.call("min", {{.sql = "packed", .type = packed.type}});
  const functions::Expression first = lowering.call("$unpack_with_key", {least, functions::literal({}, row.type)});
  return formatted(
      "(SELECT {0} FROM (SELECT {1}, {2} AS first_row FROM (SELECT {3}, {4} AS packed FROM {5}) GROUP BY {1}))",
      join(results, ", "), join(keys, ", "), first.sql, join(named_keys, ", "), packed.sql, input);
}

}  // namespace rowpipe::binder
