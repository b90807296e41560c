#include "hiveql/binder/condition.hpp"

#include <algorithm>
#include <ranges>

#include "codec/field_codec.hpp"

namespace rowpipe::binder {
namespace {

Condition plain_test(const Term& term) { return {.test = Test{.sql = term.value.sql, .uses = term.uses}}; }

/// Nothing unless `left` is a column that Hive compares as it is, and `right` is a constant of its type.
std::optional<Condition> comparison(Statement& statement, const Term& left, const std::string& operation, Term right) {
  const std::optional<ColumnId> column = left.bare_column();
  if (!column || !right.value.constant) return std::nullopt;
  functions::Expression compared = left.value;
  statement.lowering.make_comparable(compared, right.value);
  if (compared.sql != left.value.sql || !right.value.constant || !exact_text(*right.value.constant, compared.type)) {
    return std::nullopt;
  }
  return Condition{.test = Test{.sql = formatted("({} {} {})", compared.sql, operation, right.value.sql),
                                .uses = left.uses,
                                .comparison = Comparison{*column, operation, *right.value.constant}}};
}

std::optional<Condition> simple_condition(Statement& statement, const Predicate& predicate) {
  const auto& [name, operands] = predicate;
  if (name == "between" || name == "in") {
    std::vector<Condition> parts;
    for (const Term& operand : operands | std::views::drop(1)) {
      const char* const bound = parts.empty() ? ">=" : "<=";
      std::optional<Condition> part = comparison(statement, operands[0], name == "in" ? "=" : bound, operand);
      if (!part) return std::nullopt;
      parts.push_back(std::move(*part));
    }
    return name == "in" ? any_of(std::move(parts)) : all_of(std::move(parts));
  }
  if (!operands[0].value.constant) return comparison(statement, operands[0], name, operands[1]);
  std::string mirrored = name;
  if (name != "=" && name != "<>") mirrored[0] = name[0] == '<' ? '>' : '<';
  return comparison(statement, operands[1], mirrored, operands[0]);
}

bool equates_columns(const Predicate& predicate) {
  if (predicate.name != "=") return false;
  const Term& left = predicate.operands[0];
  const Term& right = predicate.operands[1];
  const Type& type = left.value.type;
  return left.bare_column() && right.bare_column() && left.uses != right.uses && type == right.value.type &&
         !type.is_floating() && !type.is_nested();
}

}  // namespace

std::size_t Condition::count_tests() const {
  return std::ranges::fold_left(parts | std::views::transform(&Condition::count_tests), test ? 1UZ : 0UZ, std::plus{});
}

bool Condition::every_test(const std::function<bool(const Test&)>& holds) const {
  return test ? holds(*test)
              : std::ranges::all_of(parts, [&](const Condition& part) { return part.every_test(holds); });
}

bool Condition::evaluate(const std::function<bool(const Test&)>& passes) const {
  if (test) return passes(*test);
  const auto is_met = [&](const Condition& part) { return part.evaluate(passes); };
  return any ? std::ranges::any_of(parts, is_met) : std::ranges::all_of(parts, is_met);
}

std::string Condition::sql() const {
  if (test) return test->sql;
  const std::vector texts(std::from_range, parts | std::views::transform(&Condition::sql));
  return texts.empty() ? "TRUE" : formatted("({})", join(texts, any ? " OR " : " AND "));
}

Condition Condition::mapped(const std::function<std::optional<Test>(const Test&)>& change) const {
  if (test) return {.test = change(*test)};
  std::vector<Condition> changed;
  changed.reserve(parts.size());
  for (const Condition& part : parts) changed.push_back(part.mapped(change));
  return any ? any_of(std::move(changed)) : all_of(std::move(changed));
}

Condition Condition::about(const ColumnSet& columns) const {
  return mapped([&](const Test& one) {
    const bool known = std::ranges::all_of(one.uses, [&](ColumnId column) { return columns.contains(column); });
    return known ? std::optional(one) : std::nullopt;
  });
}

Condition all_of(std::vector<Condition> parts) {
  std::erase_if(parts, [](const Condition& part) { return part.is_true(); });
  return parts.size() == 1 ? std::move(parts[0]) : Condition{.parts = std::move(parts)};
}

Condition any_of(std::vector<Condition> parts) {
  if (std::ranges::any_of(parts, &Condition::is_true)) return {};
  return parts.size() == 1 ? std::move(parts[0]) : Condition{.parts = std::move(parts), .any = true};
}

Condition condition_of(Statement& statement, const Term& term) {
  const Predicate* predicate = term.predicate.get();
  if (predicate != nullptr && (predicate->name == "and" || predicate->name == "or")) {
    std::vector<Condition> parts;
    for (const Term& operand : predicate->operands) {
      parts.push_back(condition_of(statement, statement.condition({}, operand)));
    }
    return predicate->name == "or" ? any_of(std::move(parts)) : all_of(std::move(parts));
  }
  if (term.value.is_volatile) return {};
  if (predicate == nullptr || predicate->name == "<=>") return plain_test(term);
  if (std::optional<Condition> simple = simple_condition(statement, *predicate)) return *std::move(simple);
  return {.test = Test{.sql = term.value.sql, .uses = term.uses, .equates_columns = equates_columns(*predicate)}};
}

std::optional<std::string> exact_text(const Value& value, const Type& type) {
  if (value.is_null() || type.is_nested() || type.kind == Kind::binary || type.kind == Kind::null) return std::nullopt;
  Buffer text;
  append_scalar(text, value, type, false);
  return decode_scalar(text.view(), type) == value ? std::optional<std::string>(text.view()) : std::nullopt;
}

Terms conjuncts_of(const Term& term) {
  if (!term.predicate || term.predicate->name != "and") return {term};
  return {std::from_range, term.predicate->operands | std::views::transform(conjuncts_of) | std::views::join};
}

bool compares_columns(const Term& term) {
  if (!term.predicate) return false;
  const auto& [name, operands] = *term.predicate;
  if (name == "and" || name == "or") return std::ranges::any_of(operands, compares_columns);
  return std::ranges::count_if(operands, [](const Term& side) { return !side.uses.empty(); }) > 1;
}

Term join_conjunction(Statement& statement, const Position& position, Terms volatile_keys, Terms others) {
  Terms parts = std::move(volatile_keys);
  if (!others.empty()) parts.push_back(others.size() == 1 ? others[0] : statement.call(position, "and", others));
  if (parts.size() == 1) return parts[0];
  Term whole = statement.call(position, "and", parts);
  whole.value.sql = formatted("({})", functions::join_sql(values_of(parts), " AND "));
  return whole;
}

std::optional<Test> substitute(const Test& test, const std::function<std::optional<Term>(ColumnId)>& replacement) {
  constexpr std::size_t longest_sql = 10'000;
  Test result = test;
  result.uses.clear();
  for (const ColumnId column : test.uses) {
    const std::optional<Term> term = replacement(column);
    if (!term) {
      result.uses.insert(column);
      continue;
    }
    if (term->value.is_volatile) return std::nullopt;
    const std::optional<ColumnId> bare = term->bare_column();
    if (!bare && result.sql.size() + term->value.sql.size() > longest_sql) return std::nullopt;
    result.sql = result.sql | std::views::split(sql_name(column)) | std::views::join_with(term->value.sql) |
                 std::ranges::to<std::string>();
    result.uses.insert_range(term->uses);
    if (!bare) {
      result.comparison.reset();
      result.equates_columns = false;
    } else if (result.comparison) {
      result.comparison->column = *bare;
    }
  }
  result.equates_columns &= result.uses.size() == 2;
  return result;
}

}  // namespace rowpipe::binder
