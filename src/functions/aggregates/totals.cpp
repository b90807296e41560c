#include <algorithm>
#include <cmath>

#include "functions/aggregates/operands.hpp"
#include "functions/collections/cells.hpp"
#include "functions/decimal.hpp"
#include "functions/families.hpp"

namespace rowpipe::functions {
namespace {

const Type widest_integer{.kind = Kind::decimal, .precision = max_decimal_digits};

Expression count(Call& call) {
  if (call.size() <= 1) return call.aggregate(Kind::bigint, "count", call.arguments());
  return call.aggregate(Kind::bigint, "count",
                        {Call::sql(Kind::structure, formatted("row({})", join_sql(call.arguments())))},
                        {.filter = none_null(call.arguments())});
}

Expression sum(Call& call) {
  const Type& type = call[0].type;
  if (type.is_integral()) {
    return call.native(Kind::bigint, {call.aggregate(widest_integer, "sum", {call[0]})},
                       [](Int128 total) { return static_cast<std::int64_t>(total); });
  }
  if (type.kind != Kind::decimal) return call.aggregate(Kind::float64, "sum", {real_argument(call, 0)});
  const Type result{
      .kind = Kind::decimal, .precision = std::min(type.precision + 10, max_decimal_digits), .scale = type.scale};
  return call.native(result, {call.aggregate(widest_integer, "sum", {call[0]})},
                     [result](Int128 total) { return rescale({total, result.scale}, result); });
}

/// A DECIMAL total over a count of rows, as the type of the model.
Expression decimal_mean(Call& call) {
  return call.native(call[2].type, {call[0], call[1]},
                     [result = call[2].type, from = call[0].type.scale](Int128 total, std::int64_t rows) {
                       return divide({total, from}, {rows, 0}, result);
                     });
}

Expression mean_of(Call& call, std::size_t index, const AggregateOptions& options) {
  const Type& type = call[index].type;
  if (type.kind != Kind::decimal) return call.aggregate(Kind::float64, "avg", {real_argument(call, index)}, options);
  const int whole = type.precision - type.scale;
  const int scale = std::min(type.scale + 4, max_decimal_digits - whole);
  const Type result{.kind = Kind::decimal, .precision = whole + scale, .scale = scale};
  const Type total{.kind = Kind::decimal, .precision = max_decimal_digits, .scale = type.scale};
  return call.call("$mean", {call.aggregate(total, "sum", {call[index]}, options),
                             call.aggregate(Kind::bigint, "count", {call[index]}, options), literal({}, result)});
}

Expression extreme(Call& call) {
  const Type& type = call[0].type;
  const bool keyed = type.is_nested();
  // In Hive a NULL member loses to any other.
  const Expression nulls_highest = literal({call.name() == "min"}, {.kind = Kind::boolean});
  const Expression value = keyed ? call.call("$pack_with_key", {call[0], nulls_highest}) : call[0];
  const bool is_ours = storage_of(value.type.kind) == Storage::bytes && !call.usage().window;
  const Expression best = call.aggregate(value.type, formatted("{}{}", call.name(), is_ours ? "_bytes" : ""), {value});
  return keyed ? call.call("$unpack_with_key", {best, literal({}, type)}) : best;
}

Expression collect(Call& call, bool distinct) {
  const Expression values = gathered(call, call[0], {.ordered = true, .for_set = distinct});
  return call.native(values.type, {values},
                     [distinct, seen = CellSet()](std::optional<Cell> list, ColumnBuilder& out) mutable {
                       seen.clear();
                       for (std::size_t i = 0; list && i < list->size(); ++i) {
                         const Cell element = list->element(i);
                         const std::size_t known = seen.cells().size();
                         if (!element.is_null() && (!distinct || seen.insert(element) == known))
                           out.member(0).add(element);
                       }
                       out.end_list();
                     });
}

Expression variance(Call& call, std::string_view of) {
  // DuckDB's variance fails on NaN and Infinity, and its covariance does not.
  const Expression x = real_argument(call, 0);
  return call.aggregate(Kind::float64, formatted("covar_{}", of), {x, x});
}

Expression deviation(Call& call, std::string_view of) { return call.call("sqrt", {variance(call, of)}); }

Expression of_pairs(Call& call) {
  return call.aggregate(Kind::float64, call.name(), {real_argument(call, 0), real_argument(call, 1)});
}

/// DuckDB gives NaN where a column does not vary.
Expression ratio_of_pairs(Call& call) {
  return call.native(Kind::float64, {of_pairs(call)},
                     [](double ratio) { return std::isnan(ratio) ? std::nullopt : std::optional(ratio); });
}

template <std::size_t index>
Expression mean_of_pairs(Call& call) {
  return mean_of(call, index, {.filter = none_null({real_argument(call, 1 - index)})});
}

constexpr Role aggregate = Role::aggregate;

constexpr auto table = std::to_array<Function>({
    {"count", "[x...]", "Counts the rows, with count(*), or those in which no argument is NULL.", count, aggregate},
    {"sum", "x", "Adds up the values. Text is read as DOUBLE.", sum, aggregate},
    {"avg", "x", "Returns the mean of the values. Text is read as DOUBLE.",
     [](Call& call) { return mean_of(call, 0, {}); }, aggregate},
    {"$mean", "total, rows, model", "", decimal_mean},
    {"min", "x", "Returns the smallest value.", extreme, aggregate},
    {"max", "x", "Returns the largest value.", extreme, aggregate},
    {"collect_list", "x", "Returns the values that are not NULL as an array, in the order of the rows.",
     [](Call& call) { return collect(call, false); }, aggregate},
    {"collect_set", "x",
     "Returns the distinct values that are not NULL as an array: in the order that they first come, but over a window "
     "in any.",
     [](Call& call) { return collect(call, true); }, aggregate},
    {"variance var_pop", "x", "Returns the variance of the values as a whole population.",
     [](Call& call) { return variance(call, "pop"); }, aggregate},
    {"var_samp", "x", "Returns the variance of the values as a sample.",
     [](Call& call) { return variance(call, "samp"); }, aggregate},
    {"std stddev stddev_pop", "x", "Returns the standard deviation of the values as a whole population.",
     [](Call& call) { return deviation(call, "pop"); }, aggregate},
    {"stddev_samp", "x", "Returns the standard deviation of the values as a sample.",
     [](Call& call) { return deviation(call, "samp"); }, aggregate},
    {"covar_pop", "y, x", "Returns the covariance of the pairs as a whole population.", of_pairs, aggregate},
    {"covar_samp", "y, x", "Returns the covariance of the pairs as a sample.", of_pairs, aggregate},
    {"corr", "y, x", "Returns Pearson's correlation of the pairs.", ratio_of_pairs, aggregate},
    {"regr_slope", "y, x", "Returns the slope of the least-squares line through the pairs.", ratio_of_pairs, aggregate},
    {"regr_intercept", "y, x", "Returns the value at x = 0 of the least-squares line through the pairs.",
     ratio_of_pairs, aggregate},
    {"regr_r2", "y, x", "Returns the share of y's variance that the least-squares line explains.", of_pairs, aggregate},
    {"regr_sxx", "y, x", "Returns the sum of the squared distances of x from its mean, over the pairs.", of_pairs,
     aggregate},
    {"regr_syy", "y, x", "Returns the sum of the squared distances of y from its mean, over the pairs.", of_pairs,
     aggregate},
    {"regr_sxy", "y, x", "Returns the sum of the products of x's and y's distances from their means.", of_pairs,
     aggregate},
    {"regr_avgx", "y, x", "Returns the mean of x over the pairs.", mean_of_pairs<1>, aggregate},
    {"regr_avgy", "y, x", "Returns the mean of y over the pairs.", mean_of_pairs<0>, aggregate},
    {"regr_count", "y, x", "Counts the pairs, which are the rows where neither is NULL.",
     [](Call& call) {
       return call.aggregate(Kind::bigint, "regr_count", {real_argument(call, 0), real_argument(call, 1)});
     },
     aggregate},
});

}  // namespace

Functions totals() { return table; }

}  // namespace rowpipe::functions
