#include "hiveql/binder/grouping.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "hiveql/binder/ordering.hpp"

namespace rowpipe::binder {
namespace {

constexpr std::size_t max_cube_keys = 12;
/// GROUPING__ID has a bit for each.
constexpr std::size_t max_set_keys = 63;

bool is_grouping_id(const ast::Expression& expression) {
  return expression.kind == ast::Expression::Kind::column && expression.name == "grouping__id";
}

bool is_grouping_call(const ast::Expression& expression) {
  return expression.kind == ast::Expression::Kind::call && expression.name == "grouping";
}

class Grouping {
public:
  Grouping(ExpressionBinder& binder, const ast::Select& select)
      : binder_(binder), statement_(binder.statement()), select_(select) {
    if (!select.group_by) return;
    const ast::GroupBy& group_by = *select.group_by;
    for (const ast::Expression& key : group_by.keys) add_key(key);
    for (const ast::Expression& key : group_by.sets | std::views::join) {
      if (key_by_shape_.contains(binder.shape_of(meaning_of(key)))) continue;
      if (!group_by.keys.empty())
        throw ErrorAt(key.position, "this member of a grouping set is not in the GROUP BY list");
      add_key(key);
    }
    keys_ = binder.compute(std::move(key_terms_));
    make_sets(group_by);
    aggregate_.keys = without_repeats(keys_);
    if (!aggregate_.sets.empty()) {
      const ColumnSet in_sets(std::from_range, aggregate_.sets | std::views::join);
      std::erase_if(aggregate_.keys, [&](ColumnId key) { return !in_sets.contains(key); });
    }
  }

  void add_measure(const ast::Expression& expression) {
    if (measures_.contains(binder_.shape_of(expression))) return;
    Term term;
    if (is_grouping_id(expression) || is_grouping_call(expression)) {
      if (aggregate_.sets.empty()) return;
      Columns keys = is_grouping_id(expression) ? keys_ : Columns{};
      for (const ast::Expression& operand : expression.operands) keys.push_back(key_of(operand));
      term = grouping_bits(keys);
      term.measure = std::make_shared<Measure>("grouping");
    } else {
      term = bind_aggregate(expression);
    }
    const ColumnId column = statement_.graph.add_column({"", term.value.type});
    aggregate_.measures.push_back({column, std::move(term)});
    measures_.emplace(binder_.shape_of(expression), std::pair(&expression, column));
  }

  void finish() {
    const Graph& graph = statement_.graph;
    binder_.apply(std::move(aggregate_));
    for (const auto [expression, column] : std::views::zip(key_expressions_, keys_)) {
      const bool in_a_set = binder_.relation()->columns.contains(column);
      binder_.remember(*expression, in_a_set ? graph.term(column)
                                             : constant_term(functions::literal({}, graph.column(column).type)));
    }
    for (const auto& [expression, column] : measures_ | std::views::values)
      binder_.remember(*expression, graph.term(column));
  }

private:
  /// The select item that a position or an alias stands for, or else the key itself.
  const ast::Expression& meaning_of(const ast::Expression& written) const {
    const ast::Expression* item = find_item(written);
    return *(item != nullptr ? item : &written);
  }

  const ast::Expression* find_item(const ast::Expression& key) const {
    const Settings& settings = statement_.environment.settings;
    if (settings.flag("hive.groupby.position.alias", false) ||
        settings.flag("hive.groupby.orderby.position.alias", false)) {
      const std::size_t count = select_.transform ? select_.transform->arguments.size() : select_.items.size();
      if (const std::optional<std::size_t> position = position_in_list(key, count)) {
        return select_.transform ? &select_.transform->arguments[*position] : &select_.items[*position].expression;
      }
    }
    if (key.kind == ast::Expression::Kind::column && !std::ranges::contains(binder_.fields(), key.name, &Field::name)) {
      for (const ast::SelectItem& item : select_.items) {
        if (item.aliases.size() == 1 && item.aliases[0].text == key.name) return &item.expression;
      }
    }
    return nullptr;
  }

  void add_key(const ast::Expression& written) {
    const ast::Expression& key = meaning_of(written);
    if (!key_by_shape_.try_emplace(binder_.shape_of(key), key_terms_.size()).second) return;
    key_expressions_.push_back(&key);
    key_terms_.push_back(binder_.bind(key));
  }

  ColumnId key_of(const ast::Expression& written) {
    const auto found = key_by_shape_.find(binder_.shape_of(meaning_of(written)));
    if (found == key_by_shape_.end())
      throw ErrorAt(written.position, "an argument of grouping() must be in the GROUP BY list");
    return keys_[found->second];
  }

  void make_sets(const ast::GroupBy& group_by) {
    using enum ast::GroupBy::Kind;
    if (group_by.kind == plain) return;
    const std::size_t count = keys_.size();
    if (const std::size_t most = group_by.kind == cube ? max_cube_keys : max_set_keys; count > most) {
      throw ErrorAt(key_expressions_[most]->position, "{} takes at most {} keys",
                    group_by.kind == cube ? "CUBE" : "ROLLUP or GROUPING SETS", most);
    }
    if (group_by.kind == rollup) {
      for (std::size_t size = 0; size <= count; ++size) {
        aggregate_.sets.emplace_back(std::from_range, keys_ | std::views::take(size));
      }
    } else if (group_by.kind == cube) {
      for (std::size_t bits = 0; bits < (1UZ << count); ++bits) {
        Columns& set = aggregate_.sets.emplace_back();
        for (std::size_t index = 0; index < count; ++index) {
          if (((bits >> index) & 1) != 0) set.push_back(keys_[index]);
        }
      }
    }
    for (const std::vector<ast::Expression>& written : group_by.sets) {
      Columns& set = aggregate_.sets.emplace_back();
      for (const ast::Expression& key : written) set.push_back(key_of(key));
    }
  }

  /// A bit for each key that the row's set leaves out, the first key's highest.
  Term grouping_bits(const Columns& keys) const {
    std::string sql = "0::BIGINT";
    for (const ColumnId key : keys) {
      const bool in_a_set = std::ranges::contains(aggregate_.keys, key);
      sql = formatted("({} * 2 + {})", sql, in_a_set ? formatted("GROUPING({})", sql_name(key)) : "1");
    }
    return {.value = {.sql = std::move(sql), .type = {.kind = Kind::bigint}}};
  }

  Term bind_aggregate(const ast::Expression& call) {
    if (const std::optional<UserCall> own = binder_.bind_user_call(call)) {
      return own->as_aggregate(own->packed(), std::nullopt, binder_.relation()->order);
    }
    auto [name, arguments] = binder_.bind_aggregate_call(call);
    const std::optional<RowOrder>& order = binder_.relation()->order;
    const functions::Usage usage{.distinct = call.distinct,
                                 .ignore_nulls = call.ignore_nulls,
                                 .row_order = order ? sql_name(order->column) : ""};
    Term term = statement_.call(call.position, name, arguments, usage);
    term.measure = std::make_shared<Measure>(std::move(name), std::move(arguments), call.distinct);
    if (order && term.value.sql.contains(usage.row_order)) term.uses.insert(order->column);
    return term;
  }

  ExpressionBinder& binder_;
  Statement& statement_;
  const ast::Select& select_;
  std::vector<const ast::Expression*> key_expressions_;
  Terms key_terms_;
  Columns keys_;
  std::map<std::size_t, std::size_t> key_by_shape_;
  std::map<std::size_t, std::pair<const ast::Expression*, ColumnId>> measures_;  ///< By shape.
  step::Aggregate aggregate_;
};

}  // namespace

bool is_measure(const ExpressionBinder& binder, const ast::Expression& expression) {
  return is_grouping_call(expression) ||
         (is_grouping_id(expression) && find_field(binder.fields(), expression) == nullptr) ||
         (!expression.window && binder.role_of(expression) == functions::Role::aggregate);
}

void bind_grouping(ExpressionBinder& binder, const ast::Select& select,
                   std::span<const ast::Expression* const> measures) {
  Grouping grouping(binder, select);
  for (const ast::Expression* measure : measures) grouping.add_measure(*measure);
  grouping.finish();
}

}  // namespace rowpipe::binder
