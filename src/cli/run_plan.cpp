#include "cli/run_plan.hpp"

#include <algorithm>
#include <ranges>

#include "base/compression.hpp"
#include "base/error.hpp"
#include "cli/run_columns.hpp"
#include "cli/run_input.hpp"
#include "cli/run_steps.hpp"
#include "cli/shipped_files.hpp"
#include "stream/stream.hpp"

namespace rowpipe {
namespace {

using Step = decltype(plan::Node::step);
using Keys = std::vector<plan::SortKey>;

plan::Shuffle plan_shuffle(const RunStep& step, RunColumns& columns) {
  plan::Shuffle shuffle;
  if (step.distribute_by) shuffle.distribute = columns.keys("--distribute-by", *step.distribute_by);
  if (step.sort_by) shuffle.sort = columns.keys("--sort-by", *step.sort_by);
  if (!step.distribute_by && !step.sort_by) {
    shuffle.distribute = shuffle.sort = columns.keys("--cluster-by", step.cluster_by.value_or("1"));
  }
  if (step.per_key) {
    if (shuffle.distribute.empty()) shuffle.distribute = shuffle.sort;
    // The rows of a key must lie together, so its columns lead the order, in the direction that was asked for.
    Keys leading = shuffle.distribute;
    for (plan::SortKey& key : leading) {
      const auto sorted = std::ranges::find(shuffle.sort, key.column, &plan::SortKey::column);
      if (sorted == shuffle.sort.end() || (key.numeric_text && !sorted->numeric_text)) continue;
      key = *sorted;
      shuffle.sort.erase(sorted);
    }
    shuffle.sort.insert_range(shuffle.sort.begin(), leading);
    shuffle.distribute = leading;
  } else if (shuffle.distribute.empty() && step.reduce) {
    // Nothing says which rows belong together, so one reducer sees them all.
    shuffle.parts = 1;
  }
  return shuffle;
}

auto keys_of(plan::Shuffle& shuffle) {
  return std::array{std::span(shuffle.distribute), std::span(shuffle.sort)} | std::views::join;
}

/// Builds the chain of nodes. A scan or a script waits to be added until it is known which of its columns are used.
class Planner {
public:
  Planner(const RunArguments& arguments, const RunInput& input)
      : format_(input.scan.format),
        columns_{
            .names = input.names, .count = input.names.size(), .empty_input = arguments.header && input.names.empty()},
        waiting_(input.scan),
        check_{.fields = input.names.size(), .drop_empty = input.names.size() > 1, .suspects = input.suspects},
        always_check_(arguments.csv),
        columnar_(input.columnar),
        escaped_(arguments.csv || arguments.escape_input),
        header_(arguments.header ? input.names : std::vector<std::string>{}) {
    if (arguments.columns) picks_ = columns_.list("--columns", *arguments.columns);
  }

  void add(const RunStep& step) {
    if (step.map) {
      settle();
      start_script(script(*step.map, false), step.names);
      return;
    }
    const std::size_t shown = picks_.size();
    RunColumns columns = key_columns();
    plan::Shuffle shuffle = plan_shuffle(step, columns);
    columns_.names_used = columns.names_used;
    std::size_t needed = 0;
    for (plan::SortKey& key : keys_of(shuffle)) {
      if (shown > 0 && key.column >= shown) {
        const std::size_t hidden = key.column - shown;
        if (!std::ranges::contains(picks_, hidden)) picks_.push_back(hidden);
        key.column = static_cast<std::size_t>(std::ranges::find(picks_, hidden) - picks_.begin());
      }
      needed = std::max(needed, key.column + 1);
    }
    if (step.combine && picks_.size() > shown) {
      throw Error("--combine must see and print the key, which --columns leaves out\n  hint: add it to --columns");
    }
    settle(needed);
    if (step.combine) add_combiner(*step.combine, shuffle);
    append(shuffle, node_->schema);
    plan::Script reducer = script(step.reduce.value_or(""), true);
    if (step.per_key) {
      reducer.per_key = {
          .keys = shuffle.distribute, .shown = shown > 0 ? shown : node_->schema.size(), .print_key = !step.no_key};
    } else if (shown > 0) {
      pick(all_columns(shown));
    }
    if (shown > 0) keep_names(all_columns(shown));
    if (step.reduce) start_script(reducer, step.names);
  }

  plan::NodePtr finish() {
    settle();
    return node_;
  }

  /// The names of the last node's columns, if they are known for certain.
  const std::vector<std::string>& header() const { return header_; }

private:
  plan::Script script(const std::string& command, bool reducer) const {
    return {.command = command,
            .syntax = plan::Script::Syntax::shell,
            .input_format = format_,
            .output_format = format_,
            .reducer = reducer,
            .marked_nulls = columnar_,
            .escaped = escaped_};
  }

  void append(Step step, Schema schema) {
    plan::Node next{.schema = std::move(schema), .step = std::move(step)};
    if (node_) next.inputs.push_back(node_);
    node_ = std::make_shared<const plan::Node>(std::move(next));
  }

  /// Keys count the columns that --columns chose, and may name the others.
  RunColumns key_columns() const {
    RunColumns columns = columns_;
    if (picks_.empty()) return columns;
    columns.count = picks_.size();
    if (columns.names.empty()) return columns;
    columns.names.insert_range(columns.names.begin(), names_of(picks_));
    return columns;
  }

  std::vector<std::string> names_of(std::span<const std::size_t> columns) const {
    std::vector<std::string> names;
    for (const std::size_t column : columns) names.push_back(columns_.names[column]);
    return names;
  }

  void keep_names(std::span<const std::size_t> columns) {
    if (columns_.names.empty()) return;
    columns_.names = names_of(columns);
    if (!header_.empty()) header_ = columns_.names;
  }

  void pick(const std::vector<std::size_t>& columns) {
    Schema schema;
    for (const std::size_t column : columns) schema.push_back(node_->schema[column]);
    append(plan::Pick{columns}, std::move(schema));
  }

  /// Adds the step that waits, and then any choice of columns. Keys use the first `needed` columns of the result.
  void settle(std::size_t needed = 0) {
    if (!waiting_) return;
    if (columnar_ && !node_) {
      // Its reader makes regular lines, of just the columns that the scan names.
      if (!picks_.empty()) keep_names(std::exchange(picks_, {}));
      Schema schema;
      for (const std::string& name : columns_.names) schema.push_back({.name = name});
      append(*std::exchange(waiting_, {}), schema);
      return;
    }
    if (!picks_.empty()) needed = std::ranges::max(picks_) + 1;
    if (check_.assumed && !columns_.names_used) check_.fields = 0;
    // Without names, there is a column for each field that is used, and one for the rest of the line.
    Schema schema(check_.fields > 0 ? check_.fields : needed + 1);
    for (std::size_t column = 0; column < schema.size(); ++column) {
      schema[column].name = check_.fields > 0 ? columns_.names[column] : std::to_string(column + 1);
    }
    if (check_.fields > 0 && needed > check_.fields) {
      throw Error("a key is column {}, and the others are named as if there were only {}", needed, check_.fields);
    }
    append(*std::exchange(waiting_, {}), schema);
    check_.needed = needed;
    if (needed == 0 && !always_check_) check_.suspects.clear();
    if (check_.fields > 0 || needed > 1 || check_.drop_empty || !check_.suspects.empty()) append(check_, schema);
    if (picks_.empty()) return;
    pick(picks_);
    keep_names(std::exchange(picks_, {}));
  }

  void add_combiner(const std::string& command, const plan::Shuffle& shuffle) {
    const Schema schema = node_->schema;
    append(plan::Shuffle{.sort = shuffle.sort.empty() ? shuffle.distribute : shuffle.sort, .local = true}, schema);
    append(script(command, true), schema);
  }

  /// Without --as, the script is taken to print the columns that it was given, which is checked if a key names one.
  void start_script(const plan::Script& script, const std::optional<std::string>& names) {
    waiting_ = script;
    header_.clear();
    if (names) {
      for (const std::string_view name : split(*names, ',')) header_.emplace_back(trim(name));
      columns_ = {.names = header_, .count = header_.size()};
    } else {
      columns_ = {.names = columns_.names, .empty_input = columns_.empty_input};
    }
    check_ = {.fields = columns_.names.size(),
              .printed = true,
              .assumed = !names,
              .suspects = format_.field_separator == '\t' ? "" : "\t"};
    always_check_ = false;
  }

  TextFormat format_;
  plan::NodePtr node_;
  RunColumns columns_;
  std::optional<Step> waiting_;
  plan::CheckLines check_;  ///< For the rows of the step that waits.
  bool always_check_;
  bool columnar_;
  bool escaped_;
  std::vector<std::size_t> picks_;
  std::vector<std::string> header_;
};

plan::Output plan_output(const RunArguments& arguments, Planner& planner, const TextFormat& format) {
  const std::string& path = arguments.output;
  if (path.empty()) throw Error("-o needs a path");
  if (path.ends_with(".parquet") || path.ends_with(".orc")) {
    throw Error(
        "-o {}: rowpipe run writes only text\n  hint: HiveQL writes ORC and Parquet, with INSERT OVERWRITE DIRECTORY "
        "'out' STORED AS PARQUET SELECT ...",
        printable(path));
  }
  plan::Output output{.node = planner.finish(), .format = format};
  if (arguments.csv && !arguments.tsv_output) output.storage = csv_storage(arguments);
  if (!planner.header().empty()) output.header = join(planner.header(), {&format.field_separator, 1}) + '\n';
  if (path.ends_with('/')) {
    output.target = plan::WriteFolder{.path = path, .naming = plan::WriteFolder::Naming::hadoop};
  } else if (path != "-") {
    output.target = plan::WriteFile{.path = path};
    output.compression = compression_of_path(path);
  } else {
    output.target = plan::Print{.header = output.header};
  }
  return output;
}

std::vector<plan::Resource> plan_resources(const RunArguments& arguments) {
  using Kind = plan::Resource::Kind;
  std::vector<plan::Resource> resources;
  for (const std::string& file : arguments.files) resources.push_back(shipped_resource(Kind::file, file));
  for (const std::string& archive : arguments.archives) resources.push_back(shipped_resource(Kind::archive, archive));
  return resources;
}

plan::JobOptions plan_options(const RunArguments& arguments) {
  plan::JobOptions options = arguments.options;
  for (const std::string& variable : arguments.variables) {
    const std::size_t equals = variable.find('=');
    if (equals == 0 || equals == std::string::npos) throw Error("--env takes NAME=VALUE, not {}", printable(variable));
    options.environment[variable.substr(0, equals)] = variable.substr(equals + 1);
  }
  return options;
}

}  // namespace

plan::Job plan_run(const RunArguments& arguments) {
  if (arguments.tsv_output && !arguments.csv) throw Error("--tsv-output needs --csv");
  const std::vector<RunStep> steps = arrange_steps(arguments.steps);
  plan::Job job{.resources = plan_resources(arguments), .options = plan_options(arguments)};
  for (const RunStep& step : steps) {
    for (const auto& command : {step.map, step.combine, step.reduce}) link_named_files(command.value_or(""), job);
  }
  const RunInput input = plan_input(arguments);
  Planner planner(arguments, input);
  for (const RunStep& step : steps) planner.add(step);
  job.outputs.push_back(plan_output(arguments, planner, input.scan.format));
  return job;
}

}  // namespace rowpipe
