#pragma once

#include <functional>
#include <vector>

#include "hiveql/binder/exchange.hpp"

namespace rowpipe::binder {

/// The operands of the condition's AND that may be tested anywhere and more than once.
Terms movable_tests(Statement& statement, const Term& condition);
/// Moves out those of `tests` that read only these columns.
Terms take_tests(Terms& tests, const ColumnSet& columns);
/// Nothing for no tests.
std::optional<Term> conjunction(Statement& statement, Terms tests);

const Relation* spread_join(Exchanges& exchanges, step::Join join, const Relation* left, const Relation* right);

/// The inner join of all `inputs` that meets the `tests`, in an order that gives each join a key if it can have one.
const Relation* spread_inner_joins(Exchanges& exchanges, std::vector<const Relation*> inputs, Terms tests);

/// Gives the spread rows of a relation that meet some tests.
using RowMaker = std::function<const Relation*(const Relation&, Terms)>;

/// A step::Subquery over `rows`, in place of its first input.
const Relation* spread_subquery(Exchanges& exchanges, const Relation& subquery, const Relation* rows,
                                const RowMaker& spread);

/// Each part gives its own top rows first.
const Relation* spread_top(Exchanges& exchanges, step::Top top, const Relation* rows);

}  // namespace rowpipe::binder
