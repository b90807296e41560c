#include "functions/lowering.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <set>

#include "codec/digits.hpp"
#include "codec/scalar_text.hpp"
#include "functions/call.hpp"

namespace rowpipe::functions {
namespace {

/// No literal's SQL holds an underscore, so a search for this finds only kernels.
constexpr std::string_view kernel_prefix = "kernel_";

void check_count(std::string_view name, const Function& function, std::size_t count) {
  const auto count_names = [](std::string_view list) {
    return static_cast<std::size_t>(std::ranges::count_if(split(list, ','), [](std::string_view piece) {
      return piece.find_first_not_of(" [].") != std::string_view::npos;
    }));
  };
  const std::string_view all = function.parameters;
  const std::size_t least = count_names(all.substr(0, all.find('[')));
  const std::size_t most = all.contains("...") ? std::numeric_limits<std::size_t>::max() : count_names(all);
  if (count < least || count > most) {
    throw Error("{} cannot take {}\n  usage: {}({})", name, counted(count, "argument"), name, all);
  }
}

void check_usage(std::string_view name, Role role, const Usage& usage, bool as_table) {
  if (as_table && role != Role::table) throw Error("{} is not a table function", name);
  if (!as_table && role == Role::table) {
    throw Error("{} is a table function, so it must stand alone in a select list or in a LATERAL VIEW", name);
  }
  if (role == Role::window && !usage.window) throw Error("{} needs an OVER clause", name);
  if (role == Role::scalar && usage.window) throw Error("{} is not an aggregate, so it cannot take OVER", name);
  if (role != Role::aggregate && usage.distinct)
    throw Error("{} is not an aggregate, so it cannot take DISTINCT", name);
}

/// Text that spells a plain number, as a literal that holds it exactly.
std::optional<Expression> exact_number(std::string_view text) {
  const std::size_t point = text.find('.');
  if (point == std::string_view::npos) {
    if (const auto whole = parse_integer(text, Kind::bigint)) return integer_literal(*whole);
  }
  const auto digits = static_cast<int>(std::ranges::count_if(text, is_digit));
  if (digits == 0 || digits > max_decimal_digits || text.find_first_not_of("+-.0123456789") != std::string_view::npos) {
    return std::nullopt;
  }
  const int scale = point == std::string_view::npos ? 0 : std::min(digits, static_cast<int>(text.size() - point - 1));
  const std::optional<Int128> unscaled = parse_decimal(text, digits, scale);
  if (!unscaled) return std::nullopt;
  return literal({*unscaled}, {.kind = Kind::decimal, .precision = digits, .scale = scale});
}

/// A string literal beside a column is read in that column's terms, so `id = '9007199254740993'` loses no digit.
void adapt_string_literals(Expressions& values) {
  const auto column = std::ranges::find_if(values, [](const Expression& value) { return !value.constant; });
  if (column == values.end()) return;
  const Type& type = column->type;
  for (Expression& value : values) {
    if (value.type.kind != Kind::string || !value.constant || value.constant->is_null()) continue;
    const std::string text = std::get<std::string>(value.constant->data);
    if (type.kind == Kind::character) value = string_literal(text.substr(0, text.find_last_not_of(' ') + 1));
    if (type.is_integral() || type.kind == Kind::decimal) value = exact_number(text).value_or(value);
  }
}

const Function& function_named(std::string_view name) {
  const Function* function = find_function(name);
  if (function == nullptr) throw_unknown_function(name);
  return *function;
}

}  // namespace

Expression TableCall::column(std::string_view alias, std::size_t index) const {
  return {.sql = is_record ? formatted("struct_extract({}, 'f{}')", alias, index) : std::string(alias),
          .type = columns[index].type};
}

Expression Lowering::bind(std::string_view name, Expressions arguments, const Usage& usage, bool as_table) {
  const Function& function = function_named(name);
  check_usage(name, function.role, usage, as_table);
  check_count(name, function, arguments.size());
  Call call(*this, name, std::move(arguments), usage);
  Expression result = function.bind(call);
  result.is_volatile |= call.volatile_ || std::ranges::any_of(call.arguments(), &Expression::is_volatile);
  return result;
}

Expression Lowering::call(std::string_view name, Expressions arguments, const Usage& usage) {
  return bind(name, std::move(arguments), usage, false);
}

TableCall Lowering::call_table(std::string_view name, Expressions arguments, bool outer) {
  Expression rows = bind(name, std::move(arguments), {}, true);
  const bool one_row = rows.type.kind == Kind::structure;
  TableCall result{.is_volatile = rows.is_volatile, .is_record = one_row || rows.type.names.empty()};
  const Type& element = one_row ? rows.type : rows.type.members[0];
  if (result.is_record) {
    for (std::size_t i = 0; i < element.members.size(); ++i) {
      result.columns.emplace_back(element.names[i], element.members[i]);
    }
  } else {
    result.columns.emplace_back(rows.type.names[0], element);
    rows.type.names.clear();
  }
  if (outer && !one_row) rows = call("$at_least_one", {std::move(rows)});
  result.unnest = one_row ? rows.sql : "unnest(" + rows.sql + ")";
  return result;
}

Expression Lowering::cast(Expression value, const Type& type) {
  if (value.type == type) return value;
  return call("$cast", {std::move(value), literal({}, type)});
}

Expression Lowering::condition(Expression value) {
  if (value.type.is_nested()) throw Error("a condition must be boolean, not {}", to_string(value.type));
  return cast(std::move(value), {.kind = Kind::boolean});
}

Expressions Lowering::comparable(Expressions values) {
  adapt_string_literals(values);
  Type type{.kind = Kind::null};
  int largest_scale = 0;
  for (const Expression& value : values) {
    std::optional<Type> common = comparison_type(type, value.type);
    if (!common) throw Error("cannot compare {} with {}", to_string(type), to_string(value.type));
    type = std::move(*common);
    largest_scale = std::max(largest_scale, value.type.scale);
  }
  const bool loses_digits = type.kind == Kind::decimal && type.scale < largest_scale;
  if (loses_digits) type.scale = largest_scale;
  for (Expression& value : values) {
    value = loses_digits ? call("$saturate", {std::move(value), literal({}, type)}) : cast(std::move(value), type);
  }
  return values;
}

void Lowering::make_comparable(Expression& left, Expression& right) {
  Expressions both = comparable({std::move(left), std::move(right)});
  left = std::move(both[0]);
  right = std::move(both[1]);
}

std::string Lowering::name_kernel(plan::KernelRecipe recipe) {
  std::string key = formatted("{} {}", recipe.function, recipe.position);
  if (const std::optional<plan::UserCall>& user = recipe.user) {
    key += formatted(" {} {} {} {} {}", user->function.name, user->function.symbol, user->distinct, user->all_columns,
                     user->windowing);
  }
  for (const auto& [type, constant] : recipe.user ? recipe.user->arguments : recipe.arguments) {
    key += formatted(";{}={}", to_string(type), constant ? literal(*constant, type).sql : "");
  }
  const auto [entry, is_new] = recipe_numbers_.emplace(std::move(key), recipes_.size());
  if (is_new) {
    recipe.name = formatted("{}{}", kernel_prefix, recipes_.size());
    recipes_.push_back(std::move(recipe));
  }
  return recipes_[entry->second].name;
}

std::string Lowering::name_user_kernel(std::string_view step, plan::UserCall call) {
  return name_kernel({.function = std::string(step), .user = std::move(call)});
}

plan::Fragment Lowering::fragment(std::string sql) const {
  std::set<std::size_t> used;
  for (std::size_t at = sql.find(kernel_prefix); at != std::string::npos; at = sql.find(kernel_prefix, at + 1)) {
    std::size_t number = recipes_.size();
    std::from_chars(sql.data() + at + kernel_prefix.size(), sql.data() + sql.size(), number);
    if (number < recipes_.size()) used.insert(number);
  }
  plan::Fragment fragment{.sql = std::move(sql), .context = context_};
  for (const std::size_t number : used) fragment.kernels.push_back(recipes_[number]);
  return fragment;
}

BoundKernel Lowering::make_kernel(const plan::KernelRecipe& recipe, const plan::QueryContext& context) {
  Expressions arguments;
  for (const auto& [type, constant] : recipe.arguments) {
    arguments.push_back(constant ? literal(*constant, type) : Expression{.sql = "argument", .type = type});
  }
  Lowering lowering(context);
  const Usage usage;
  Call call(lowering, recipe.function, std::move(arguments), usage);
  function_named(recipe.function).bind(call);
  return std::move(call.kernels_.at(recipe.position));
}

}  // namespace rowpipe::functions
