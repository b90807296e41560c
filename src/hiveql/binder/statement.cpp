#include "hiveql/binder/statement.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "functions/may_fail.hpp"
#include "hiveql/binder/condition.hpp"
#include "writes/partition_name.hpp"

namespace rowpipe::binder {
namespace {

constexpr std::size_t max_levels = 2 * ast::max_depth;
constexpr std::size_t max_macro_calls = 100'000;
constexpr std::size_t max_expression_bytes = std::size_t{64} << 20;

bool is_predicate(std::string_view name, std::size_t operands) {
  constexpr std::size_t longest_list = 100;
  static constexpr auto names =
      std::to_array<std::string_view>({"and", "or", "=", "<=>", "<>", "<", "<=", ">", ">=", "between"});
  return std::ranges::contains(names, name) || (name == "in" && operands <= longest_list);
}

/// The operand that = or IN compares with the name of NULL's partition, which stands for NULL as in Hive.
std::optional<Term> tested_for_null_partition(std::string_view name, const Terms& arguments) {
  if ((name != "=" && name != "in") || arguments.size() < 2) return std::nullopt;
  const auto is_name = [](const Term& term) { return term.value.constant == Value{std::string(default_partition)}; };
  const Term& tested = arguments[name == "=" && is_name(arguments[0]) ? 1 : 0];
  if (tested.value.is_volatile || std::ranges::none_of(arguments, is_name)) return std::nullopt;
  return tested;
}

}  // namespace

Term Statement::call(const Position& position, std::string_view name, Terms arguments, const functions::Usage& usage) {
  Term result{.uses = uses_of(arguments)};
  if (is_predicate(name, arguments.size()))
    result.predicate = std::make_shared<Predicate>(std::string(name), arguments);
  const std::optional<Term> maybe_null = tested_for_null_partition(name, arguments);
  functions::Expressions values;
  for (Term& argument : arguments) {
    result.height = std::max(result.height, argument.height + 1);
    if ((name == "and" || name == "or") && functions::may_fail(argument.value) && compares_columns(argument)) {
      // A guard around it would hide a key from its join.
      argument.value.sql = argument.value.sql | std::views::split(functions::may_fail_mark) | std::views::join |
                           std::ranges::to<std::string>();
    }
    values.push_back(std::move(argument.value));
  }
  result.value = at(position, [&] { return lowering.call(name, std::move(values), usage); });
  if (result.value.sql.size() > max_expression_bytes) {
    throw ErrorAt(position, "this expression expands to more than {} MiB", max_expression_bytes >> 20);
  }
  return maybe_null ? call(position, "or", {call(position, "isnull", {*maybe_null}), result}) : result;
}

Term Statement::cast(const Position& position, Term term, const Type& type) {
  if (term.value.type == type) return term;
  term.value = at(position, [&] { return lowering.cast(std::move(term.value), type); });
  term.predicate.reset();
  return term;
}

Term Statement::condition(const Position& position, Term term) {
  term.value = at(position, [&] { return lowering.condition(std::move(term.value)); });
  return term;
}

bool Statement::nulls_first(const ast::SortItem& item) const {
  return item.nulls_first.value_or(item.descending == environment.settings.flag("hive.default.nulls.last", false));
}

Statement::Level::Level(Statement& statement, const Position& position) : statement_(statement) {
  if (statement.depth_ == max_levels) {
    throw ErrorAt(position, "queries, views and macros are nested more than {} levels deep", max_levels);
  }
  ++statement.depth_;
}

void Statement::count_macro_call(const Position& position) {
  if (++macro_calls_ > max_macro_calls) throw ErrorAt(position, "macros expand to more than {} calls", max_macro_calls);
}

Term constant_term(functions::Expression value) { return {.value = std::move(value)}; }

functions::Expressions values_of(const Terms& terms) {
  return {std::from_range, terms | std::views::transform(&Term::value)};
}

ColumnSet uses_of(const Terms& terms) {
  Columns uses;
  for (const Term& term : terms) uses.append_range(term.uses);
  return ColumnSet(std::move(uses));
}

}  // namespace rowpipe::binder
