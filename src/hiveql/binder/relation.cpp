#include "hiveql/binder/relation.hpp"

#include <algorithm>
#include <ranges>

#include "base/strings.hpp"
#include "functions/may_fail.hpp"

namespace rowpipe::binder {
namespace {

template <class... Cases>
struct Overloaded : Cases... {  // NOLINT(misc-multiple-inheritance)
  using Cases::operator()...;
};

bool is_union(const Relation& relation) {
  const auto* combine = relation.as<step::Combine>();
  return combine != nullptr && combine->kind == step::Combine::Kind::union_all;
}

auto ids_of(const std::vector<Computed>& computed) { return computed | std::views::transform(&Computed::column); }
auto ids_of(const std::vector<OrderKey>& keys) { return keys | std::views::transform(&OrderKey::column); }

ColumnSet columns_of(const Relation& relation) {
  const auto passed_and = [&](const auto& added) {
    ColumnSet columns = relation.inputs[0]->columns;
    columns.insert_range(added);
    return columns;
  };
  const auto only = [](const Columns& columns) { return ColumnSet(columns); };
  return std::visit(Overloaded{
                        [&](const step::Scan& scan) { return only(scan.columns); },
                        [&](const step::Values& values) { return only(values.columns); },
                        [&](const step::Script& script) { return only(script.columns); },
                        [&](const step::Rename& rename) { return only(rename.to); },
                        [&](const step::Combine& combine) { return only(combine.columns); },
                        [&](const step::Compute& compute) { return passed_and(ids_of(compute.columns)); },
                        [&](const step::Explode& explode) { return passed_and(ids_of(explode.columns)); },
                        [&](const step::Generate& generate) { return passed_and(generate.columns); },
                        [&](const step::Subquery& subquery) { return passed_and(Columns{subquery.column}); },
                        [&](const step::Join& join) {
                          return join.only_tests() ? relation.inputs[0]->columns
                                                   : passed_and(relation.inputs[1]->columns);
                        },
                        [&](const step::Aggregate& aggregate) {
                          ColumnSet columns(aggregate.keys);
                          columns.insert_range(ids_of(aggregate.measures));
                          return columns;
                        },
                        [&](const auto&) { return relation.inputs[0]->columns; },
                    },
                    relation.step);
}

/// The order that a relation has from its inputs.
std::optional<RowOrder> inherited_order(const Relation& relation) {
  if (relation.inputs.empty()) return std::nullopt;
  std::optional<RowOrder> order = relation.inputs[0]->order;
  if (relation.as<step::Join>() != nullptr) {
    const std::optional<RowOrder>& right = relation.inputs[1]->order;
    if (right && right->sorted && !(order && order->sorted) && relation.columns.contains(right->column)) order = right;
  }
  return order;
}

std::optional<Arrangement> arrangement_of(const Relation& relation) {
  if (const auto* sort = relation.as<step::Sort>(); sort != nullptr && relation.ordinal) {
    return Arrangement{.sort = {sort->distribute, {{.column = *relation.ordinal}}, sort->parts}, .written = true};
  }
  if (const auto* aggregate = relation.as<step::Aggregate>(); aggregate != nullptr && !aggregate->keys.empty()) {
    Arrangement by_keys{.sort = {.distribute = aggregate->keys}};
    for (const ColumnId key : aggregate->keys) by_keys.sort.keys.push_back({.column = key});
    return by_keys;
  }
  if (relation.as<step::Join>() != nullptr) {
    for (const Relation* input : relation.inputs) {
      const std::optional<Arrangement>& side = input->arrangement;
      if (side && side->written && relation.columns.contains(side->sort.keys[0].column)) return side;
    }
  }
  const bool passes = relation.is_row_wise() || relation.as<step::Subquery>() != nullptr;
  return passes ? relation.inputs[0]->arrangement : std::nullopt;
}

}  // namespace

std::string sql_name(ColumnId column) { return formatted("v{}_", column); }

std::string sql_names(const Columns& columns) {
  return join(columns | std::views::transform(sql_name) | std::ranges::to<std::vector>(), ", ");
}

Columns without_repeats(Columns columns) {
  ColumnSet seen;
  std::erase_if(columns, [&](ColumnId column) { return !seen.insert(column).second; });
  return columns;
}

bool groups_exactly(const Type& type) { return !type.is_floating() && !type.is_nested(); }

std::string key_sql(const functions::Expression& value) {
  return groups_exactly(value.type) ? value.sql : formatted("[{}][1]", value.sql);
}

std::string order_sql(const functions::Expression& value, bool descending, bool nulls_first) {
  return formatted("{} {} NULLS {}", key_sql(value), descending ? "DESC" : "ASC", nulls_first ? "FIRST" : "LAST");
}

std::optional<ColumnId> Term::bare_column() const {
  if (uses.size() == 1 && value.sql == sql_name(*uses.begin())) return *uses.begin();
  return std::nullopt;
}

bool Relation::is_engine_step() const {
  return as<step::Scan>() != nullptr || as<step::Script>() != nullptr || as<step::Sort>() != nullptr ||
         as<step::Limit>() != nullptr || as<step::Exchange>() != nullptr || as<step::Generate>() != nullptr ||
         is_union(*this);
}

bool Relation::is_row_wise() const {
  const auto* compute = as<step::Compute>();
  return (compute != nullptr && !compute->windows) || as<step::Rename>() != nullptr || as<step::Filter>() != nullptr ||
         as<step::Explode>() != nullptr;
}

std::optional<step::Sort> Relation::pending_sort() const {
  if (!arrangement || streams) return std::nullopt;
  return arrangement->sort;
}

ColumnSet Relation::reads(const ColumnSet& wanted) const {
  Columns read;
  const auto read_for = [&](const std::vector<Computed>& computed) {
    for (const auto& [column, term] : computed) {
      if (wanted.contains(column)) read.append_range(term.uses);
    }
  };
  std::visit(Overloaded{
                 [&](const step::Script& script) { read = script.arguments; },
                 [&](const step::Generate& generate) { read = generate.arguments; },
                 [&](const step::Sort& sort) {
                   read = sort.distribute;
                   read.append_range(ids_of(sort.keys));
                 },
                 [&](const step::Exchange& exchange) { read = exchange.keys; },
                 [&](const step::Top& top) { read.append_range(ids_of(top.keys)); },
                 [&](const step::Rename& rename) {
                   for (const auto [from, to] : std::views::zip(rename.from, rename.to)) {
                     if (wanted.contains(to)) read.push_back(from);
                   }
                 },
                 [&](const step::Combine& combine) {
                   for (const Columns& operand : combine.operands) {
                     for (const auto [from, to] : std::views::zip(operand, combine.columns)) {
                       if (wanted.contains(to)) read.push_back(from);
                     }
                   }
                 },
                 [&](const step::Compute& compute) { read_for(compute.columns); },
                 [&](const step::Explode& explode) { read.append_range(explode.unnest.term.uses); },
                 [&](const step::Filter& filter) { read.append_range(filter.condition.uses); },
                 [&](const step::Subquery& subquery) {
                   if (!wanted.contains(subquery.column)) return;
                   read.append_range(subquery.test.uses);
                   read.append_range(subquery.result.uses);
                   read.append_range(inputs[1]->outer_columns);
                 },
                 [&](const step::Join& join) {
                   if (join.condition) read.append_range(join.condition->uses);
                 },
                 [&](const step::Aggregate& aggregate) {
                   read = aggregate.keys;
                   read_for(aggregate.measures);
                 },
                 [](const auto&) {},
             },
             step);
  for (const ColumnId column : wanted) {
    if (std::ranges::any_of(inputs, [&](const Relation* input) { return input->columns.contains(column); })) {
      read.push_back(column);
    }
  }
  return ColumnSet(std::move(read));
}

ColumnId Graph::add_column(Column column) {
  columns_.push_back(std::move(column));
  inlined_bytes_.push_back(0);
  return columns_.size() - 1;
}

void Graph::suggest_name(ColumnId id, const std::string& name) {
  if (columns_[id].name.empty()) columns_[id].name = name;
}

Term Graph::term(ColumnId id) const { return {.value = {.sql = sql_name(id), .type = column(id).type}, .uses = {id}}; }

Relation* Graph::add(Step step, std::vector<const Relation*> inputs) {
  note_inlined_sizes(step);
  Relation& relation =
      relations_.emplace_back(Relation{.number = relations_.size(), .step = std::move(step), .inputs = inputs});
  relation.columns = columns_of(relation);

  ColumnSet supplied;
  for (const Relation* input : inputs) {
    supplied.insert_range(input->columns);
    relation.outer_columns.insert_range(input->outer_columns);
    relation.depth = std::max(relation.depth, input->depth + 1);
  }
  relation.outer_columns.insert_range(relation.reads(relation.columns));
  erase_if(relation.outer_columns, [&](ColumnId column) { return supplied.contains(column); });

  relation.streams = relation.is_engine_step() || (relation.is_row_wise() && inputs[0]->streams);
  relation.order = inherited_order(relation);
  const bool numbers_rows =
      relation.is_engine_step() || relation.as<step::Values>() != nullptr || relation.as<step::Explode>() != nullptr;
  if (numbers_rows && relation.outer_columns.empty()) {
    relation.ordinal = add_column({"ordinal", {.kind = Kind::bigint}});
    relation.columns.insert(*relation.ordinal);
    const bool sorted = relation.as<step::Sort>() != nullptr || (relation.order && relation.order->sorted);
    relation.order = RowOrder{.column = *relation.ordinal, .sorted = sorted};
  }
  if (relation.order && !relation.columns.contains(relation.order->column)) relation.order.reset();
  relation.arrangement = arrangement_of(relation);
  return &relation;
}

const Relation* Graph::copy(const Relation& original, std::vector<const Relation*> inputs) {
  Relation& relation = relations_.emplace_back(original);
  relation.number = relations_.size() - 1;
  relation.inputs = std::move(inputs);
  relation.columns = columns_of(relation);
  if (relation.ordinal) relation.columns.insert(*relation.ordinal);
  return &relation;
}

void Graph::limit_inlining(Computed& computed) {
  constexpr std::size_t max_inlined_bytes = 2000;
  std::string& sql = computed.term.value.sql;
  std::size_t brought_in = 0;
  for (const ColumnId used : computed.term.uses) {
    if (inlined_bytes_[used] == 0) continue;
    const std::string name = sql_name(used);
    for (std::size_t at = sql.find(name); at != std::string::npos; at = sql.find(name, at + 1)) {
      brought_in += inlined_bytes_[used];
    }
  }
  if (brought_in > max_inlined_bytes || functions::may_fail(computed.term.value)) {
    sql = formatted("(CASE WHEN random() >= 0 THEN {} END)", sql);  // No filter moves past a volatile column.
  } else {
    inlined_bytes_[computed.column] = brought_in + sql.size();
  }
}

void Graph::note_inlined_sizes(Step& step) {
  const auto carry = [&](const Columns& from, const Columns& to) {
    for (const auto [old_id, new_id] : std::views::zip(from, to)) {
      inlined_bytes_[new_id] = std::max(inlined_bytes_[new_id], inlined_bytes_[old_id]);
    }
  };
  if (const auto* rename = std::get_if<step::Rename>(&step)) {
    carry(rename->from, rename->to);
  } else if (const auto* combine = std::get_if<step::Combine>(&step)) {
    for (const Columns& operand : combine->operands) carry(operand, combine->columns);
  } else if (auto* compute = std::get_if<step::Compute>(&step); compute != nullptr && !compute->windows) {
    for (Computed& computed : compute->columns) limit_inlining(computed);
  }
}

Columns Graph::compute(const Relation*& rows, Terms terms) {
  Columns columns;
  step::Compute compute;
  for (Term& term : terms) {
    const std::optional<ColumnId> bare = term.bare_column();
    if (bare && rows->columns.contains(*bare) && column(*bare).type == term.value.type) {
      columns.push_back(*bare);
    } else {
      columns.push_back(add_column({"", term.value.type}));
      compute.columns.push_back({columns.back(), std::move(term)});
    }
  }
  if (!compute.columns.empty()) rows = add(std::move(compute), {rows});
  return columns;
}

}  // namespace rowpipe::binder
