#include "functions/call.hpp"

#include <algorithm>

#include "functions/may_fail.hpp"

namespace rowpipe::functions {
namespace {

/// The kernel's result for constant arguments. A failure is left for run time, since a CASE may guard the call.
std::optional<Value> fold(const Kernel& kernel, const Expressions& arguments, const Type& result) {
  std::vector<ColumnBuilder> columns;
  std::vector<ColumnView> views;
  for (const Expression& argument : arguments) {
    if (!argument.constant) return std::nullopt;
    columns.emplace_back(argument.type).add(*argument.constant);
    views.push_back(columns.back().view());
  }
  ColumnBuilder out(result);
  try {
    kernel.clone()->run(views, 1, out);
  } catch (const Error&) {
    return std::nullopt;
  }
  const ColumnView view = out.view();
  return Cell{&view, 0}.value();
}

/// Roughly the bytes of SQL that a literal takes.
std::size_t weight(const Value& value) {
  std::size_t total = 32;
  if (const auto* text = std::get_if<std::string>(&value.data)) total += text->size();
  if (const auto* list = std::get_if<Value::List>(&value.data)) {
    for (const Value& member : *list) total += weight(member);
  }
  return total;
}

}  // namespace

Call::Call(Lowering& lowering, std::string_view name, Expressions arguments, const Usage& usage)
    : lowering_(lowering), name_(name), arguments_(std::move(arguments)), given_(arguments_.size()), usage_(usage) {}

Call::~Call() = default;

void Call::default_to(std::size_t index, Expression value) {
  if (index == size()) arguments_.push_back(std::move(value));
}

Expression Call::as(std::size_t index, const TypeOrKind& type) const {
  if (!converts_implicitly(arguments_[index].type, type)) reject(index, to_string(type));
  return cast(arguments_[index], type);
}

Value Call::constant(std::size_t index, const TypeOrKind& type) const {
  Expression converted = as(index, type);
  if (!converted.constant) throw Error("argument {} of {} must be a constant", index + 1, name_);
  return std::move(*converted.constant);
}

Expressions Call::unify(Expressions values) const {
  Type type{.kind = Kind::null};
  for (const Expression& value : values) {
    std::optional<Type> common = common_type(type, value.type);
    if (!common) throw Error("{} cannot mix the types {} and {}", name_, to_string(type), to_string(value.type));
    type = std::move(*common);
  }
  for (Expression& value : values) value = cast(std::move(value), type);
  return values;
}

void Call::reject(std::size_t index, std::string_view wanted) const {
  throw Error("argument {} of {} must be {}, not {}", index + 1, name_, wanted, to_string(arguments_[index].type));
}

Expression Call::aggregate(const TypeOrKind& type, std::string_view function, const Expressions& arguments,
                           const AggregateOptions& options) const {
  std::string text =
      formatted("{}({}{}", function, usage_.distinct || options.distinct ? "DISTINCT " : "", join_sql(arguments));
  if (usage_.window && (options.ignore_nulls || usage_.ignore_nulls)) text += " IGNORE NULLS";
  text += ")";
  if (!options.filter.empty()) text += " FILTER (WHERE " + options.filter + ")";
  if (usage_.window) text += " OVER (" + *usage_.window + ")";
  return sql(type, formatted("CAST({} AS {})", text, sql_type(type)));
}

Expression Call::single_column(Expression array, std::string name) {
  array.type.names = {std::move(name)};
  return array;
}

void Call::refuses_some(std::initializer_list<std::size_t> indexes) {
  for (const std::size_t index : indexes) {
    if (index < size() && !arguments_[index].constant) arguments_[index].sql.insert(0, may_fail_mark);
  }
}

Expressions Call::converted(std::span<const Kind> wanted) const {
  Expressions result;
  for (std::size_t i = 0; i < size(); ++i) {
    result.push_back(i < wanted.size() && wanted[i] != Kind::null ? as(i, wanted[i]) : arguments_[i]);
  }
  return result;
}

Expression Call::use_kernel(const Type& result, const Expressions& arguments, std::unique_ptr<Kernel> kernel) {
  BoundKernel& bound = kernels_.emplace_back(std::move(kernel), std::vector<Type>(), result, volatile_);
  for (const Expression& argument : arguments) bound.parameters.push_back(argument.type);
  const std::string operands = join_sql(arguments);

  if (!volatile_ && std::ranges::all_of(arguments, [](const Expression& each) { return each.constant.has_value(); })) {
    // A result far larger than its call, such as space(10000000), is cheaper left as a call.
    constexpr std::size_t allowed_growth = 65'536;
    std::optional<Value> value = fold(*bound.kernel, arguments, result);
    if (value && weight(*value) <= (2 * operands.size()) + allowed_growth) return literal(std::move(*value), result);
  }

  plan::KernelRecipe recipe{.function = std::string(name_), .position = kernels_.size() - 1};
  for (std::size_t i = 0; i < given_; ++i) recipe.arguments.emplace_back(arguments_[i].type, arguments_[i].constant);
  return {.sql = formatted("{}({})", lowering_.name_kernel(std::move(recipe)), operands),
          .type = result,
          .is_volatile = volatile_ || std::ranges::any_of(arguments, &Expression::is_volatile)};
}

}  // namespace rowpipe::functions
