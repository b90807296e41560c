#include <algorithm>
#include <set>

#include "base/strings.hpp"
#include "cluster/cluster.hpp"
#include "cluster/cutter.hpp"

namespace rowpipe::cluster {
namespace {

/// Notes each stage that the job would have if all of its inputs were large.
class Explainer final : public StageRunner {
public:
  explicit Explainer(const plan::Job& job) : nodes_(plan::nodes_in_order(job)) {}

  std::size_t tasks_for(std::uint64_t /*bytes*/) override { return several; }
  Shares share_out(const plan::Node& /*scan*/) override { return {.by_task = std::vector<Share>(several)}; }

  Outcome run(Segment segment, Sink sink) override {
    std::set<std::ptrdiff_t> numbers;
    for (const plan::Node* node : segment.originals)
      numbers.insert(std::ranges::find(nodes_, node) - nodes_.begin() + 1);
    std::vector<std::string> labels;
    labels.reserve(numbers.size() + 1);
    for (const std::ptrdiff_t number : numbers) labels.push_back(formatted("#{}", number));
    if (std::holds_alternative<Write>(sink)) labels.emplace_back("the output");
    if (!labels.empty() && !std::holds_alternative<Recut>(sink)) {
      text += formatted("     {}: {}\n", segment.tasks == 1 ? "in one task" : "in many tasks", join(labels, ", "));
    }
    Outcome outcome{.reports = std::vector<Report>(segment.tasks)};
    outcome.reports[0].samples = {{.group = "low", .weight = 1}, {.group = "much higher", .weight = 1}};
    return outcome;
  }

  std::string text = "on the cluster, if the input is large\n";

private:
  static constexpr std::size_t several = 2;
  std::vector<const plan::Node*> nodes_;
};

}  // namespace

std::string explain_tasks(const plan::Job& job) {
  if (job.options.master.empty()) return "";
  if (!runs_on_cluster(job)) return "on this machine, with no need of the cluster\n";
  Explainer explainer(job);
  Cutter cutter(job, explainer);
  for (const plan::Output& output : job.outputs) {
    const bool by_tasks = std::holds_alternative<plan::WriteFolder>(output.target);
    for (const Segment& segment :
         cutter.flow(*output.node, {.columns = all_columns(output.node->schema.size())}).segments) {
      explainer.run(segment, by_tasks ? Sink(Write{}) : Sink(Collect{}));
    }
    if (!by_tasks) explainer.text += "     on this machine: the output\n";
  }
  return explainer.text;
}

}  // namespace rowpipe::cluster
