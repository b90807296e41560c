#include "hiveql/binder/spread.hpp"

#include <algorithm>
#include <ranges>

#include "hiveql/binder/demand.hpp"
#include "hiveql/binder/spread_aggregate.hpp"
#include "hiveql/binder/spread_join.hpp"

namespace rowpipe::binder {
namespace {

using JoinKind = step::Join::Kind;

/// Window functions whose partitions all lie within the parts that `keys` make.
struct WindowGroup {
  Terms keys;
  step::Compute compute{.windows = true};
};

Terms partition_keys(const Computed& window) {
  Terms keys = window.term.measure ? window.term.measure->partition : Terms{};
  std::erase_if(keys, [](const Term& key) { return key.value.constant || key.value.is_volatile; });
  return keys;
}

std::vector<WindowGroup> group_windows(std::vector<Computed> windows) {
  std::ranges::stable_sort(windows, {}, [](const Computed& window) { return partition_keys(window).size(); });
  std::vector<WindowGroup> groups;
  for (Computed& window : windows) {
    const Terms keys = partition_keys(window);
    const auto is_own = [&](const Term& key) {
      return std::ranges::any_of(keys, [&](const Term& own) { return own.value.sql == key.value.sql; });
    };
    auto group = std::ranges::find_if(groups, [&](const WindowGroup& other) {
      return other.keys.empty() == keys.empty() && std::ranges::all_of(other.keys, is_own);
    });
    if (group == groups.end()) group = groups.insert(groups.begin(), {.keys = keys});
    group->compute.columns.push_back(std::move(window));
  }
  return groups;
}

/// Builds the spread counterpart of each relation. On one machine DuckDB moves tests down to the joins that they give
/// keys to, and beneath them. It cannot see past an exchange, so here they are carried down as `tests`.
class Spreader {
public:
  Spreader(Statement& statement, std::span<const Root> roots, std::optional<std::size_t> parts)
      : statement_(statement), graph_(statement.graph), demand_(graph_, roots), exchanges_(statement, parts) {}

  /// The relation's rows that meet the tests, with the columns that are wanted from it.
  const Relation* spread(const Relation& relation, Terms tests = {}) {
    if (takes_tests(relation)) return build(relation, std::move(tests));
    if (!built_.contains(&relation)) built_.emplace(&relation, build(relation, {}));
    return filtered(built_.at(&relation), std::move(tests));
  }

private:
  /// Whether tests of its rows can go down to a join or a subquery.
  bool takes_tests(const Relation& relation) const {
    if (demand_.is_shared(relation)) return false;
    if (relation.as<step::Join>() != nullptr || relation.as<step::Subquery>() != nullptr) return true;
    const auto* filter = relation.as<step::Filter>();
    const auto* compute = relation.as<step::Compute>();
    const auto is_volatile = [](const Computed& computed) { return computed.term.value.is_volatile; };
    return ((filter != nullptr && !filter->condition.value.is_volatile) ||
            (compute != nullptr && !compute->windows && std::ranges::none_of(compute->columns, is_volatile))) &&
           takes_tests(*relation.inputs[0]);
  }

  const Relation* filtered(const Relation* rows, Terms tests) {
    std::optional<Term> condition = conjunction(statement_, std::move(tests));
    return condition ? graph_.add(step::Filter{*std::move(condition)}, {rows}) : rows;
  }

  std::vector<Computed> wanted(const Relation& relation, std::vector<Computed> columns) const {
    std::erase_if(columns, [&](const Computed& computed) { return !demand_.wants(relation, computed.column); });
    return columns;
  }

  const Relation* build(const Relation& relation, Terms tests) {
    if (demand_.is_idle(relation)) return spread(*relation.inputs[0], std::move(tests));
    const Relation* rows = std::visit([&](const auto& step) { return build(step, relation, tests); }, relation.step);
    return filtered(rows, std::move(tests));
  }

  std::vector<const Relation*> spread_inputs(const Relation& relation) {
    std::vector<const Relation*> inputs = relation.inputs;
    for (const Relation*& input : inputs) input = spread(*input);
    return inputs;
  }

  /// The first input, with those of the tests that it has the columns for.
  const Relation* tested_input(const Relation& relation, Terms& tests) {
    return spread(*relation.inputs[0], take_tests(tests, relation.inputs[0]->columns));
  }

  /// These take out of `tests` the ones that they see to.
  template <class Other>
  const Relation* build(const Other& /*step*/, const Relation& relation, Terms& /*tests*/) {
    return graph_.copy(relation, spread_inputs(relation));
  }

  const Relation* build(const step::Filter& filter, const Relation& relation, Terms& tests) {
    if (!takes_tests(*relation.inputs[0])) return graph_.copy(relation, spread_inputs(relation));
    tests.insert_range(tests.begin(), movable_tests(statement_, filter.condition));
    const Relation* rows = tested_input(relation, tests);
    return filter.condition.value.is_volatile ? graph_.copy(relation, {rows}) : rows;
  }

  const Relation* build(const step::Compute& compute, const Relation& relation, Terms& tests) {
    const Relation* rows = tested_input(relation, tests);
    if (!compute.windows || is_in_one_task(*rows)) return graph_.copy(relation, {rows});
    for (auto& [keys, functions] : group_windows(wanted(relation, compute.columns))) {
      rows = keys.empty() ? exchanges_.in_one(std::move(functions), {rows})
                          : exchanges_.in_parts(std::move(functions), {exchanges_.by_terms(rows, std::move(keys))});
    }
    return rows;
  }

  const Relation* build(const step::Aggregate& aggregate, const Relation& relation, Terms& /*tests*/) {
    return spread_aggregate(exchanges_, {aggregate.keys, aggregate.sets, wanted(relation, aggregate.measures)},
                            spread(*relation.inputs[0]));
  }

  const Relation* build(const step::Top& top, const Relation& relation, Terms& /*tests*/) {
    return spread_top(exchanges_, top, spread(*relation.inputs[0]));
  }

  const Relation* build(const step::Combine& combine, const Relation& relation, Terms& /*tests*/) {
    std::vector<const Relation*> inputs = spread_inputs(relation);
    const auto in_one_task = [](const Relation* input) { return is_in_one_task(*input); };
    if (relation.is_engine_step() || std::ranges::all_of(inputs, in_one_task)) {
      return graph_.copy(relation, std::move(inputs));
    }
    for (auto&& [input, operand] : std::views::zip(inputs, combine.operands)) {
      input = exchanges_.by_keys(input, operand);
    }
    return exchanges_.in_parts(combine, std::move(inputs));
  }

  const Relation* build(const step::Subquery& /*step*/, const Relation& relation, Terms& tests) {
    return spread_subquery(exchanges_, relation, tested_input(relation, tests),
                           [this](const Relation& rows, Terms own) { return spread(rows, std::move(own)); });
  }

  const Relation* build(const step::Join& join, const Relation& relation, Terms& tests) {
    if (is_plain_inner(relation)) {
      std::vector<const Relation*> inputs;
      gather_inner_joins(relation, inputs, tests);
      for (const Relation*& input : inputs) input = spread(*input, take_tests(tests, input->columns));
      return spread_inner_joins(exchanges_, std::move(inputs), std::exchange(tests, {}));
    }
    Terms matched = join.condition ? movable_tests(statement_, *join.condition) : Terms{};
    const auto side = [&](const Relation& input, bool padded, bool stays) {
      Terms own = padded ? Terms{} : take_tests(tests, input.columns);
      if (!stays) own.append_range(take_tests(matched, input.columns));
      return spread(input, std::move(own));
    };
    const bool left_stays = join.kind == JoinKind::left || join.kind == JoinKind::full || join.kind == JoinKind::anti;
    const bool right_stays = join.kind == JoinKind::right || join.kind == JoinKind::full;
    const Relation* left = side(*relation.inputs[0], right_stays, left_stays);
    return spread_join(exchanges_, join, left, side(*relation.inputs[1], left_stays || join.only_tests(), right_stays));
  }

  static bool is_plain_inner(const Relation& relation) {
    const auto* join = relation.as<step::Join>();
    return join != nullptr && join->kind == JoinKind::inner && !(join->condition && join->condition->value.is_volatile);
  }

  void gather_inner_joins(const Relation& relation, std::vector<const Relation*>& inputs, Terms& tests) {
    for (const Relation* input : relation.inputs) {
      if (is_plain_inner(*input) && !demand_.is_shared(*input)) {
        gather_inner_joins(*input, inputs, tests);
      } else {
        inputs.push_back(input);
      }
    }
    const std::optional<Term>& condition = std::get<step::Join>(relation.step).condition;
    if (condition) tests.append_range(movable_tests(statement_, *condition));
  }

  Statement& statement_;
  Graph& graph_;
  Demand demand_;
  Exchanges exchanges_;
  std::map<const Relation*, const Relation*> built_;
};

}  // namespace

void spread_over_cluster(Statement& statement, std::span<Root> roots) {
  // Tests set this to run a cluster's plans on one machine.
  const std::int64_t parts = statement.environment.settings.integer("rowpipe.internal.spread.parts", 0);
  if (parts <= 0 && !statement.environment.on_cluster) return;
  Spreader spreader(statement, roots, parts > 0 ? std::optional(static_cast<std::size_t>(parts)) : std::nullopt);
  for (Root& root : roots) root.rows = spreader.spread(*root.rows);
}

}  // namespace rowpipe::binder
