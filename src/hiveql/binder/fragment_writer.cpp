#include "hiveql/binder/fragment_writer.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "base/strings.hpp"
#include "hiveql/binder/first_rows.hpp"

namespace rowpipe::binder {
namespace {

/// DuckDB's time to plan a query grows faster than its nesting, so a longer run of steps is cut into fragments.
constexpr std::size_t max_nested_selects = 48;

using Items = std::vector<std::string>;

std::string aliased(std::string_view sql, ColumnId column) { return formatted("{} AS {}", sql, sql_name(column)); }

/// SQL needs a column even where only the rows matter.
std::string select(const Items& items, std::string_view rest, std::string_view filler = "TRUE") {
  return formatted("(SELECT {} FROM {})", items.empty() ? std::string(filler) : join(items, ", "), rest);
}

/// DuckDB loses a lambda's parameter if its body reads an enclosing query's column. These are the columns that `rows`
/// must therefore take on as their own, for the term's sake.
Columns borrowed_columns(const Term& term, const Relation& rows) {
  if (!term.value.sql.contains(", lambda ")) return {};
  return {std::from_range,
          term.uses | std::views::filter([&](ColumnId column) { return !rows.columns.contains(column); })};
}

std::string with_borrowed(const std::string& rows, const Columns& borrowed) {
  return borrowed.empty() ? rows : select({"*", sql_names(borrowed)}, rows);
}

struct JoinSide {
  std::string rows;
  Columns borrowed;
};

/// The join as a correlated subquery, which DuckDB runs as an inner join on the keys and then matches up again.
std::string correlated_join(step::Join::Kind kind, const JoinSide& left, const JoinSide& right,
                            const std::string& condition, std::size_t number) {
  using JoinKind = step::Join::Kind;
  const auto as = [&](JoinKind other, const JoinSide& first, const JoinSide& second) {
    return correlated_join(other, first, second, condition, number);
  };
  if (kind == JoinKind::right) return as(JoinKind::left, right, left);
  if (kind == JoinKind::full) {
    const JoinSide one{formatted("left{}", number), left.borrowed};
    const JoinSide two{formatted("right{}", number), right.borrowed};
    return formatted("(WITH {} AS MATERIALIZED {}, {} AS MATERIALIZED {} FROM {} UNION ALL BY NAME FROM {})", one.rows,
                     left.rows, two.rows, right.rows, as(JoinKind::left, one, two), as(JoinKind::anti, two, one));
  }
  const std::string own = right.borrowed.empty() ? "*" : formatted("* EXCLUDE ({})", sql_names(right.borrowed));
  const std::string matches =
      select({own}, formatted("{} WHERE {}", with_borrowed(right.rows, right.borrowed), condition));
  if (kind == JoinKind::left) return formatted("(FROM {} LEFT JOIN LATERAL {} ON TRUE)", left.rows, matches);
  return formatted("(FROM {} WHERE {}EXISTS {})", left.rows, kind == JoinKind::anti ? "NOT " : "", matches);
}

/// Each relation is written as something that can stand after FROM and has at least the columns wanted from it.
class Writer {
public:
  explicit Writer(const FragmentSources& sources) : sources_(sources), demand_(sources.demand) {}

  /// Where a relation stands within the fragment.
  struct Place {
    std::size_t nesting = 0;
    bool blocked = false;    ///< It is beneath a step that is not row-wise.
    bool by_part = false;    ///< The nearest such step runs in each part, where the parts of a union must stay apart.
    bool unordered = false;  ///< It is beneath an aggregate, which sees its order only through an ordinal.
  };

  std::string write(const Relation& relation, Place place) {
    if (demand_.is_idle(relation)) return from(*relation.inputs[0], place);
    if (!relation.is_row_wise()) {
      place.blocked = true;
      place.by_part = relation.by_part;
      row_wise_ = false;
      if (!relation.by_part && relation.outer_columns.empty()) by_part_ = false;
    }
    // A select between two joins would stop DuckDB from reordering them.
    if (relation.as<step::Join>() == nullptr) ++place.nesting;
    return std::visit([&](const auto& step) { return write(step, relation, place); }, relation.step);
  }

  std::string read_node(const Relation& relation) {
    Columns columns;
    Items items;
    for (const ColumnId column : demand_.columns(relation)) {
      if (column == relation.ordinal) {
        items.push_back(aliased("ordinal", column));
      } else {
        items.push_back(aliased(formatted("c{}", columns.size()), column));
        columns.push_back(column);
      }
    }
    const auto* exchange = relation.as<step::Exchange>();
    if (exchange != nullptr && exchange->way == step::Exchange::Way::to_each) whole_inputs_.push_back(inputs_.size());
    inputs_.push_back(sources_.input(relation, columns));
    return select(items, formatted("input({})", inputs_.size() - 1));
  }

  plan::Node finish(std::string_view from, const Columns& columns) {
    plan::Fragment fragment =
        sources_.lowering.fragment(formatted("SELECT {} FROM {}", columns.empty() ? "TRUE" : sql_names(columns), from));
    fragment.row_wise = row_wise_;
    fragment.by_part = by_part_ && !row_wise_;
    if (fragment.by_part) fragment.whole_inputs = std::move(whole_inputs_);
    fragment.summary = summary_.empty() ? "project" : join(summary_, ", ");
    Schema schema = schema_of(sources_.graph, columns);
    if (schema.empty()) schema.push_back({"row", {.kind = Kind::boolean}});
    return {.schema = std::move(schema), .step = std::move(fragment), .inputs = std::move(inputs_)};
  }

private:
  std::string from(const Relation& relation, Place place) {
    // A union by part has the exchanges that its consumer counts on, so no cut may come between the two.
    const bool bound_up = !relation.outer_columns.empty() || (relation.by_part && relation.is_engine_step());
    if (bound_up) return write(relation, place);
    if (demand_.is_shared(relation) || demand_.wants_ordinal(relation) || place.nesting >= max_nested_selects) {
      return read_node(relation);
    }
    if (place.blocked && follows_sort(relation)) return read_node(relation);
    if (relation.as<step::Sort>() != nullptr && place.unordered) return from(*relation.inputs[0], place);
    const bool fuses =
        !relation.is_engine_step() || (relation.as<step::Combine>() != nullptr && place.blocked && !place.by_part);
    return fuses ? write(relation, place) : read_node(relation);
  }

  /// Whether a user's function is given sorted rows here. It may count on that, as one that ranks them does, so each
  /// part must reach it whole and in order.
  bool follows_sort(const Relation& relation) const {
    if (!relation.streams || !relation.order || !relation.order->sorted) return false;
    const auto calls_user = [&](const Term& term) {
      return term.value.is_volatile && std::ranges::any_of(sources_.lowering.fragment(term.value.sql).kernels,
                                                           [](const auto& recipe) { return recipe.user.has_value(); });
    };
    if (const auto* filter = relation.as<step::Filter>()) return calls_user(filter->condition);
    const auto* compute = relation.as<step::Compute>();
    return compute != nullptr && std::ranges::any_of(compute->columns, calls_user, &Computed::term);
  }

  void note(std::string work) {
    if (!std::ranges::contains(summary_, work)) summary_.push_back(std::move(work));
  }

  /// The wanted columns that come from the first input.
  Items passed(const Relation& relation) const {
    Items items;
    for (const ColumnId column : demand_.columns(relation)) {
      if (relation.inputs[0]->columns.contains(column)) items.push_back(sql_name(column));
    }
    return items;
  }

  Items passed_and(const Relation& relation, std::span<const Computed> computed) const {
    Items items = passed(relation);
    for (const auto& [column, term] : computed) {
      if (demand_.wants(relation, column)) items.push_back(aliased(term.value.sql, column));
    }
    return items;
  }

  Items renamed(const Relation& relation, const Columns& old_ids, const Columns& new_ids) const {
    Items items;
    for (const auto [old_id, new_id] : std::views::zip(old_ids, new_ids)) {
      if (demand_.wants(relation, new_id)) items.push_back(aliased(sql_name(old_id), new_id));
    }
    return items;
  }

  /// The binder keeps the engine's other steps out of correlated subqueries, so they are always read as nodes.
  template <class EngineStep>
  std::string write(const EngineStep& /*step*/, const Relation& relation, Place /*place*/) {
    return read_node(relation);
  }

  std::string write(const step::Values& values, const Relation& /*relation*/, Place /*place*/) {
    note("values");
    if (values.columns.empty()) return "(SELECT TRUE)";
    Items rows;
    for (const functions::Expressions& row : values.rows) rows.push_back(formatted("({})", functions::join_sql(row)));
    return formatted("(FROM (VALUES {}) AS listed({}))", join(rows, ", "), sql_names(values.columns));
  }

  std::string write(const step::Top& top, const Relation& relation, Place place) {
    place.unordered = false;
    std::string rest = from(*relation.inputs[0], place);
    Items keys;
    for (const OrderKey& key : top.keys)
      keys.push_back(order_sql(sources_.graph.term(key.column).value, key.descending, key.nulls_first));
    if (!keys.empty()) rest += " ORDER BY " + join(keys, ", ");
    note("top");
    return select(passed(relation), formatted("{} LIMIT {} OFFSET {}", rest, top.limit.count, top.limit.offset));
  }

  std::string write(const step::Rename& rename, const Relation& relation, Place place) {
    return select(renamed(relation, rename.from, rename.to), from(*relation.inputs[0], place));
  }

  std::string write(const step::Combine& combine, const Relation& relation, Place place) {
    static constexpr std::array operators{"UNION ALL", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL"};
    const std::string_view name = operators[std::to_underlying(combine.kind)];
    Items operands;
    for (const auto [input, columns] : std::views::zip(relation.inputs, combine.operands)) {
      operands.push_back(select(renamed(relation, columns, combine.columns), from(*input, place)));
    }
    note(to_lower(name));
    return formatted("({})", join(operands, formatted(" {} ", name)));
  }

  std::string write(const step::Compute& compute, const Relation& relation, Place place) {
    const std::string rows = from(*relation.inputs[0], place);
    if (std::ranges::contains(only_first_, &relation)) {
      note("first rows");
      return first_rows_sql(relation, rows, sources_.graph, demand_, sources_.lowering);
    }
    note(compute.windows ? "window" : "project");
    ColumnSet borrowed;
    for (const auto& [column, term] : compute.columns) {
      if (demand_.wants(relation, column)) borrowed.insert_range(borrowed_columns(term, *relation.inputs[0]));
    }
    return select(passed_and(relation, compute.columns), with_borrowed(rows, {std::from_range, borrowed}));
  }

  std::string write(const step::Explode& explode, const Relation& relation, Place place) {
    const std::string rows = from(*relation.inputs[0], place);
    note("explode");
    Items items = passed(relation);
    items.push_back(aliased(explode.unnest.term.value.sql, explode.unnest.column));
    return select(passed_and(relation, explode.columns), select(items, rows));
  }

  std::string write(const step::Filter& filter, const Relation& relation, Place place) {
    if (const Relation* numbering = numbering_under(relation, demand_)) only_first_.push_back(numbering);
    const std::string rows =
        with_borrowed(from(*relation.inputs[0], place), borrowed_columns(filter.condition, *relation.inputs[0]));
    note("filter");
    return select(passed(relation), formatted("{} WHERE {}", rows, filter.condition.value.sql));
  }

  std::string write(const step::Subquery& subquery, const Relation& relation, Place place) {
    const std::string rows = from(*relation.inputs[0], place);
    const std::string query = select({subquery.result.value.sql}, from(*relation.inputs[1], place));
    note("subquery");
    Items items = passed(relation);
    items.push_back(aliased(formatted("{} {}", subquery.test.value.sql, query), subquery.column));
    return select(items, rows);
  }

  std::string write(const step::Join& join, const Relation& relation, Place place) {
    static constexpr std::array kinds{"INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI"};
    const std::string left = from(*relation.inputs[0], place);
    const std::string right = from(*relation.inputs[1], place);
    note("join");
    if (join.condition && join.has_residue) {
      const auto trimmed = [&](std::size_t input, std::string_view rows) {
        const Relation& side = *relation.inputs[input];
        return JoinSide{select({sql_names(Columns(std::from_range, demand_.columns(side)))}, rows),
                        borrowed_columns(*join.condition, side)};
      };
      return correlated_join(join.kind, trimmed(0, left), trimmed(1, right), join.condition->value.sql,
                             relation.number);
    }
    if (!join.condition && join.kind == step::Join::Kind::inner) return formatted("({} CROSS JOIN {})", left, right);
    return formatted("({} {} JOIN {} ON {})", left, kinds[std::to_underlying(join.kind)], right,
                     join.condition ? join.condition->value.sql : "TRUE");
  }

  std::string write(const step::Aggregate& aggregate, const Relation& relation, Place place) {
    place.unordered = true;
    std::string rest = from(*relation.inputs[0], place);
    if (!aggregate.sets.empty()) {
      Items sets;
      for (const Columns& set : aggregate.sets) sets.push_back(formatted("({})", sql_names(set)));
      rest += formatted(" GROUP BY GROUPING SETS ({})", join(sets, ", "));
    } else if (!aggregate.keys.empty()) {
      rest += " GROUP BY " + sql_names(aggregate.keys);
    }
    note("aggregate");
    return select(passed_and(relation, aggregate.measures), rest, "count(*)");
  }

  const FragmentSources& sources_;
  const Demand& demand_;
  std::vector<plan::NodePtr> inputs_;
  std::vector<const Relation*> only_first_;  ///< Window steps that need give only each partition's first row.
  Items summary_;
  bool row_wise_ = true;
  bool by_part_ = true;  ///< No step must see all rows. Those that need not are also right if they do.
  std::vector<std::size_t> whole_inputs_;
};

}  // namespace

plan::Node write_fragment(const FragmentSources& sources, const Relation& relation, const Columns& columns) {
  Writer writer(sources);
  return writer.finish(writer.write(relation, {}), columns);
}

plan::Node write_numbering(const FragmentSources& sources, const Relation& relation, const Columns& columns) {
  Writer writer(sources);
  return writer.finish(writer.read_node(relation), columns);
}

Schema schema_of(const Graph& graph, const Columns& columns) {
  Schema schema;
  for (const ColumnId id : columns) {
    Column& column = schema.emplace_back(graph.column(id));
    if (column.name.empty()) column.name = formatted("_c{}", schema.size() - 1);
  }
  return schema;
}

}  // namespace rowpipe::binder
