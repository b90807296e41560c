#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "functions/coercion.hpp"
#include "functions/expression.hpp"
#include "functions/kernel.hpp"
#include "functions/lowering.hpp"
#include "functions/table.hpp"

namespace rowpipe::functions {

/// A type, or a Kind that stands for one.
struct TypeOrKind : Type {
  TypeOrKind(Type type) : Type(std::move(type)) {}  // NOLINT(google-explicit-constructor)
  TypeOrKind(Kind kind) : Type{.kind = kind} {}     // NOLINT(google-explicit-constructor)
};

/// What an aggregate or a window function of DuckDB's is called with, besides its arguments.
struct AggregateOptions {
  std::string filter;         ///< The SQL of a condition on the rows.
  bool ignore_nulls = false;  ///< IGNORE NULLS, whether or not the user wrote it.
  bool distinct = false;      ///< DISTINCT, likewise.
};

/// One call of a built-in function, as its Function::bind sees it. The number of arguments has been checked.
/// The result is volatile if an argument is.
class Call {
public:
  Call(Lowering& lowering, std::string_view name, Expressions arguments, const Usage& usage);
  ~Call();

  /// The name or alias that was called.
  std::string_view name() const { return name_; }
  std::size_t size() const { return arguments_.size(); }
  const Expressions& arguments() const { return arguments_; }
  const Expression& operator[](std::size_t index) const { return arguments_[index]; }
  const Usage& usage() const { return usage_; }
  const plan::QueryContext& context() const { return lowering_.context_; }

  /// Supplies an optional argument, unless it was given.
  void default_to(std::size_t index, Expression value);

  /// The argument, converted as Hive does for a parameter of this type, or else refused. Any scalar becomes a
  /// string; numbers and text become numbers; text, dates and timestamps become dates and timestamps.
  Expression as(std::size_t index, const TypeOrKind& type) const;
  /// The value of as(), which must be a constant.
  Value constant(std::size_t index, const TypeOrKind& type) const;
  /// Casts all to their common_type(), or throws.
  Expressions unify(Expressions values) const;
  /// Casts all to the type in which `=` compares them, or throws. A result is fit only for comparing.
  Expressions comparable(Expressions values) const { return lowering_.comparable(std::move(values)); }
  /// Throws "argument 2 of NAME must be WANTED, not TYPE".
  [[noreturn]] void reject(std::size_t index, std::string_view wanted) const;

  Expression cast(Expression value, const TypeOrKind& type) const { return lowering_.cast(std::move(value), type); }
  /// Another scalar function.
  Expression call(std::string_view name, Expressions arguments) const {
    return lowering_.call(name, std::move(arguments));
  }

  /// SQL of our own, which must give exactly sql_type(type) and be safe as an operand. It holds each argument's
  /// SQL once, since repeats grow exponentially and evaluate a volatile call twice.
  static Expression sql(const TypeOrKind& type, std::string text) { return {.sql = std::move(text), .type = type}; }
  /// One of DuckDB's aggregates or window functions, with the call's DISTINCT and OVER, cast to sql_type(type).
  /// An aggregate that DuckDB lacks is a native() over gathered().
  Expression aggregate(const TypeOrKind& type, std::string_view function, const Expressions& arguments,
                       const AggregateOptions& options = {}) const;
  /// For a table function with one column: its rows are the elements of `array`, with no STRUCT around each.
  static Expression single_column(Expression array, std::string name);

  /// A kernel (see kernel.hpp) over these expressions, which are held as its parameters expect.
  template <class Body>
  Expression native(const TypeOrKind& result, const Expressions& arguments, Body body) {
    return use_kernel(result, arguments, std::unique_ptr<Kernel>(new detail::KernelFor<Body>(std::move(body))));
  }
  /// A kernel over the call's own arguments, each converted by as(): to STRING for a string_view parameter,
  /// BIGINT for int64_t, DOUBLE for double and BOOLEAN for bool. Others are passed as they are.
  template <class Body>
  Expression native(const TypeOrKind& result, Body body) {
    return native(result, converted(detail::KernelFor<Body>::wanted), std::move(body));
  }
  /// Makes the kernels that follow volatile: run for each row, even on constants.
  void make_volatile() { volatile_ = true; }
  /// The kernel fails on some values of these arguments. If they vary, it must see no row that a guard keeps from it.
  void refuses_some(std::initializer_list<std::size_t> indexes);

private:
  friend class Lowering;

  Expressions converted(std::span<const Kind> wanted) const;
  Expression use_kernel(const Type& result, const Expressions& arguments, std::unique_ptr<Kernel> kernel);

  Lowering& lowering_;
  std::string_view name_;
  Expressions arguments_;
  std::size_t given_;  ///< How many arguments are not defaults.
  const Usage& usage_;
  bool volatile_ = false;
  std::vector<BoundKernel> kernels_;
};

}  // namespace rowpipe::functions
