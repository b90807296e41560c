#include "hiveql/binder/join_condition.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "hiveql/binder/condition.hpp"

namespace rowpipe::binder {
namespace {

using JoinKind = step::Join::Kind;

/// Which inputs a term reads. The first two are also the inputs' positions.
enum class Side : std::uint8_t { left, right, both, neither };

Side opposite(Side side) { return side == Side::left ? Side::right : Side::left; }

bool calls(const ast::Expression& expression, std::initializer_list<std::string_view> names) {
  return expression.kind == ast::Expression::Kind::call && std::ranges::contains(names, expression.name);
}

void add_conjuncts(const ast::Expression& condition, std::vector<const ast::Expression*>& conjuncts) {
  if (!calls(condition, {"and"})) {
    conjuncts.push_back(&condition);
    return;
  }
  for (const ast::Expression& operand : condition.operands) add_conjuncts(operand, conjuncts);
}

/// Whether rows of that side which match nothing still come out.
bool keeps_unmatched(JoinKind kind, Side side) {
  if (kind == JoinKind::full) return true;
  return side == Side::right ? kind == JoinKind::right : kind == JoinKind::left || kind == JoinKind::anti;
}

class Sides {
public:
  Sides(ExpressionBinder& binder, std::vector<const Relation*>& inputs) : binder_(binder), inputs_(inputs) {}

  Side side_of(const Term& term) const {
    const auto reads = [&](const Relation* input) {
      return std::ranges::any_of(term.uses, [&](ColumnId column) { return input->columns.contains(column); });
    };
    if (reads(inputs_[0])) return reads(inputs_[1]) ? Side::both : Side::left;
    return reads(inputs_[1]) ? Side::right : Side::neither;
  }

  bool compares_sides(const ast::Expression& written, const Term& bound) const {
    // BETWEEN of a long value is no longer two comparisons in brackets.
    if (!calls(written, {"=", "<=>", "<>", "<", "<=", ">", ">=", "between"}) || !bound.value.sql.starts_with('(')) {
      return false;
    }
    const Terms operands = binder_.bind_list(written.operands);
    const Side first = side_of(operands[0]);
    return first < Side::both && std::ranges::all_of(
                                     std::span(operands).subspan(1),
                                     [&](const Term& operand) { return side_of(operand) == opposite(first); });
  }

  /// A test of one side or of neither, as a key that must equal a TRUE on the other.
  Term as_key(const Position& position, Term test) {
    Statement& statement = binder_.statement();
    if (side_of(test) == Side::neither) test = statement.call(position, "and", {test, truth_on(Side::left)});
    return statement.call(position, "=", {test, truth_on(opposite(side_of(test)))});
  }

private:
  Term truth_on(Side side) {
    Graph& graph = binder_.statement().graph;
    std::optional<ColumnId>& truth = truths_[std::to_underlying(side)];
    if (!truth) {
      const Term value = constant_term(functions::literal({true}, {.kind = Kind::boolean}));
      truth = graph.compute(inputs_[std::to_underlying(side)], {value})[0];
    }
    return graph.term(*truth);
  }

  ExpressionBinder& binder_;
  std::vector<const Relation*>& inputs_;
  std::array<std::optional<ColumnId>, 2> truths_;
};

}  // namespace

void bind_join_condition(ExpressionBinder& binder, const ast::Expression& on, step::Join& join,
                         std::vector<const Relation*>& inputs) {
  std::vector<const ast::Expression*> conjuncts;
  add_conjuncts(on, conjuncts);
  Sides sides(binder, inputs);
  Terms terms;
  Terms volatile_keys;
  bool has_key = false;
  bool has_residue = false;
  std::vector<std::size_t> one_sided;  // Tests that DuckDB cannot move beneath the join.
  for (const ast::Expression* conjunct : conjuncts) {
    const Term& term = terms.emplace_back(binder.bind_condition(*conjunct));
    const Side side = sides.side_of(term);
    if (sides.compares_sides(*conjunct, term)) {
      const bool is_key = calls(*conjunct, {"=", "<=>"});
      has_key |= is_key;
      if (is_key && term.value.is_volatile) {
        volatile_keys.push_back(term);
        terms.pop_back();
      }
    } else if (side == Side::both) {
      has_residue = true;
    } else if (side == Side::neither || keeps_unmatched(join.kind, side)) {
      one_sided.push_back(terms.size() - 1);
    }
  }
  Term whole{.uses = uses_of(terms)};
  whole.uses.insert_range(uses_of(volatile_keys));
  const auto is_own = [&](ColumnId column) {
    return inputs[0]->columns.contains(column) || inputs[1]->columns.contains(column);
  };
  const bool correlated = !inputs[0]->outer_columns.empty() || !inputs[1]->outer_columns.empty() ||
                          !std::ranges::all_of(whole.uses, is_own);
  if (!correlated && sides.side_of(whole) == Side::both) {
    join.has_residue = has_residue || (!has_key && !one_sided.empty());
    if (!join.has_residue) {
      for (const std::size_t index : one_sided) terms[index] = sides.as_key(on.position, terms[index]);
    }
  }
  join.condition = join_conjunction(binder.statement(), on.position, std::move(volatile_keys), std::move(terms));
}

Term bind_inner_condition(ExpressionBinder& binder, const ast::Expression& on, std::vector<const Relation*>& inputs) {
  Term whole = binder.bind_condition(on);
  if (!whole.value.is_volatile) return whole;
  const Sides sides(binder, inputs);
  Terms keys;
  Terms others;
  bool guarded = false;  // DuckDB would not move a volatile test ahead of the keys.
  for (const Term& test : conjuncts_of(whole)) {
    bool is_key = false;
    if (test.value.is_volatile && !guarded && test.predicate &&
        (test.predicate->name == "=" || test.predicate->name == "<=>")) {
      const Side first = sides.side_of(test.predicate->operands[0]);
      is_key = first < Side::both && sides.side_of(test.predicate->operands[1]) == opposite(first);
    }
    guarded |= test.value.is_volatile && !is_key;
    (is_key ? keys : others).push_back(binder.statement().condition(on.position, test));
  }
  return join_conjunction(binder.statement(), on.position, std::move(keys), std::move(others));
}

}  // namespace rowpipe::binder
