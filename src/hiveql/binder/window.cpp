#include "hiveql/binder/window.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/spelling.hpp"

namespace rowpipe::binder {
namespace {

using Bound = ast::Frame::Bound;
using enum Bound::Kind;

/// A window, with what it takes from the named windows that it builds on.
struct Specification {
  std::span<const ast::Expression> partition_by;
  std::span<const ast::SortItem> order_by;
  std::optional<ast::Frame> frame;
};

Specification resolve(const ast::Window& written, const ast::Select& select) {
  Specification result;
  const ast::Window* window = &written;
  for (std::size_t steps = 0; steps <= select.windows.size(); ++steps) {
    if (result.partition_by.empty()) result.partition_by = window->partition_by;
    if (result.order_by.empty()) result.order_by = window->order_by;
    if (!result.frame) result.frame = window->frame;
    if (window->base.empty()) return result;
    std::vector<std::string> names;
    for (const ast::Name& name : select.windows | std::views::keys) names.push_back(name.text);
    const auto base = std::ranges::find(names, window->base);
    if (base == names.end()) {
      throw ErrorAt(window->position, "unknown window {}{}", printable(window->base),
                    spelling_hint(window->base, names));
    }
    window = &select.windows[static_cast<std::size_t>(base - names.begin())].second;
  }
  throw ErrorAt(written.position, "this window is defined through itself");
}

bool has_offset(const Bound& bound) { return bound.kind == preceding || bound.kind == following; }

/// A RANGE offset as DuckDB holds the key's type. Hive counts days for a DATE and seconds for a TIMESTAMP.
std::string range_offset(std::int64_t amount, const Type& key) {
  if (key.kind != Kind::decimal && key.kind != Kind::timestamp)
    return formatted("{}::{}", amount, functions::sql_type(key));
  const std::size_t zeros = key.kind == Kind::timestamp ? 9 : static_cast<std::size_t>(key.scale);
  return formatted("'{}{}'::HUGEINT", amount, std::string(zeros, '0'));
}

std::string bound_sql(const Bound& bound, const Type* range_key) {
  if (bound.kind == unbounded_preceding) return "UNBOUNDED PRECEDING";
  if (bound.kind == unbounded_following) return "UNBOUNDED FOLLOWING";
  // Values that have no distance are in range only if they are equal.
  const bool measurable = range_key == nullptr || range_key->is_numeric() || range_key->kind == Kind::date ||
                          range_key->kind == Kind::timestamp;
  if (bound.kind == current_row || !measurable) return "CURRENT ROW";
  return formatted("{} {}",
                   range_key != nullptr ? range_offset(bound.amount, *range_key) : std::to_string(bound.amount),
                   bound.kind == preceding ? "PRECEDING" : "FOLLOWING");
}

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::contains(names, name);
}

class WindowCall {
public:
  WindowCall(ExpressionBinder& binder, const ast::Expression& call, const Specification& specification)
      : binder_(binder), statement_(binder.statement()), call_(call), own_(binder.bind_user_call(call)) {
    if (!own_) std::tie(name_, arguments_) = binder.bind_aggregate_call(call);
    partition_ = binder.bind_list(specification.partition_by);
    for (const ast::SortItem& item : specification.order_by) {
      keys_.push_back(statement_.call(call.position, "$order_key", {binder.bind(item.expression)}));
      order_.emplace_back(keys_.back().value, item.descending, statement_.nulls_first(item));
    }
    if (binder.relation()->order) tie_breaker_ = binder.relation()->order->column;
    frame_ = specification.frame.value_or(ast::Frame{.range = true, .start = {unbounded_preceding}});
    if (frame_.range && (has_offset(frame_.start) || has_offset(frame_.end)) && keys_.size() != 1) {
      throw ErrorAt(call.position, "a RANGE with a number needs exactly one ORDER BY key");
    }
    if (frame_.range && keys_.empty()) frame_ = {.start = {unbounded_preceding}, .end = {unbounded_following}};
  }

  const Terms& partition() const { return partition_; }

  /// Rows that tie are taken in their input order wherever the result can tell.
  Term bind() const {
    functions::Usage usage{.distinct = call_.distinct, .ignore_nulls = call_.ignore_nulls};
    const bool whole = frame_.start.kind == unbounded_preceding && frame_.end.kind == unbounded_following;
    if (own_ && whole) return once_a_partition(*own_);
    if (own_ && is_running(*own_)) return running(*own_);
    const bool collects = is_one_of(name_, {"collect_list", "collect_set"});
    if (is_one_of(name_, {"rank", "dense_rank", "percent_rank", "cume_dist"})) {
      usage.window = over(false);
    } else if (is_one_of(name_, {"row_number", "ntile", "lag", "lead"})) {
      usage.window = over(true);
    } else if (whole || !frame_.range) {
      const bool breaks_ties = !whole || collects || is_one_of(name_, {"first_value", "last_value", "nth_value"});
      usage.window = over(breaks_ties) + frame_sql("ROWS", nullptr);
    } else if (name_ == "first_value" && frame_.start.kind == unbounded_preceding && frame_.end.kind == current_row &&
               arguments_.size() == 1 && !call_.ignore_nulls) {
      usage.window = over(true) + frame_sql("ROWS", nullptr);
    } else {
      usage.window = over(false) + frame_sql("RANGE", &keys_[0].value.type);
    }
    if (own_) return with_uses(own_->as_aggregate(own_->packed(), usage.window, std::nullopt));
    Term term = with_uses(statement_.call(call_.position, name_, arguments_, usage));
    term.measure = std::make_shared<Measure>(Measure{.name = name_, .partition = partition_, .order = full_order()});
    return term;
  }

  /// Notes that the term needs no rows but those of its own partition.
  Term in_partition(Term term) const {
    term.measure = std::make_shared<Measure>(Measure{.partition = partition_});
    term.uses.insert_range(uses_of(partition_));
    return term;
  }

  /// The row's place in its partition.
  Term row_number() const {
    return with_uses(statement_.call(call_.position, "row_number", {}, {.window = over(true)}));
  }

private:
  ColumnId add_window(Term term) const {
    const ColumnId column = statement_.graph.add_column({"", term.value.type});
    binder_.apply(step::Compute{.columns = {{column, std::move(term)}}, .windows = true});
    return column;
  }

  /// Whether running() can do it. That needs a sort, which cannot stand within a correlated subquery.
  bool is_running(const UserCall& own) const {
    const Relation& rows = *binder_.relation();
    return frame_.start.kind == unbounded_preceding && frame_.end.kind == current_row && !call_.distinct &&
           rows.outer_columns.empty() && std::ranges::includes(rows.columns, with_uses(own.packed()).uses);
  }

  /// As a window, each row would get a list of all before it. So the rows are sorted, and pass the function in turn.
  Term running(const UserCall& own) const {
    const Graph& graph = statement_.graph;
    const std::optional<RowOrder> order = binder_.relation()->order;
    const std::optional<Arrangement> arrangement = binder_.relation()->arrangement;
    WindowCall settled = *this;  // With columns for keys, so that a volatile one is the same in each step.
    for (Terms* keys : {&settled.partition_, &settled.keys_}) {
      for (Term& key : *keys) key = graph.term(binder_.compute({key})[0]);
    }
    for (auto&& [item, key] : std::views::zip(settled.order_, settled.keys_)) item.value = key.value;
    const ColumnId place = add_window(settled.row_number());
    step::Sort sort{.distribute = {std::from_range, uses_of(settled.partition_)}};
    for (const ColumnId key : sort.distribute) sort.keys.push_back({.column = key});
    sort.keys.push_back({.column = place});
    if (sort.distribute.empty()) sort.parts = 1;
    binder_.apply(std::move(sort));
    Term result = graph.term(binder_.compute({own.as_running(place)})[0]);
    Relation& restored = binder_.apply(step::Compute{});
    restored.order = order;
    restored.arrangement = arrangement;
    if (frame_.range) {
      result.value.sql = formatted("last_value({} ORDER BY {}) OVER ({} RANGE BETWEEN CURRENT ROW AND CURRENT ROW)",
                                   result.value.sql, sql_name(place), settled.over(false));
      result.uses.insert(place);
    }
    return settled.with_keys(std::move(result));
  }

  /// Every row would otherwise get a list of all the partition's rows. So only the first has such a frame, and the
  /// others take its result.
  Term once_a_partition(const UserCall& own) const {
    const ColumnId place = add_window(row_number());
    const std::string is_first = sql_name(place) + " = 1";
    const std::string window = formatted("{} ORDER BY {} ROWS BETWEEN ", partition_sql(), sql_name(place));
    const auto with_place = [&](Term term) {
      term.uses.insert(place);
      return in_partition(std::move(term));
    };
    Term result = own.as_aggregate(
        own.packed(),
        formatted("{}CURRENT ROW AND (CASE WHEN {} THEN 1e15::BIGINT ELSE 0 END) FOLLOWING", window, is_first),
        std::nullopt);
    result.value.sql = formatted("(CASE WHEN {} THEN {} END)", is_first, result.value.sql);
    result = statement_.graph.term(add_window(with_place(std::move(result))));
    result.value.sql =
        formatted("first_value({}) OVER ({}UNBOUNDED PRECEDING AND CURRENT ROW)", result.value.sql, window);
    return with_place(std::move(result));
  }

  std::vector<Measure::Key> full_order() const {
    std::vector<Measure::Key> order = order_;
    if (tie_breaker_) order.push_back({.value = statement_.graph.term(*tie_breaker_).value});
    return order;
  }

  std::string partition_sql() const {
    std::vector<std::string> keys;
    for (const Term& key : partition_) keys.push_back(key_sql(key.value));
    return keys.empty() ? "" : "PARTITION BY " + join(keys, ", ");
  }

  std::string over(bool breaks_ties) const {
    std::string sql = partition_sql();
    std::vector<std::string> order;
    for (const auto& [key, descending, nulls_first] : breaks_ties ? full_order() : order_) {
      order.push_back(order_sql(key, descending, nulls_first));
    }
    if (!order.empty()) sql += " ORDER BY " + join(order, ", ");
    return sql;
  }

  std::string frame_sql(std::string_view unit, const Type* range_key) const {
    return formatted(" {} BETWEEN {} AND {}", unit, bound_sql(frame_.start, range_key),
                     bound_sql(frame_.end, range_key));
  }

  Term with_keys(Term term) const {
    term = in_partition(std::move(term));
    term.uses.insert_range(uses_of(keys_));
    return term;
  }

  Term with_uses(Term term) const {
    term = with_keys(std::move(term));
    if (tie_breaker_ && term.value.sql.contains(sql_name(*tie_breaker_))) term.uses.insert(*tie_breaker_);
    return term;
  }

  ExpressionBinder& binder_;
  Statement& statement_;
  const ast::Expression& call_;
  std::optional<UserCall> own_;
  std::string name_;
  Terms arguments_;
  Terms partition_;
  Terms keys_;
  std::vector<Measure::Key> order_;
  std::optional<ColumnId> tie_breaker_;
  ast::Frame frame_;
};

/// The window functions of one step.
class WindowStep {
public:
  WindowStep(ExpressionBinder& binder, const ast::Select& select) : binder_(binder), select_(select) {}

  void add(const ast::Expression& call) {
    if (by_shape_.contains(binder_.shape_of(call))) return;
    const functions::Role role = binder_.role_of(call);
    if (role != functions::Role::aggregate && role != functions::Role::window) {
      if (functions::find_function(call.name) == nullptr && binder_.user_functions(call).empty()) {
        at(call.position, [&] { functions::throw_unknown_function(call.name); });
      }
      throw ErrorAt(call.position, "{} is neither an aggregate nor a window function, so it takes no OVER", call.name);
    }
    const Specification specification = resolve(*call.window, select_);
    for (const ast::Expression& operand : call.operands) bind_offsets(operand, specification);
    const WindowCall window(binder_, call, specification);
    by_shape_.emplace(binder_.shape_of(call), std::pair(&call, add_column(window.bind())));
    if (!arrangement_ || (!order_ && !specification.order_by.empty())) arrange_by(window, specification);
  }

  void finish() {
    Relation& relation = binder_.apply(std::move(compute_));
    if (order_) relation.order = order_;
    relation.arrangement = arrangement_;
    for (const auto& [call, column] : by_shape_ | std::views::values) {
      binder_.remember(*call, binder_.statement().graph.term(column));
    }
  }

private:
  ColumnId add_column(Term term) {
    const ColumnId column = binder_.statement().graph.add_column({"", term.value.type});
    compute_.columns.push_back({column, std::move(term)});
    return column;
  }

  /// Within an argument, as in sum(x - lag(x)) OVER w, lag and lead need no OVER and take the same window.
  void bind_offsets(const ast::Expression& expression, const Specification& specification) {
    if (expression.kind != ast::Expression::Kind::call || expression.window ||
        !is_one_of(expression.name, {"lag", "lead"})) {
      for (const ast::Expression& operand : expression.operands) bind_offsets(operand, specification);
      return;
    }
    Graph& graph = binder_.statement().graph;
    Term term = WindowCall(binder_, expression, specification).bind();
    const ColumnId column = graph.add_column({"", term.value.type});
    binder_.apply(step::Compute{.columns = {{column, std::move(term)}}, .windows = true});
    binder_.remember(expression, graph.term(column));
  }

  /// Hive's rows leave a window in its order, which jobs rely on for a collect_list or a script above it.
  void arrange_by(const WindowCall& window, const Specification& specification) {
    step::Sort sort;
    for (const Term& key : window.partition()) {
      if (key.value.constant) continue;
      const std::optional<ColumnId> bare = key.bare_column();
      sort.distribute.push_back(bare ? *bare : add_column(window.in_partition(key)));
      sort.keys.push_back({.column = sort.distribute.back()});
    }
    if (sort.distribute.empty() && specification.order_by.empty()) {
      arrangement_ = binder_.relation()->arrangement;
      return;
    }
    if (sort.distribute.empty()) sort.parts = 1;
    const ColumnId place = add_column(window.row_number());
    sort.keys.push_back({.column = place});
    arrangement_ = {.sort = std::move(sort)};
    if (!specification.order_by.empty()) order_ = {.column = place, .sorted = true};
  }

  ExpressionBinder& binder_;
  const ast::Select& select_;
  step::Compute compute_{.windows = true};
  std::map<std::size_t, std::pair<const ast::Expression*, ColumnId>> by_shape_;
  std::optional<RowOrder> order_;
  std::optional<Arrangement> arrangement_;
};

}  // namespace

void bind_windows(ExpressionBinder& binder, const ast::Select& select, std::span<const ast::Expression* const> calls) {
  WindowStep step(binder, select);
  for (const ast::Expression* call : calls) step.add(*call);
  step.finish();
}

}  // namespace rowpipe::binder
