#include "hiveql/binder/pruning.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "hiveql/binder/file_choice.hpp"

namespace rowpipe::binder {
namespace {

/// More than this many tests are not carried further down. That costs only speed.
constexpr std::size_t most_tests = 2000;

/// One operand of the AND of a filter.
struct Origin {
  const Relation* filter = nullptr;
  std::size_t conjunct = 0;
};

struct Wish {
  Condition condition;
  /// Set while the condition is all of that conjunct, and rows that meet it here would meet it there.
  std::optional<Origin> origin;
};

/// What one consumer's rows all meet.
using Wishes = std::vector<Wish>;

Condition joined(const Wishes& wishes) {
  return all_of({std::from_range, wishes | std::views::transform(&Wish::condition)});
}

Wishes without_origins(Wishes wishes) {
  for (Wish& wish : wishes) wish.origin.reset();
  return wishes;
}

/// `change` takes a condition and gives one that it implies.
template <class Change>
Wishes changed(const Wishes& wishes, Change change) {
  Wishes result;
  std::size_t tests = 0;
  for (const Wish& wish : wishes) {
    Condition condition = change(wish.condition);
    const std::size_t count = condition.count_tests();
    if (count == 0 || tests + count > most_tests) continue;
    tests += count;
    result.emplace_back(std::move(condition), count == wish.condition.count_tests() ? wish.origin : std::nullopt);
  }
  return result;
}

Wishes substituted(const Wishes& wishes, const std::function<std::optional<Term>(ColumnId)>& replacement) {
  return changed(wishes, [&](const Condition& condition) {
    return condition.mapped([&](const Test& test) { return substitute(test, replacement); });
  });
}

/// As much as a row fails if an outer join has filled it with NULLs.
Wishes rejecting_nulls(const Wishes& wishes) {
  return changed(wishes, [](const Condition& condition) {
    return condition.mapped([](const Test& test) { return test.comparison ? std::optional(test) : std::nullopt; });
  });
}

class Pruner {
public:
  explicit Pruner(Statement& statement) : statement_(statement), wishes_(statement.graph.relations().size()) {}

  void run(std::span<const Root> roots) {
    for (const Root& root : roots) wishes_[root.rows->number].emplace_back();
    for (const Relation& relation : statement_.graph.relations() | std::views::reverse) {
      std::vector<Wishes> consumers = std::move(wishes_[relation.number]);
      if (consumers.empty()) continue;
      Wishes wishes;
      if (consumers.size() == 1) {
        wishes = std::move(consumers[0]);
      } else {
        wishes.emplace_back(any_of({std::from_range, consumers | std::views::transform(joined)}));
      }
      std::visit([&](const auto& step) { descend(step, relation, std::move(wishes)); }, relation.step);
    }
    for (const auto& [filter, conjuncts] : settled_) shorten(*filter, conjuncts);
  }

private:
  void give(const Relation& input, const Wishes& wishes) {
    wishes_[input.number].push_back(
        changed(wishes, [&](const Condition& whole) { return whole.about(input.columns); }));
  }

  Wishes wishes_of(const Term& term, const Relation* filter) {
    Wishes wishes;
    for (const Term& conjunct : conjuncts_of(term)) {
      const Origin origin{.filter = filter, .conjunct = wishes.size()};
      wishes.emplace_back(condition_of(statement_, statement_.condition({}, conjunct)));
      if (filter != nullptr && !conjunct.value.is_volatile) wishes.back().origin = origin;
    }
    return wishes;
  }

  Wishes renamed(const Wishes& wishes, const Columns& old_ids, const Columns& new_ids) const {
    return substituted(wishes, [&](ColumnId column) -> std::optional<Term> {
      const auto found = std::ranges::find(old_ids, column);
      if (found == old_ids.end()) return std::nullopt;
      return statement_.graph.term(new_ids[static_cast<std::size_t>(found - old_ids.begin())]);
    });
  }

  /// What `wishes` say about the columns of `side`, given the equalities among `known`.
  Wishes carried_across(const Wishes& wishes, const Wishes& known, const Relation& side) const {
    Columns theirs;
    Columns own;
    for (const Wish& wish : known) {
      const std::optional<Test>& test = wish.condition.test;
      if (!test || !test->equates_columns) continue;
      const ColumnId first = *test->uses.begin();
      const ColumnId second = *test->uses.rbegin();
      if (side.columns.contains(first) == side.columns.contains(second)) continue;
      own.push_back(side.columns.contains(first) ? first : second);
      theirs.push_back(side.columns.contains(first) ? second : first);
    }
    const ColumnSet equated(theirs);
    return renamed(changed(wishes, [&](const Condition& whole) { return whole.about(equated); }), theirs, own);
  }

  /// A script, or the choice of the top rows, sees every row, so nothing passes it.
  template <class Other>
  void descend(const Other& /*step*/, const Relation& relation, const Wishes& /*wishes*/) {
    for (const Relation* input : relation.inputs) give(*input, {});
  }

  void descend(const step::Scan& /*step*/, const Relation& relation, const Wishes& wishes) {
    const ColumnSet keys = partition_columns_of(statement_, relation);
    const auto is_settled = [&](const Test& test) { return std::ranges::includes(keys, test.uses); };
    for (const auto& [condition, origin] : wishes) {
      if (origin && !keys.empty() && condition.every_test(is_settled))
        settled_[origin->filter].insert(origin->conjunct);
    }
    choose_files(statement_, relation, joined(wishes));
  }

  void descend(const step::Filter& filter, const Relation& relation, Wishes wishes) {
    wishes.insert_range(wishes.begin(), wishes_of(filter.condition, &relation));
    give(*relation.inputs[0], wishes);
  }

  void descend(const step::Compute& compute, const Relation& relation, const Wishes& wishes) {
    give(*relation.inputs[0], compute.windows ? Wishes{} : substituted(wishes, [&](ColumnId column) {
      const auto found = std::ranges::find(compute.columns, column, &Computed::column);
      return found == compute.columns.end() ? std::nullopt : std::optional(found->term);
    }));
  }

  void descend(const step::Rename& rename, const Relation& relation, const Wishes& wishes) {
    give(*relation.inputs[0], renamed(wishes, rename.to, rename.from));
  }

  void descend(const step::Sort& /*step*/, const Relation& relation, const Wishes& wishes) {
    give(*relation.inputs[0], wishes);
  }

  void descend(const step::Limit& limit, const Relation& relation, const Wishes& wishes) {
    give(*relation.inputs[0], limit.samples ? without_origins(wishes) : Wishes{});
  }

  void descend(const step::Explode& /*step*/, const Relation& relation, const Wishes& wishes) {
    give(*relation.inputs[0], wishes);
  }

  void descend(const step::Generate& /*step*/, const Relation& relation, const Wishes& wishes) {
    give(*relation.inputs[0], without_origins(wishes));
  }

  void descend(const step::Subquery& /*step*/, const Relation& relation, const Wishes& wishes) {
    give(*relation.inputs[0], without_origins(wishes));
    give(*relation.inputs[1], {});
  }

  void descend(const step::Aggregate& aggregate, const Relation& relation, const Wishes& wishes) {
    give(*relation.inputs[0], aggregate.sets.empty() && !aggregate.keys.empty() ? without_origins(wishes) : Wishes{});
  }

  void descend(const step::Combine& combine, const Relation& relation, const Wishes& wishes) {
    for (const auto [input, operand] : std::views::zip(relation.inputs, combine.operands)) {
      give(*input, without_origins(renamed(wishes, combine.columns, operand)));
    }
  }

  void descend(const step::Join& join, const Relation& relation, const Wishes& wishes) {
    using enum step::Join::Kind;
    const Wishes above = without_origins(wishes);
    Wishes matched = join.condition ? wishes_of(*join.condition, nullptr) : Wishes{};  // By pairs of rows that count.
    const Wishes equalities = join.kind == inner ? Wishes{} : matched;
    matched.append_range(above);
    for (const bool is_left : {true, false}) {
      const Relation& side = *relation.inputs[is_left ? 0 : 1];
      const bool left_stays = join.kind == left || join.kind == full || join.kind == anti;
      const bool right_stays = join.kind == right || join.kind == full;
      const bool stays = is_left ? left_stays : right_stays;   // Its rows come out with no match too.
      const bool padded = is_left ? right_stays : left_stays;  // A row that loses its match comes out so.
      Wishes own = padded ? rejecting_nulls(above) : above;
      if (!stays) {
        own.append_range(std::span(matched).first(matched.size() - above.size()));
        own.append_range(carried_across(matched, join.kind == inner ? matched : equalities, side));
      }
      give(side, own);
    }
  }

  void shorten(const Relation& filter, const std::set<std::size_t>& settled) {
    Term& condition = std::get<step::Filter>(statement_.graph.step_of(filter)).condition;
    Terms left;
    for (std::size_t index = 0; Term& conjunct : conjuncts_of(condition)) {
      if (!settled.contains(index++)) left.push_back(std::move(conjunct));
    }
    if (left.empty()) left.push_back(constant_term(functions::literal({true}, {.kind = Kind::boolean})));
    // The only volatile tests that are left in a filter are keys.
    Terms keys;
    Terms others;
    for (const Term& test : left) (test.value.is_volatile ? keys : others).push_back(statement_.condition({}, test));
    condition = join_conjunction(statement_, {}, std::move(keys), std::move(others));
  }

  Statement& statement_;
  std::vector<std::vector<Wishes>> wishes_;  ///< For each relation, those of each of its consumers.
  std::map<const Relation*, std::set<std::size_t>> settled_;
};

}  // namespace

void prune_scans(Statement& statement, std::span<const Root> roots) {
  const auto can_skip = [](const auto& entry) {
    const plan::Storage::Kind kind = std::get<step::Scan>(entry.first->step).scans[0].storage.kind;
    return entry.second.table.partition_columns > 0 || kind == plan::Storage::Kind::orc ||
           kind == plan::Storage::Kind::parquet;
  };
  if (std::ranges::any_of(statement.tables, can_skip)) Pruner(statement).run(roots);
}

}  // namespace rowpipe::binder
