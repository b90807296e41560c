#include "hiveql/binder/spread_aggregate.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "functions/coercion.hpp"

namespace rowpipe::binder {
namespace {

bool counts_distinct(const Computed& measure) { return measure.term.measure->distinct; }

/// Whether the measure follows from what each part makes of its own rows.
bool is_additive(const Term& term) {
  if (!term.measure) return false;  // A user's aggregate.
  const auto& [name, arguments, distinct, partition, order] = *term.measure;
  if (distinct) return name == "count";
  if (name != "sum" && name != "avg") return name == "count" || name == "min" || name == "max" || name == "grouping";
  // A sum has ten more digits than its terms. Without room for those, a part's may overflow where the whole does not.
  const functions::Expression& value = arguments[0].value;
  return value.type.kind != Kind::decimal || value.type.precision + 10 <= functions::max_decimal_digits;
}

bool can_split(const step::Aggregate& aggregate) {
  if (!std::ranges::all_of(aggregate.measures, is_additive, &Computed::term)) return false;
  std::set<ColumnSet> sets;
  for (const Columns& set : aggregate.sets) sets.emplace(set);
  return sets.empty() ||
         (sets.size() == aggregate.sets.size() && std::ranges::none_of(aggregate.measures, counts_distinct));
}

/// The aggregate as it is, where each part has whole groups.
const Relation* over_groups(Exchanges& exchanges, step::Aggregate aggregate, const Relation* rows) {
  Columns keys = aggregate.keys;
  for (const Columns& set : aggregate.sets) {
    std::erase_if(keys, [&](ColumnId key) { return !std::ranges::contains(set, key); });
  }
  if (keys.empty() || is_in_one_task(*rows)) return exchanges.in_one(std::move(aggregate), {rows});
  return exchanges.in_parts(std::move(aggregate), {exchanges.by_keys(rows, std::move(keys))});
}

/// An aggregate as three steps: one in each part, one that merges what those give, and one that finishes the measures.
class Split {
public:
  /// With `apart`, no two parts share a value that is counted with DISTINCT, so those counts add up.
  Split(Exchanges& exchanges, const step::Aggregate& aggregate, const Relation* rows, bool apart)
      : exchanges_(exchanges),
        statement_(exchanges.statement),
        graph_(exchanges.graph),
        apart_(apart),
        rows_(rows),
        partial_{.keys = aggregate.keys, .sets = aggregate.sets},
        merged_{.keys = aggregate.keys} {
    if (!aggregate.sets.empty() && !aggregate.keys.empty()) {
      const Term set{.value = {formatted("GROUPING({})", sql_names(aggregate.keys)), {.kind = Kind::bigint}}};
      merged_.keys.push_back(*add(partial_, set, "set").bare_column());
    }
    for (const auto& [column, term] : aggregate.measures) {
      finish_.columns.push_back({column, statement_.cast({}, split(term), term.value.type)});
    }
  }

  const Relation* build() {
    if (!counted_.columns.empty()) rows_ = graph_.add(std::move(counted_), {rows_});
    const Relation* rows = exchanges_.in_parts(std::move(partial_), {rows_});
    if (merged_.keys.empty() && distinct_lists_.size() == 1 && can_split(merged_)) {
      rows = Split(exchanges_, merged_, exchanges_.by_keys(rows, *distinct_lists_.begin()), true).build();
    } else {
      rows = over_groups(exchanges_, std::move(merged_), rows);
    }
    return graph_.add(std::move(finish_), {rows});
  }

private:
  Term call(const std::string& name, const Terms& arguments, bool distinct = false) {
    Term term = statement_.call({}, name, arguments, {.distinct = distinct});
    term.measure = std::make_shared<Measure>(name, arguments, distinct);
    return term;
  }

  Term add(step::Aggregate& aggregate, Term measure, std::string name) {
    const ColumnId column = graph_.add_column({std::move(name), measure.value.type});
    aggregate.measures.push_back({column, std::move(measure)});
    return graph_.term(column);
  }

  /// The function `merge` of what each part gives for `partial`.
  Term merged(const std::string& merge, const Term& partial) {
    const std::string& name = partial.measure->name;
    return add(merged_, call(merge, {add(partial_, partial, name)}), name);
  }

  Term split(const Term& term) {
    const auto& [name, arguments, distinct, partition, order] = *term.measure;
    if (name == "grouping") {
      const Term bits = add(partial_, term, name);
      merged_.keys.push_back(*bits.bare_column());
      return bits;
    }
    if (name == "avg") return split_mean(arguments[0], term.value.type);
    if (name != "count") return merged(name, term);
    if (distinct && !apart_) return split_distinct_count(arguments);
    return statement_.call({}, "coalesce", {merged("sum", term), constant_term(functions::integer_literal(0))});
  }

  Term split_mean(Term value, const Type& type) {
    if (type.kind != Kind::decimal) value = statement_.cast({}, std::move(value), type);
    Terms operands{merged("sum", call("sum", {value})), merged("sum", call("count", {value}))};
    if (type.kind != Kind::decimal) return statement_.call({}, "/", std::move(operands));
    operands.push_back(constant_term(functions::literal({}, type)));
    return statement_.call({}, "$mean", std::move(operands));
  }

  /// The values become keys, so that a part passes each on once.
  Term split_distinct_count(const Terms& values) {
    Columns list;
    for (const Term& value : values) {
      const auto [entry, is_new] = counted_columns_.try_emplace(value.value.sql + to_string(value.value.type));
      if (is_new) {
        entry->second = partial_.keys.emplace_back(graph_.add_column({"counted", value.value.type}));
        counted_.columns.push_back({entry->second, value});
      }
      list.push_back(entry->second);
    }
    distinct_lists_.insert(list);
    const auto term_of = [&](ColumnId column) { return graph_.term(column); };
    return add(merged_, call("count", {std::from_range, list | std::views::transform(term_of)}, true), "count");
  }

  Exchanges& exchanges_;
  Statement& statement_;
  Graph& graph_;
  bool apart_;
  const Relation* rows_;
  step::Compute counted_;  ///< The values that are counted with DISTINCT.
  std::map<std::string, ColumnId> counted_columns_;
  std::set<Columns> distinct_lists_;
  step::Aggregate partial_;
  step::Aggregate merged_;
  step::Compute finish_;
};

}  // namespace

const Relation* spread_aggregate(Exchanges& exchanges, step::Aggregate aggregate, const Relation* rows) {
  if (is_in_one_task(*rows) || !can_split(aggregate)) {
    return over_groups(exchanges, std::move(aggregate), rows);
  }
  return Split(exchanges, aggregate, rows, false).build();
}

}  // namespace rowpipe::binder
