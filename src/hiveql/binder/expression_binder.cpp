#include "hiveql/binder/expression_binder.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "functions/may_fail.hpp"
#include "hiveql/binder/condition.hpp"
#include "hiveql/binder/depth.hpp"
#include "hiveql/binder/query.hpp"

namespace rowpipe::binder {

using enum ast::Expression::Kind;
using functions::Role;

namespace {

Role as_built_in(plan::UserFunction::Role role) {
  switch (role) {
    case plan::UserFunction::Role::scalar:
      return Role::scalar;
    case plan::UserFunction::Role::aggregate:
      return Role::aggregate;
    case plan::UserFunction::Role::table:
      return Role::table;
  }
  std::unreachable();
}

}  // namespace

ExpressionBinder::ExpressionBinder(Context context, Rows rows) : context_(std::move(context)), rows_(std::move(rows)) {}

Term ExpressionBinder::bind(const ast::Expression& expression) {
  const Statement::Level level(statement(), expression.position);
  if (expression.kind == literal) return constant_term(functions::literal(expression.value, expression.type));
  if (expression.kind == column) return bind_name(expression);
  if (const Term* term = recall(expression)) return *term;
  const Position& position = expression.position;
  switch (expression.kind) {
    case field:
      return bind_name(expression);
    case star:
      throw ErrorAt(position, "* cannot stand here");
    case call:
      return bind_call(expression);
    case cast:
      return statement().cast(position, bind(expression.operands[0]), expression.type);
    case searched_case:
      return statement().call(position, "when", bind_list(expression.operands));
    case simple_case:
      return statement().call(position, "case", bind_list(expression.operands));
    case interval:
      return statement().call(
          position, "$interval",
          {bind(expression.operands[0]), constant_term(functions::string_literal(expression.name))});
    default:
      return bind_subquery(expression);
  }
}

Term ExpressionBinder::bind_condition(const ast::Expression& expression) {
  return statement().condition(expression.position, bind(expression));
}

Terms ExpressionBinder::bind_arguments(const ast::Expression& call) {
  const bool counts_rows = call.name == "count" && !call.distinct && call.operands.size() == 1 &&
                           call.operands[0].kind == star && call.operands[0].name.empty();
  return counts_rows ? Terms{} : bind_list(call.operands);
}

std::pair<std::string, Terms> ExpressionBinder::bind_aggregate_call(const ast::Expression& call) {
  Terms arguments = bind_arguments(call);
  std::string name = call.name;
  if (call.within_group) {
    const std::vector<ast::SortItem>& order = call.within_group->order_by;
    if ((name != "percentile_cont" && name != "percentile_disc") || order.size() != 1) {
      throw ErrorAt(call.position, "WITHIN GROUP is supported for percentile_cont and percentile_disc, with one key");
    }
    arguments.insert(arguments.begin(), bind(order[0].expression));
    if (order[0].descending) name = formatted("${}_desc", name);
  }
  for (Term& argument : arguments) {
    if (argument.value.is_volatile) argument = repeatable(std::move(argument));  // An aggregate may use it twice.
  }
  return {std::move(name), std::move(arguments)};
}

Terms ExpressionBinder::bind_list(std::span<const ast::Expression> expressions) {
  Terms terms;
  for (const ast::Expression& expression : expressions) {
    if (const std::optional<Fields> expanded = expand(expression)) {
      for (const Field& each : *expanded) terms.push_back(bind_field(each, expression.position));
    } else {
      terms.push_back(bind(expression));
    }
  }
  return terms;
}

std::optional<Fields> ExpressionBinder::expand(const ast::Expression& expression) const {
  if (expression.kind == star) return expand_star(fields(), expression.name, expression.position);
  if (!expression.quoted || expression.name.find_first_of("()[]{}.*+?|^$\\") == std::string::npos ||
      to_lower(statement().environment.settings.find("hive.support.quoted.identifiers").value_or("")) != "none") {
    return std::nullopt;
  }
  Fields matches =
      expand_star(fields(), expression.kind == field ? expression.operands[0].name : "", expression.position);
  const Term pattern = constant_term(functions::string_literal(formatted("(?i)^(?:{})$", expression.name)));
  std::erase_if(matches, [&](const Field& candidate) {
    const Term name = constant_term(functions::string_literal(candidate.name));
    return statement().call(expression.position, "rlike", {name, pattern}).value.constant != Value{true};
  });
  if (matches.empty()) throw ErrorAt(expression.position, "no column matches {}", printable(expression.name));
  return matches;
}

Term ExpressionBinder::bind_field(const Field& field, const Position& position) const {
  if (relation() != nullptr && !relation()->columns.contains(field.column)) {
    throw ErrorAt(position, "column {} is not in the GROUP BY or DISTINCT list, nor inside an aggregate",
                  printable(field.name));
  }
  return statement().graph.term(field.column);
}

void ExpressionBinder::remember(const ast::Expression& expression, Term term) {
  remembered_.insert_or_assign(shapes_.of(expression), std::move(term));
}

const Term* ExpressionBinder::recall(const ast::Expression& expression) {
  if (remembered_.empty() || parameters_ != nullptr) return nullptr;
  const auto found = remembered_.find(shapes_.of(expression));
  if (found == remembered_.end()) return nullptr;
  const auto is_there = [&](ColumnId id) { return relation()->columns.contains(id); };
  return std::ranges::all_of(found->second.uses, is_there) ? &found->second : nullptr;
}

std::span<const plan::UserFunction> ExpressionBinder::user_functions(const ast::Expression& call) const {
  const Environment& environment = statement().environment;
  if (!environment.user_functions || environment.macros.contains(call.name)) return {};
  return at(call.position, [&] { return environment.user_functions(call.name, context_.database); });
}

std::optional<UserCall> ExpressionBinder::bind_user_call(const ast::Expression& call) {
  const std::span<const plan::UserFunction> overloads = user_functions(call);
  if (overloads.empty()) return std::nullopt;
  if (call.within_group) throw ErrorAt(call.position, "{} takes no WITHIN GROUP", call.name);
  return UserCall(statement(), call, overloads, bind_list(call.operands));
}

Role ExpressionBinder::role_of(const ast::Expression& expression) const {
  if (expression.kind != call || statement().environment.macros.contains(expression.name)) return Role::scalar;
  if (const std::span<const plan::UserFunction> own = user_functions(expression); !own.empty())
    return as_built_in(own[0].role);
  const functions::Function* function = functions::find_function(expression.name);
  return function != nullptr ? function->role : Role::scalar;
}

void ExpressionBinder::filter(const ast::Expression& condition) {
  const Position& position = condition.position;
  Term whole = bind_condition(condition);
  const auto may_fail = [](const Term& term) { return functions::may_fail(term.value); };
  const Terms conjuncts = conjuncts_of(whole);
  if (!whole.value.is_volatile && std::ranges::none_of(conjuncts, may_fail)) {
    apply(step::Filter{std::move(whole)});
    return;
  }
  // DuckDB moves and reorders filters, and would so show a test that is volatile or may fail rows that others keep from
  // it. It moves none past such a column. A comparison may be the key of a join or a subquery, and stays a filter.
  Terms free;
  Terms keys;
  Terms pinned;
  for (const Term& conjunct : conjuncts) {
    const bool joins =
        relation()->as<step::Join>() != nullptr || !std::ranges::includes(relation()->columns, conjunct.uses);
    const bool may_be_key =
        joins && conjunct.predicate && conjunct.predicate->name == "=" &&
        std::ranges::none_of(conjunct.predicate->operands, [](const Term& side) { return side.uses.empty(); });
    const bool is_free = !conjunct.value.is_volatile && (!may_fail(conjunct) || (joins && compares_columns(conjunct)));
    Terms& kind = is_free ? free : may_be_key ? keys : pinned;
    kind.push_back(statement().condition(position, conjunct));
  }
  if (!free.empty() || !keys.empty()) {
    apply(step::Filter{join_conjunction(statement(), position, std::move(keys), std::move(free))});
  }
  for (Term& test : pinned) apply(step::Filter{statement().graph.term(compute({std::move(test)})[0])});
}

Relation& ExpressionBinder::apply(Step step) {
  Relation* added = statement().graph.add(std::move(step), {relation()});
  rows_.relation = added;
  macro_results_.clear();
  return *added;
}

Term ExpressionBinder::bind_name(const ast::Expression& expression) {
  const Position& position = expression.position;
  const std::string& name = expression.name;
  if (expression.kind == field) {
    const ast::Expression& record = expression.operands[0];
    if (record.kind == column && parameters_ == nullptr) {
      if (std::optional<Term> found = find_column(expression)) return *std::move(found);
      const auto is_nested_column = [&](const Field& f) {
        return f.name == record.name && statement().graph.column(f.column).type.is_nested();
      };
      const bool names_table = has_table(fields(), record.name) ? std::ranges::none_of(fields(), is_nested_column)
                                                                : !find_column(record) && aliases_.empty();
      if (names_table) throw_unknown_column(fields(), record.name, name, position);
    }
    Term term = bind(record);
    term.value = at(position, [&] { return functions::field_of(term.value, name); });
    return term;
  }

  if (parameters_ != nullptr) {
    if (!parameters_->contains(name)) throw ErrorAt(position, "{} is not a parameter of the macro", printable(name));
    return parameters_->at(name);
  }
  if (const Field* preferred = find_field(preferred_, expression)) return statement().graph.term(preferred->column);
  if (const Term* term = recall(expression)) return *term;
  const auto aliased = std::ranges::find_if(
      aliases_, [&](const ast::SelectItem& item) { return item.aliases.size() == 1 && item.aliases[0].text == name; });
  const auto is_column = [&](const Field& f) { return f.name == name && relation()->columns.contains(f.column); };
  if (aliased != aliases_.end() && std::ranges::count_if(fields(), is_column) != 1) return bind_alias(*aliased);
  if (std::optional<Term> found = find_column(expression)) return *std::move(found);

  if (name == "grouping__id") throw ErrorAt(position, "GROUPING__ID needs ROLLUP, CUBE or GROUPING SETS");
  if (name == "input__file__name") throw ErrorAt(position, "INPUT__FILE__NAME needs a table right after FROM");
  if (name == "block__offset__inside__file" || name == "row__id") {
    throw ErrorAt(position, "the virtual column {} is not supported", to_upper(name));
  }
  Fields visible = preferred_;
  std::erase_if(visible, [&](const Field& f) { return std::ranges::contains(fields(), f.name, &Field::name); });
  visible.append_range(fields());
  throw_unknown_column(visible, "", name, position);
}

std::optional<Term> ExpressionBinder::find_column(const ast::Expression& expression) const {
  for (const ExpressionBinder* binder = this; binder != nullptr; binder = binder->context_.outer) {
    if (const Field* found = find_field(binder->fields(), expression)) {
      return binder->bind_field(*found, expression.position);
    }
  }
  return std::nullopt;
}

Term ExpressionBinder::bind_alias(const ast::SelectItem& item) {
  const std::span aliases = std::exchange(aliases_, {});
  Term term = bind(item.expression);
  aliases_ = aliases;
  if (term.value.is_volatile) {
    term = repeatable(std::move(term));
    remember(item.expression, term);
  }
  return term;
}

Term ExpressionBinder::bind_call(const ast::Expression& expression) {
  const Position& position = expression.position;
  const std::string& name = expression.name;
  if (name == "not" && expression.operands.size() == 1) {
    const ast::Expression& test = expression.operands[0];
    if (test.kind == call && test.name == "between" && recall(test) == nullptr) {
      return statement().call(position, "$not_between", bind_arguments(test));
    }
  }
  if (expression.window) throw ErrorAt(position, "the window function {} cannot stand here", name);
  switch (role_of(expression)) {
    case Role::aggregate:
      throw ErrorAt(position, "the aggregate {} cannot stand here\n  hint: it belongs in SELECT, HAVING or ORDER BY",
                    name);
    case Role::window:
      throw ErrorAt(position, "{} needs an OVER clause", name);
    case Role::table:
      throw ErrorAt(position, "the table function {} must be the whole select list\n  hint: use LATERAL VIEW", name);
    case Role::scalar:
      break;
  }
  const ast::Macros& macros = statement().environment.macros;
  const auto macro = macros.find(name);
  const std::optional<UserCall> own = bind_user_call(expression);
  Term term = own                     ? own->as_scalar()
              : macro != macros.end() ? bind_macro(expression, macro->second)
                                      : statement().call(position, name, bind_arguments(expression));
  if (expression.distinct || expression.ignore_nulls || expression.within_group) {
    throw ErrorAt(position, "{} is not an aggregate, so it takes no DISTINCT, IGNORE NULLS or WITHIN GROUP", name);
  }
  // DuckDB's time to plan an expression grows much faster than its height, and a scoring formula has many terms.
  constexpr std::size_t max_height = 64;
  return term.height > max_height && !term.value.is_volatile ? repeatable(std::move(term)) : term;
}

Term ExpressionBinder::bind_macro(const ast::Expression& call, const ast::Macro& macro) {
  statement().count_macro_call(call.position);
  if (relation() != nullptr) check_depth(*relation(), call.position);
  Terms arguments = bind_arguments(call);
  if (arguments.size() != macro.parameters.size()) {
    throw ErrorAt(call.position, "the macro {} takes {}, not {}", call.name,
                  counted(macro.parameters.size(), "argument"), arguments.size());
  }
  std::map<std::string, Term> parameters;
  std::string signature = call.name;
  for (const auto [parameter, argument] : std::views::zip(macro.parameters, arguments)) {
    Term value = repeatable(statement().cast(call.position, std::move(argument), parameter.column.type));
    signature += "\n" + value.value.sql;
    parameters.emplace(parameter.column.name, std::move(value));
  }
  if (const auto earlier = macro_results_.find(signature); earlier != macro_results_.end()) return earlier->second;

  const auto* callers = std::exchange(parameters_, &parameters);
  Term result = bind(macro.body);
  parameters_ = callers;
  if (callers != nullptr && !result.value.is_volatile) {
    result = repeatable(std::move(result));
    macro_results_.emplace(std::move(signature), result);
  }
  return result;
}

Term ExpressionBinder::repeatable(Term term) {
  constexpr std::size_t short_sql_bytes = 400;
  const functions::Expression& value = term.value;
  if (relation() == nullptr || value.constant || (!value.is_volatile && value.sql.size() <= short_sql_bytes)) {
    return term;
  }
  return statement().graph.term(compute({std::move(term)})[0]);
}

Term ExpressionBinder::bind_subquery(const ast::Expression& expression) {
  const Position& position = expression.position;
  if (relation() == nullptr || parameters_ != nullptr) {
    throw ErrorAt(position, "a subquery cannot stand in VALUES, in a macro or in the condition of an outer join");
  }
  Graph& graph = statement().graph;
  step::Subquery subquery;
  if (!expression.operands.empty()) subquery.test = bind(expression.operands[0]);
  Context inner = context_;
  inner.outer = this;
  const Rows rows = bind_query(inner, *expression.query);

  if (expression.kind == exists) {
    subquery.test.value.sql = "EXISTS";
    subquery.result.value.sql = "TRUE";
  } else if (rows.fields.size() == 1) {
    subquery.result = graph.term(rows.fields[0].column);
  } else {
    throw ErrorAt(position, "this subquery must give one column, not {}", rows.fields.size());
  }
  if (!expression.operands.empty()) {
    at(position, [&] { statement().lowering.make_comparable(subquery.test.value, subquery.result.value); });
    // DuckDB's answer would depend on which rows share a batch.
    const bool is_in =
        expression.kind == in_subquery || expression.name == (expression.kind == any_subquery ? "=" : "<>");
    if (!is_in && subquery.test.value.type.is_nested()) {
      throw ErrorAt(position, "ANY and ALL cannot compare values of type {}\n  hint: use EXISTS",
                    to_string(subquery.test.value.type));
    }
    subquery.test.value.sql +=
        expression.kind == in_subquery
            ? " IN"
            : formatted(" {} {}", expression.name, expression.kind == any_subquery ? "ANY" : "ALL");
  }
  const ColumnId added = graph.add_column(
      {"", expression.kind == scalar_subquery ? subquery.result.value.type : Type{.kind = Kind::boolean}});
  subquery.column = added;
  rows_.relation = graph.add(std::move(subquery), {relation(), rows.relation});
  return graph.term(added);
}

}  // namespace rowpipe::binder
