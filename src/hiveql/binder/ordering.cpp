#include "hiveql/binder/ordering.hpp"

#include <algorithm>

namespace rowpipe::binder {
namespace {

/// Up to this many rows, DuckDB keeps the best of its own results sooner than it hands them all over for sorting.
constexpr std::uint64_t max_top_rows = 10'000;

class KeyBinder {
public:
  KeyBinder(ExpressionBinder& binder, const Fields& results) : binder_(binder), results_(results) {}

  /// Nothing for a constant, which neither orders nor separates rows.
  std::optional<ColumnId> column(const ast::Expression& key) {
    Term term = binder_.bind(key);
    if (term.value.constant) return std::nullopt;
    const ColumnId computed = binder_.compute({std::move(term)})[0];
    binder_.remember(key, binder_.statement().graph.term(computed));
    return computed;
  }

  void add_sort_key(step::Sort& sort, const ast::SortItem& item) {
    const Statement& statement = binder_.statement();
    std::optional<std::size_t> position;
    if (statement.environment.settings.flag("hive.orderby.position.alias", true)) {
      position = position_in_list(item.expression, results_.size());
    }
    if (const std::optional<ColumnId> key = position ? results_[*position].column : column(item.expression)) {
      sort.keys.push_back({*key, item.descending, statement.nulls_first(item)});
    }
  }

private:
  ExpressionBinder& binder_;
  const Fields& results_;
};

std::optional<step::Sort> bind_sort(ExpressionBinder& binder, const Fields& results, const ast::Query& query) {
  const bool distributes = !query.cluster_by.empty() || !query.distribute_by.empty();
  if (!distributes && query.order_by.empty() && query.sort_by.empty()) return std::nullopt;
  if (distributes && !query.order_by.empty()) {
    throw ErrorAt(query.order_by[0].expression.position,
                  "ORDER BY cannot go with DISTRIBUTE BY\n  hint: SORT BY orders the rows of each reducer");
  }
  KeyBinder keys(binder, results);
  step::Sort sort;
  for (const ast::Expression& key : query.cluster_by.empty() ? query.distribute_by : query.cluster_by) {
    if (const std::optional<ColumnId> column = keys.column(key)) {
      sort.distribute.push_back(*column);
      if (!query.cluster_by.empty()) sort.keys.push_back({.column = *column});
    }
  }
  for (const ast::SortItem& item : query.order_by.empty() ? query.sort_by : query.order_by) {
    keys.add_sort_key(sort, item);
  }

  // With a LIMIT, Hive merges the reducers' first rows, so SORT BY gives the first of them all.
  if (!query.order_by.empty() || (distributes && sort.distribute.empty()) || (query.limit && !sort.keys.empty())) {
    sort.distribute.clear();
    sort.parts = 1;
  } else if (const std::int64_t reducers = binder.statement().environment.settings.integer("mapred.reduce.tasks", -1);
             reducers > 0) {
    sort.parts = static_cast<std::size_t>(reducers);
  }
  return sort;
}

std::vector<OrderKey> top_keys(ExpressionBinder& binder, std::vector<OrderKey> keys) {
  Statement& statement = binder.statement();
  for (OrderKey& key : keys) {
    key.column = binder.compute({statement.call({}, "$order_key", {statement.graph.term(key.column)})})[0];
  }
  return keys;
}

}  // namespace

Rows bind_ordering(ExpressionBinder& binder, Fields results, const ast::Query& query) {
  binder.prefer(results);
  std::optional<step::Sort> sort = bind_sort(binder, results, query);
  const bool correlated = !binder.relation()->outer_columns.empty();
  std::optional<plan::Limit> limit;
  if (query.limit) {
    if (!sort) {
      sort = binder.relation()->pending_sort();
      if (sort) sort = {.keys = sort->keys, .parts = 1};
    }
    constexpr std::uint64_t endless = std::uint64_t{1} << 61;
    limit = {.offset = std::min(query.limit->offset, endless), .count = std::min(query.limit->count, endless)};
    if (correlated || (sort && !binder.relation()->streams && limit->offset + limit->count <= max_top_rows)) {
      binder.apply(step::Top{sort ? top_keys(binder, sort->keys) : std::vector<OrderKey>{}, *limit});
      limit.reset();
    }
  }
  if (sort && !correlated) binder.apply(*std::move(sort));
  if (limit) binder.apply(step::Limit{*limit});
  return {binder.relation(), std::move(results)};
}

Rows bind_ordering(const Context& context, Rows rows, const ast::Query& query) {
  ExpressionBinder binder(context, rows);
  return bind_ordering(binder, std::move(rows.fields), query);
}

std::optional<std::size_t> position_in_list(const ast::Expression& expression, std::size_t count) {
  if (expression.kind != ast::Expression::Kind::literal || expression.type.kind != Kind::integer) return std::nullopt;
  const auto position = static_cast<std::size_t>(std::get<std::int64_t>(expression.value.data));
  if (position < 1 || position > count) {
    throw ErrorAt(expression.position, "there is no column {}: the select list has {}", position,
                  counted(count, "column"));
  }
  return position - 1;
}

}  // namespace rowpipe::binder
