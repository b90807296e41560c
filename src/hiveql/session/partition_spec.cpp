#include "hiveql/session/partition_spec.hpp"

#include <algorithm>
#include <ranges>

#include "catalog/partitions.hpp"
#include "codec/calendar.hpp"
#include "codec/field_codec.hpp"
#include "codec/scalar_text.hpp"
#include "hiveql/session/jobs.hpp"
#include "hiveql/syntax/lexer.hpp"
#include "writes/partition_name.hpp"

namespace rowpipe::session {
namespace {

using Item = ast::PartitionSpec::Item;

std::size_t index_of(const Table& table, const ast::Name& name) {
  require_partitioned(table, name.position);
  const std::span<const Column> columns = table.partition_schema();
  const auto found = std::ranges::find(columns, name.text, &Column::name);
  if (found != columns.end()) return static_cast<std::size_t>(found - columns.begin());
  const std::vector names(std::from_range, columns | std::views::transform(&Column::name));
  throw ErrorAt(name.position, "{} is not a partition column of {}, which has {}", printable(name.text),
                table.full_name(), join(names, ", "));
}

/// Whether a cast of the text has rounded a number, or cut a string or a time of day.
bool is_changed(const std::string& text, const Value& value, const Type& type) {
  if (type.kind == Kind::date) return cast_to_timestamp(text).value_or(0) % nanoseconds_per_day != 0;
  const bool is_cut = type.kind == Kind::varchar || type.kind == Kind::character;
  if (!is_cut && !type.is_integral() && type.kind != Kind::decimal) return false;
  Buffer kept;
  append_scalar(kept, value, type, false);
  if (is_cut) return trim(kept.view()) != trim(text);
  return parse_double(text) && parse_double(text) != parse_double(kept.view());
}

/// NULL for the default partition.
Value value_of(State& state, const Item& item, const Column& column) {
  const Position& position = item.value.position;
  if (item.value.kind == ast::Expression::Kind::call && item.value.name == "-") {
    throw ErrorAt(position, "the value of {} is a subtraction\n  hint: put a date in quotes", column.name);
  }
  const binder::Environment environment = environment_of(state);
  const Value written = binder::constant_value(item.value, {}, environment);
  const auto* text = std::get_if<std::string>(&written.data);
  if (text == nullptr || *text == default_partition) return {};
  if (text->empty()) throw ErrorAt(position, "the value of the partition column {} is empty", column.name);
  if (text->contains("${")) throw ErrorAt(position, "{}", describe_unset_variable(text->substr(text->find("${"))));
  Value value = binder::constant_value(item.value, column.type, environment);
  if (value.is_null() || is_changed(*text, value, column.type)) {
    throw ErrorAt(position, "the partition column {} is {}, which '{}' is not", column.name, to_string(column.type),
                  printable(*text));
  }
  return value;
}

/// Hive compares a bare number with a column of text as text, where WHERE would compare numbers.
void require_one_meaning(const Item& item, const Value& value, const Value& wanted) {
  const auto number = [](const Value& text) {
    const auto* bytes = std::get_if<std::string>(&text.data);
    const std::optional<double> parsed = bytes != nullptr ? parse_double(*bytes) : std::nullopt;
    return parsed ? Value{*parsed} : Value{};
  };
  if ((item.value.kind == ast::Expression::Kind::literal && !item.value.type.is_numeric()) || item.operation == "=" ||
      number(value).is_null() ||
      compares(number(value), item.operation, number(wanted)) == compares(value, item.operation, wanted)) {
    return;
  }
  throw ErrorAt(item.value.position,
                "{0} is text, and for '{1}' this comparison has one answer as text and another as numbers\n"
                "  hint: put the number in quotes to compare text, or name each partition",
                item.column.text, std::get<std::string>(value.data));
}

}  // namespace

void require_partitioned(const Table& table, const Position& position) {
  if (table.partition_columns == 0) throw ErrorAt(position, "{} is not a partitioned table", table.full_name());
}

PartitionTarget partition_target(State& state, const Table& table, const ast::PartitionSpec& spec) {
  const std::span<const Column> columns = table.partition_schema();
  if (spec.items.empty()) return {.dynamic_columns = columns.size()};
  std::vector<const Item*> items(columns.size());
  std::size_t next_dynamic = 0;
  for (const Item& item : spec.items) {
    const std::size_t index = index_of(table, item.column);
    if (std::exchange(items[index], &item) != nullptr) {
      throw ErrorAt(item.column.position, "{} is listed twice", item.column.text);
    }
    if (item.operation.empty() && index < std::exchange(next_dynamic, index)) {
      throw ErrorAt(item.column.position, "dynamic partition columns must be in their table's order");
    }
  }
  std::vector<Value> values;
  std::size_t dynamic_columns = 0;
  for (const auto [item, column] : std::views::zip(items, columns)) {
    if (item == nullptr) throw ErrorAt(spec.position, "PARTITION leaves out {}", column.name);
    if (item->operation.empty()) {
      ++dynamic_columns;
    } else if (dynamic_columns > 0) {
      throw ErrorAt(item->column.position, "{} has a value, so the partition columns before it need one", column.name);
    } else {
      values.push_back(value_of(state, *item, column));
    }
  }
  return {.prefix = at(spec.position, [&] { return partition_name(columns, values); }),
          .dynamic_columns = dynamic_columns};
}

std::string named_partition(State& state, const Table& table, const ast::PartitionSpec& spec) {
  PartitionTarget target = partition_target(state, table, spec);
  if (target.dynamic_columns > 0) {
    throw ErrorAt(spec.position, "{0} is partitioned by {1}, which needs a value here\n  hint: PARTITION ({1}='...')",
                  table.full_name(), table.schema[table.schema.size() - target.dynamic_columns].name);
  }
  return std::move(target.prefix);
}

Partition existing_partition(State& state, const Table& table, const ast::PartitionSpec& spec) {
  const std::string name = named_partition(state, table, spec);
  if (std::optional<Partition> found = state.catalog().find_partition(table, name)) return *std::move(found);
  throw ErrorAt(spec.position, "{} has no partition {}", table.full_name(), name);
}

std::vector<Partition> matching_partitions(State& state, const Table& table, const ast::PartitionSpec& spec) {
  const std::span<const Column> columns = table.partition_schema();
  std::vector<Partition> partitions = state.catalog().partitions(table);
  for (const Item& item : spec.items) {
    const std::size_t index = index_of(table, item.column);
    if (item.operation.empty()) continue;
    const Value wanted = value_of(state, item, columns[index]);
    std::erase_if(partitions, [&](const Partition& partition) {
      const Value value = partition_values(columns, partition.name)[index];
      if (wanted.is_null()) return item.operation != (value.is_null() ? "=" : "<>");
      require_one_meaning(item, value, wanted);
      return !compares(value, item.operation, wanted);
    });
  }
  return partitions;
}

}  // namespace rowpipe::session
