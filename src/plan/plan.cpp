#include "plan/plan.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "base/strings.hpp"

namespace rowpipe::plan {
namespace {

void visit(const Node& node, std::set<const Node*>& seen, std::vector<const Node*>& order) {
  if (!seen.insert(&node).second) return;
  for (const NodePtr& input : node.inputs) visit(*input, seen, order);
  order.push_back(&node);
}

std::string describe(const std::vector<SortKey>& keys, const Node& node, bool with_order) {
  std::vector<std::string> texts;
  for (const SortKey& key : keys) {
    std::string text = node.schema[key.column].name + (key.numeric_text ? " as a number" : "");
    if (with_order && key.descending) text += " DESC";
    if (with_order && key.nulls_first == key.descending) text += key.nulls_first ? " NULLS FIRST" : " NULLS LAST";
    texts.push_back(text);
  }
  return join(texts, ", ");
}

struct Describer {
  const Node& node;
  std::size_t& scripts;
  const std::map<const Node*, std::string>& labels;

  std::string operator()(const Scan& scan) const {
    static constexpr std::array signs{"=", "<", "<=", ">", ">="};
    std::string text = "scan " + (scan.paths.empty() ? "no files" : printable(join(scan.paths, ", "), 400));
    if (!scan.partition_values.empty()) text += formatted(" ({})", counted(scan.paths.size(), "partition"));
    if (scan.storage.kind != Storage::Kind::orc && scan.storage.kind != Storage::Kind::parquet) return text;
    for (const auto& [column, test, value] : scan.bounds) {
      text += formatted("\n     skipping by: {} {} {}", node.schema[column].name, signs[std::to_underlying(test)],
                        printable(value));
    }
    return text;
  }
  std::string operator()(const Pick& /*pick*/) const { return "pick columns"; }
  std::string operator()(const CheckLines& /*check*/) const { return "check the fields"; }
  std::string operator()(const Script& script) const {
    return formatted("script `{}` (stage {})", printable(script.command, 400), ++scripts);
  }
  std::string operator()(const Shuffle& shuffle) const {
    std::string text = shuffle.local ? "shuffle within each part" : shuffle.aligned ? "shuffle by hash" : "shuffle";
    if (!shuffle.distribute.empty()) text += ", distribute by " + describe(shuffle.distribute, node, false);
    if (!shuffle.sort.empty()) text += ", sort by " + describe(shuffle.sort, node, true);
    return shuffle.parts ? formatted("{}, into {}", text, counted(*shuffle.parts, "part")) : text;
  }
  std::string operator()(const Limit& limit) const {
    return formatted("limit {}{}", limit.count, limit.offset > 0 ? formatted(" after {}", limit.offset) : "");
  }
  std::string operator()(const Concatenate& /*step*/) const { return "union all"; }
  std::string operator()(const Respell& /*step*/) const { return "cut keys from values"; }
  std::string operator()(const AggregatePairs& /*step*/) const { return "aggregate the values of each key"; }
  std::string operator()(const Fragment& fragment) const {
    std::string text = formatted("relational{}: {}", fragment.by_part ? ", part by part" : "", fragment.summary);
    for (const std::size_t input : fragment.whole_inputs) {
      text += formatted("\n     each part reads all of: {}", labels.at(node.inputs[input].get()));
    }
    return text;
  }
  std::string operator()(const TableFunction& step) const { return "table function " + step.call.function.name; }
};

std::string describe(const Output& output) {
  if (const auto* file = std::get_if<WriteFile>(&output.target)) return "write the file " + file->path;
  const auto* folder = std::get_if<WriteFolder>(&output.target);
  if (folder == nullptr) return "print";
  return (folder->mode == WriteFolder::Mode::table_append ? "append to " : "overwrite ") + folder->path;
}

}  // namespace

std::vector<const Node*> nodes_in_order(const Job& job) {
  std::set<const Node*> seen;
  std::vector<const Node*> order;
  for (const Output& output : job.outputs) visit(*output.node, seen, order);
  return order;
}

std::string explain(const Job& job) {
  std::map<const Node*, std::string> labels;
  std::size_t scripts = 0;
  std::string text;
  for (const Node* node : nodes_in_order(job)) {
    const std::string label = formatted("#{}", labels.size() + 1);
    labels[node] = label;
    std::vector<std::string> inputs;
    for (const NodePtr& input : node->inputs) inputs.push_back(labels[input.get()]);
    std::vector<std::string> columns;
    for (const Column& column : node->schema) columns.push_back(column.name + " " + to_string(column.type));
    text += formatted("{} {}\n", label,
                      std::visit(Describer{.node = *node, .scripts = scripts, .labels = labels}, node->step));
    if (!inputs.empty()) text += formatted("     from: {}\n", join(inputs, ", "));
    text += formatted("     columns: {}\n", join(columns, ", "));
  }
  for (const Output& output : job.outputs) {
    text += formatted("{}\n     from: {}\n", describe(output), labels[output.node.get()]);
  }
  return text;
}

}  // namespace rowpipe::plan
