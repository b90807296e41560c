#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "functions/expression.hpp"
#include "plan/fragment.hpp"

namespace rowpipe::functions {

class Call;
struct BoundKernel;

/// What is written around an aggregate or a window function. count(*) is count with no arguments.
struct Usage {
  bool distinct = false;
  bool ignore_nulls = false;
  std::optional<std::string> window;  ///< The SQL between the brackets of OVER.
  std::string row_order;              ///< The SQL of a BIGINT that rises with the rows' input order, or "".
};

/// A call of a table function. Put `unnest` in a select list under an alias: it repeats the row for each result,
/// in order. An enclosing select then takes the columns from that alias.
struct TableCall {
  std::string unnest;
  Schema columns;  ///< With Hive's default names.
  bool is_volatile = false;
  bool is_record = false;  ///< The alias is a STRUCT of the columns, rather than the only one.

  Expression column(std::string_view alias, std::size_t index) const;
};

/// Turns one statement's calls into SQL with Hive's types and answers. Everything here throws an Error for an
/// unknown name (with near misses), or for the wrong number or types of arguments.
class Lowering {
public:
  explicit Lowering(plan::QueryContext context) : context_(std::move(context)) {}

  /// A function of any role but table, by its name in lower case. Operators are functions too:
  ///
  ///     + - * / % div & | ^ ~ ||  negative positive   = <=> <> < <= > >=   like rlike   not
  ///     and, or                   two or more operands
  ///     isnull isnotnull istrue isnottrue isfalse isnotfalse
  ///     in(x, a, b...)   between(x, low, high)   index(array or map, key)
  ///     when(condition, result...[, otherwise])   case(x, value, result...[, otherwise])
  Expression call(std::string_view name, Expressions arguments, const Usage& usage = {});
  /// Under `outer`, a call that gives no rows gives one of NULLs.
  TableCall call_table(std::string_view name, Expressions arguments, bool outer);

  /// CAST, which also does every implicit conversion, and converts nested types member by member.
  Expression cast(Expression value, const Type& type);
  /// For WHERE, ON and HAVING: a BOOLEAN.
  Expression condition(Expression value);
  /// Casts both to the type in which `=` compares them, as for IN with a subquery.
  void make_comparable(Expression& left, Expression& right);

  /// The name by which SQL calls the kernel of one step of a user's function.
  std::string name_user_kernel(std::string_view step, plan::UserCall call);

  /// A fragment with this SQL and the kernels that it calls. The caller sets the rest.
  plan::Fragment fragment(std::string sql) const;

  /// Makes the kernel of a fragment's recipe.
  static BoundKernel make_kernel(const plan::KernelRecipe& recipe, const plan::QueryContext& context);

private:
  friend class Call;

  Expressions comparable(Expressions values);
  Expression bind(std::string_view name, Expressions arguments, const Usage& usage, bool as_table);
  /// The name by which SQL calls the kernel.
  std::string name_kernel(plan::KernelRecipe recipe);

  plan::QueryContext context_;
  std::vector<plan::KernelRecipe> recipes_;
  std::map<std::string, std::size_t> recipe_numbers_;
};

}  // namespace rowpipe::functions
