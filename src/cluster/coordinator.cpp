#include <algorithm>
#include <ranges>
#include <set>

#include "base/error.hpp"
#include "cluster/bulletin.hpp"
#include "cluster/cluster.hpp"
#include "cluster/collected.hpp"
#include "cluster/cutter.hpp"
#include "cluster/driver.hpp"
#include "cluster/setting.hpp"
#include "cluster/shared_files.hpp"
#include "cluster/shipping.hpp"
#include "cluster/wire.hpp"
#include "exec/engine.hpp"
#include "formats/scan.hpp"
#include "formats/splits.hpp"
#include "places/path.hpp"
#include "shuffle/halves.hpp"
#include "writes/partition_writer.hpp"

namespace rowpipe::cluster {
namespace {

constexpr std::uint64_t least_task_bytes = small_input_bytes / 2;
constexpr std::uint64_t most_task_bytes = std::uint64_t{256} << 20;

std::uint64_t divide_up(std::uint64_t total, std::uint64_t each) { return (total + each - 1) / each; }

std::size_t partitions_of(const Stage& stage) {
  if (std::holds_alternative<Write>(stage.sink)) return 0;
  if (const auto* collect = std::get_if<Collect>(&stage.sink)) return stage.tasks * collect->slots;
  if (const auto* recut = std::get_if<Recut>(&stage.sink)) return recut->bounds.size() + 1;
  const auto* sort = std::get_if<Sort>(&stage.sink);
  return sort != nullptr ? sort->hashed_parts.value_or(stage.tasks) : stage.tasks;
}

Driver::Words run_request(std::size_t number, const Stage& stage, std::vector<std::vector<Share>> shares) {
  std::vector<std::string> inlets;
  for (const Source& source : stage.sources) {
    for (const Inlet& inlet : source.inlets) {
      inlets.push_back(formatted("{}{}", inlet.reading == Inlet::Reading::all ? "*" : "", inlet.stage));
    }
  }
  Driver::Words request{"run", std::to_string(number), std::to_string(partitions_of(stage)), join(inlets, " "),
                        encode(stage)};
  for (Assignment assignment; assignment.task < stage.tasks; ++assignment.task) {
    assignment.shares.clear();
    for (std::vector<Share>& by_task : shares) {
      assignment.shares.push_back(by_task.empty() ? Share{} : std::move(by_task[assignment.task]));
    }
    request.push_back(encode(assignment));
  }
  return request;
}

class Coordinator final : public Engine, public StageRunner {
public:
  explicit Coordinator(const EngineParts& parts)
      : parts_(parts),
        context_(parts.context),
        setting_(setting_of(parts.job, parts.inputs)),
        cutter_(parts.job, *this),
        bulletin_(parts.monitor.progress()),
        rejects_(context_.temp_dir) {}

  ~Coordinator() override { Driver::end_job(); }

  Stream joined_lines(const plan::Node& node, const TextFormat& format) override {
    const Request request{.columns = all_columns(node.schema.size()), .format = format};
    std::vector<Collected> stages;
    for (Segment& segment : cutter_.flow(node, request).segments) {
      const std::size_t slots = slots_for(segment.tasks);
      stages.push_back(
          {.outcome = run(std::move(segment), Collect{.request = request, .slots = slots}), .slots = slots});
    }
    check_verdicts();
    Stream stream = fetch_lines(std::move(stages), driver(), context_.cancellation, listener_);
    stream.layout = {.schema = node.schema, .format = format, .clean = true};
    stream.columns = request.columns;
    return parts_.monitor.output(std::move(stream));
  }

  void write_folder(const plan::Output& output, OutputWriter& writer) override {
    target_ = &std::get<plan::WriteFolder>(output.target);
    writer_ = &writer;
    partitions_.clear();
    work_folder_ = work_folders().at(target_);
    Write sink{.output = output,
               .request = {.columns = all_columns(output.node->schema.size()), .format = writer.lines()}};
    for (Segment& segment : cutter_.flow(*output.node, sink.request).segments) {
      sink.output.node = segment.last;
      sink.first_part += run(std::move(segment), sink).reports.size();
    }
    check_verdicts();
  }

  Summary summary() const override {
    Summary summary = parts_.monitor.summary(nullptr);
    summary.add(totals_);
    return summary;
  }

  const RowStore* rejects() const override { return totals_.stages.empty() ? nullptr : &rejects_; }

  /// A whole number of waves over the cluster's cores.
  std::size_t tasks_for(std::uint64_t bytes) override {
    if (context_.options.jobs) return *context_.options.jobs;
    if (bytes < small_input_bytes) return 1;
    if (!cores_) cores_ = std::stoull(driver().ask({"cores"}, context_.cancellation).at(0));
    return std::min(
        {divide_up(bytes, most_task_bytes * *cores_) * *cores_, bytes / least_task_bytes, most_shuffle_parts});
  }

  Shares share_out(const plan::Node& node) override {
    const auto& scan = std::get<plan::Scan>(node.step);
    const auto [shares, bytes] = share_scan(scan, parts_.inputs.files(scan), node.schema,
                                            std::bind_front(&Coordinator::tasks_for, this), context_);
    const std::vector<FileRange> ranges(std::from_range, std::views::join(shares));
    const bool told = scan.splits && !scan.splits->combined && !ranges.empty();
    Shares result{.bytes = bytes};
    for (const std::vector<FileRange>& share : shares) {
      result.by_task.push_back({.pieces = {std::from_range, std::views::transform(share, piece_of)},
                                .variables = told ? split_variables(ranges, result.by_task.size()) : Environment{}});
    }
    return result;
  }

  Outcome run(Segment segment, Sink sink) override {
    const bool writes = std::holds_alternative<Write>(sink) || context_.options.hadoop_job;
    Outcome outcome{.stage = driver().new_stage(), .reports = std::vector<Report>(segment.tasks)};
    const Stage stage{.last = segment.last,
                      .sources = std::move(segment.sources),
                      .marks = std::move(segment.marks),
                      .sink = std::move(sink),
                      .tasks = segment.tasks,
                      .work_folder = writes ? work_folder_ : "",
                      .setting = setting_};
    if (const auto* sort = std::get_if<Sort>(&stage.sink)) check_reducer_count(sort->hashed_parts.value_or(1));
    bulletin_.begin_stage(outcome.stage, stage.tasks);
    const Driver::Words request = run_request(outcome.stage, stage, std::move(segment.shares));
    for (const std::string& bytes : driver().ask(request, context_.cancellation, listener_)) {
      auto report = decode<Report>(bytes);
      outcome.reports.at(report.news.task) = std::move(report);
    }
    for (const Report& report : outcome.reports) bulletin_.post(outcome.stage, report.news);
    account(outcome.reports);
    return outcome;
  }

private:
  Driver& driver() {
    if (driver_ == nullptr) {
      work_folders();
      Driver& started = Driver::for_job(context_);
      ship_files(parts_.job, setting_, started, context_);
      driver_ = &started;
    }
    return *driver_;
  }

  /// All are made before the first task runs, so that it can refuse one that it does not see.
  const std::map<const plan::WriteFolder*, std::string>& work_folders() {
    for (const plan::Output& output : parts_.job.outputs) {
      const auto* target = std::get_if<plan::WriteFolder>(&output.target);
      if (target == nullptr || work_folders_.contains(target)) continue;
      const std::string& folder = work_folders_[target] = parts_.transaction.work_folder(*target);
      if (!places::is_url(folder)) {
        setting_.witnesses.push_back(
            {.path = folder, .role = formatted("where the output {} is staged,", target->path)});
      }
    }
    return work_folders_;
  }

  void account(std::vector<Report>& reports) {
    Summary stage;
    for (Report& report : reports) {
      if (report.basis != reports[0].basis) refuse_mixed_versions();
      stage.add(report.summary);
      for (const auto& [check, fault] : report.verdicts) {
        if (fault.empty() || !verdicts_.contains(check)) verdicts_[check] = fault;
      }
      Buffer rejected;
      rejected.append(report.rejects);
      if (!rejected.empty()) rejects_.append(rejected.view());
      for (const WrittenFile& file : report.files) {
        partitions_.insert(file.partition);
        if (!file.partition.empty()) check_partition_count(*target_, partitions_.size(), file.partition);
        parts_.transaction.adopt(file.path, writer_->folder(file.partition), file.name);
      }
      report.news = {};
    }
    const std::size_t at_once = std::min(reports.size(), cores_.value_or(reports.size()));
    for (StageSummary& script : stage.stages) script.busy_seconds /= static_cast<double>(at_once);
    totals_.add(stage);
    if (totals_.rows_rejected > context_.options.max_bad_rows) {
      throw Error("the tasks set aside {} in all, and --max-bad-rows is {}", counted(totals_.rows_rejected, "row"),
                  context_.options.max_bad_rows);
    }
  }

  void check_verdicts() const {
    for (const std::string& fault : std::views::values(verdicts_)) {
      if (!fault.empty()) throw Error("{}", fault);
    }
  }

  EngineParts parts_;
  JobContext& context_;
  Setting setting_;
  Cutter cutter_;
  Bulletin bulletin_;
  Driver::Listener listener_ = [this](std::size_t stage, std::string_view news) {
    bulletin_.post(stage, decode<News>(news));
  };
  Driver* driver_ = nullptr;
  std::optional<std::size_t> cores_;
  std::map<const plan::WriteFolder*, std::string> work_folders_;

  Summary totals_;
  RowStore rejects_;
  std::map<std::size_t, std::string> verdicts_;

  // Of the folder that is being written.
  const plan::WriteFolder* target_ = nullptr;
  OutputWriter* writer_ = nullptr;
  std::string work_folder_;
  std::set<std::string> partitions_;
};

}  // namespace

std::unique_ptr<Engine> engine_for(const EngineParts& parts) {
  const plan::JobOptions& options = parts.job.options;
  if (options.master.empty() && !options.spark_settings.empty()) throw Error("--conf is for Spark, and needs --master");
  return runs_on_cluster(parts.job) ? std::make_unique<Coordinator>(parts) : local_engine(parts);
}

}  // namespace rowpipe::cluster
