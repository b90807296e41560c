#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <ranges>
#include <thread>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/secrets.hpp"
#include "cluster/attempt_folder.hpp"
#include "cluster/cluster.hpp"
#include "cluster/inbox.hpp"
#include "cluster/outbox.hpp"
#include "cluster/setting.hpp"
#include "cluster/shared_files.hpp"
#include "cluster/shipping.hpp"
#include "formats/scan.hpp"
#include "hosts/pool.hpp"
#include "shuffle/key_ranges.hpp"
#include "stream/recoder.hpp"
#include "writes/output_writer.hpp"

namespace rowpipe::cluster {
namespace {

constexpr std::chrono::milliseconds news_interval{500};
constexpr std::uint64_t most_log_bytes = std::uint64_t{16} << 20;
constexpr std::size_t most_samples = 512;

/// What NativeTask.java passes as arguments.
struct Executor {
  fs::path arrived;  ///< Holds the files that Spark has fetched.
  fs::path own;      ///< Is ours until the application ends.
  std::size_t attempt = 0;
  double cpus = 1;

  std::size_t tasks_at_once() const {
    return std::max(static_cast<std::size_t>(static_cast<double>(usable_cores()) / cpus), 1UZ);
  }
};

/// Fewer samples of the same weight.
std::vector<Run::Sample> thinned(std::vector<const Run::Sample*> samples) {
  std::ranges::sort(samples, {}, &Run::Sample::group);
  std::vector<Run::Sample> kept;
  for (const auto neighbours :
       std::views::chunk(samples, static_cast<std::ptrdiff_t>(samples.size() / most_samples) + 1)) {
    kept.push_back({.group = neighbours.back()->group});
    for (const Run::Sample* sample : neighbours) kept.back().weight += sample->weight;
  }
  return kept;
}

/// One attempt at one task.
class Task {
public:
  Task(Executor executor, Stage stage, Assignment assignment, File to_executor, const File& log)
      : executor_(std::move(executor)),
        stage_(std::move(stage)),
        assignment_(std::move(assignment)),
        options_(stage_.setting.options),
        context_{.options = options_,
                 .cancellation = cancellation_,
                 .jobs = 1,
                 .temp_dir = executor_.own,
                 .memory =
                     MemoryBudget(options_.memory_bytes.value_or(usable_memory() / 5 * 2 / executor_.tasks_at_once()))},
        log_(log),
        outbox_(std::move(to_executor), assignment_.task),
        monitor_(options_) {}

  /// A failure is reported as a result, since Spark would run a failed task again.
  void run(const File& from_executor) {
    std::jthread herald([this](const std::stop_token& stop) { keep_posting(stop); });
    try {
      work(from_executor);
      report_.news = news();
      for (Reading& reading : report_.news.readings) reading.fraction = 1;
      outbox_.seal(report_.basis);
    } catch (...) {
      cancellation_.fail(std::current_exception());
      report_ = {.news = news()};
      report_.news.failure = first_cause();
      report_.news.evidence = evidence_;
      for (Buffer rest(block_bytes); from_executor.read(rest.data(), block_bytes) > 0;) {
      }
    }
    herald = {};
    outbox_.send(report_.news);
    outbox_.send(report_);
  }

private:
  std::string first_cause() const try {
    cancellation_.check();
    return "";
  } catch (const std::bad_alloc&) {
    return "a task ran out of memory\n  hint: a lower --memory spills to disk sooner";
  } catch (const std::exception& cause) {
    return without_secrets(cause.what());
  }

  News news() {
    News news{.task = assignment_.task, .log = std::string(std::min(log_.size(), most_log_bytes), '\0')};
    log_.read_at(news.log.data(), news.log.size(), 0);
    for (const Meter* meter : monitor_.progress().meters()) {
      news.readings.emplace_back(meter->label(), meter->rows, meter->bytes, meter->fraction(), meter->notice());
    }
    return news;
  }

  /// It also notices that the executor has gone.
  void keep_posting(const std::stop_token& stop) try {
    std::mutex mutex;
    std::condition_variable_any never;
    std::unique_lock lock(mutex);
    while (!never.wait_for(lock, stop, news_interval, [&] { return stop.stop_requested(); })) outbox_.send(news());
  } catch (...) {
    cancellation_.fail(std::current_exception());
  }

  void work(const File& from_executor) {
    std::ranges::for_each(stage_.setting.witnesses, check_witness);
    report_.basis = inbox_.emplace(from_executor, stage_.sources, context_).basis();
    delivery_.emplace(stage_, executor_.arrived, executor_.own, cancellation_);
    take_on(stage_.setting);
    if (!stage_.work_folder.empty()) attempt_.emplace(stage_.work_folder, context_.temp_dir);
    if (options_.hadoop_job && attempt_) context_.side_output = attempt_->folder("");
    job_ = {.outputs = {{.node = stage_.last}}, .resources = stage_.setting.resources, .options = options_};
    evaluator_.emplace(job_, no_inputs_, context_, monitor_, &excerpt_);
    std::visit([this](const auto& sink) { this->run_to(sink); }, stage_.sink);
    cancellation_.check();
    if (attempt_) report_.files = attempt_->deliver(cancellation_);
    report_.summary = monitor_.summary(evaluator_->scripts());
    if (const ScriptCommons* scripts = evaluator_->scripts()) {
      const std::unique_ptr<RowSource> rejects = scripts->rejects.rows().open(scripts->rejects.rows().range());
      for (std::string_view block; !(block = rejects->next()).empty();) report_.rejects += block;
    }
  }

  std::optional<Stream> given(const plan::Node& node, const Request& request) {
    const auto source = std::ranges::find(stage_.sources, &node, [](const Source& each) { return each.node.get(); });
    if (source == stage_.sources.end()) return std::nullopt;
    const auto number = static_cast<std::size_t>(source - stage_.sources.begin());
    if (source->inlets.empty()) {
      const auto& scan = std::get<plan::Scan>(node.step);
      const Share& share = assignment_.shares[number];
      Stream stream = scan_share(scan, {std::from_range, std::views::transform(share.pieces, range_of)}, node.schema,
                                 request.columns, request.format, context_);
      if (!share.variables.empty()) stream.task_variables = [&share](std::size_t) { return share.variables; };
      return monitor_.input(std::move(stream), scan);
    }
    const std::string origin = formatted("part {} of {} from the shuffle", assignment_.task + 1, stage_.tasks);
    Stream stream = source->records ? merge_rows(inbox_->take_runs(number), origin, context_) : inbox_->lines(number);
    if (request.columns != source->columns) {
      stream.columns.clear();
      for (const std::size_t column : request.columns) {
        stream.columns.push_back(
            static_cast<std::size_t>(std::ranges::find(source->columns, column) - source->columns.begin()));
      }
    }
    return stream;
  }

  const Mark& mark_of(const plan::Node& node) const {
    return *std::ranges::find(stage_.marks, &node, [](const Mark& mark) { return mark.node.get(); });
  }

  std::size_t own_number(const plan::Node& node) const { return mark_of(node).first_task + assignment_.task; }

  ScriptPlace place(const plan::Node& node) const {
    const Mark& mark = mark_of(node);
    return {.number = mark.number,
            .share = TaskIdentity{.task = own_number(node),
                                  .tasks = mark.tasks,
                                  .tasks_at_once = executor_.tasks_at_once(),
                                  .attempts_elsewhere = executor_.attempt * (options_.retries + 1),
                                  .run = stage_.setting.run}};
  }

  LineVerdict verdict(const plan::Node& node) {
    if (mark_of(node).tasks == 1) return nullptr;
    return [this, number = mark_of(node).number](const std::string& fault) {
      const std::scoped_lock lock(mutex_);
      report_.verdicts[number] = fault;
    };
  }

  Stream lines(const Request& request) {
    Stream stream = evaluator_->evaluate(*stage_.last, request);
    const TextFormat format = request.format.value_or(carrier_format(stream));
    stream = recode(std::move(stream), format);
    note_layout(stream.layout);
    return stream;
  }

  void note_layout(const Layout& layout) {
    report_.schema = layout.schema;
    report_.format = layout.format;
  }

  void send(SortedRuns sorted, const std::vector<KeyRange>& ranges, std::size_t first) {
    note_layout(sorted.layout);
    for (const auto& run : sorted.runs) report_.row_bytes += run->row_bytes();
    Merger merger = merge_records(sorted.runs, context_);
    outbox_.send_records(merger, ranges, first, cancellation_);
  }

  void run_to(const Forward& sink) { outbox_.forward_lines(lines(sink.request), cancellation_); }

  void run_to(const Collect& sink) {
    report_.collected = outbox_.collect_lines(lines(sink.request), sink.slots, cancellation_);
  }

  void run_to(const Sort& sink) {
    const ShuffleDemand demand(std::get<plan::Shuffle>(stage_.last->step), sink.request.columns);
    const Stream input = evaluator_->evaluate(*stage_.last->inputs[0], {.columns = demand.columns});
    SortedRuns sorted = sort_runs(demand.step, input, shuffle_output(input, sink.request), sink.hashed_parts, context_);
    if (!sink.hashed_parts) report_.samples = thinned(samples_of(sorted.runs));
    send(std::move(sorted), hashed_ranges(sink.hashed_parts.value_or(1)), sink.hashed_parts ? 0 : assignment_.task);
  }

  void run_to(const Recut& sink) {
    std::vector<KeyRange> ranges(sink.bounds.size() + 1);
    for (auto&& [range, bound] : std::views::zip(ranges, sink.bounds)) range.high = bound;
    send(inbox_->take_runs(0), ranges, 0);
  }

  void run_to(const Write& sink) {
    write_folder(concatenate_parts(monitor_.output(lines(sink.request))), sink.output,
                 sink.first_part + assignment_.task, std::bind_front(&AttemptFolder::folder, &*attempt_), context_);
  }

  Executor executor_;
  Stage stage_;
  Assignment assignment_;
  const plan::JobOptions& options_;
  Cancellation cancellation_;
  JobContext context_;
  const File& log_;
  Outbox outbox_;
  Monitor monitor_;

  std::mutex mutex_;  ///< For what the engine's threads tell.
  Report report_;
  std::vector<Evidence> evidence_;
  Excerpt excerpt_{.given = std::bind_front(&Task::given, this),
                   .place = std::bind_front(&Task::place, this),
                   .verdict = std::bind_front(&Task::verdict, this),
                   .first_part = std::bind_front(&Task::own_number, this),
                   .replay = stage_.setting.replay,
                   .send_evidence = [this](Evidence evidence) {
                     const std::scoped_lock lock(mutex_);
                     evidence_.push_back(std::move(evidence));
                   }};
  plan::Job job_;
  Snapshot no_inputs_{plan::Job{}};
  std::optional<Inbox> inbox_;
  std::optional<Delivery> delivery_;
  std::optional<AttemptFolder> attempt_;
  std::optional<Evaluator> evaluator_;
};

}  // namespace

int run_task(const std::vector<std::string>& arguments) {
  if (arguments.size() != 4)
    throw Error("{} is for Spark's executors\n  hint: --master runs a job on a cluster", task_command);
  const Executor executor{.arrived = arguments[0],
                          .own = arguments[1],
                          .attempt = std::stoull(arguments[2]),
                          .cpus = std::stod(arguments[3])};
  const File from_executor = File::duplicate(STDIN_FILENO, "the executor's pipe");
  File to_executor = File::duplicate(STDOUT_FILENO, "the executor's pipe");
  for (const int pipe : {STDIN_FILENO, STDOUT_FILENO}) ::fcntl(pipe, F_SETPIPE_SZ, 4 * exchange_block_bytes);
  auto stage = decode<Stage>(read_piece(from_executor));
  auto assignment = decode<Assignment>(read_piece(from_executor));
  hosts::set_temp_dir(executor.own);
  // What this process and its children print goes to the user, with the news.
  const File log = File::temporary(executor.own);
  ::fcntl(log.descriptor(), F_SETFL, O_APPEND);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) ::dup2(log.descriptor(), stream);
  Task(executor, std::move(stage), std::move(assignment), std::move(to_executor), log).run(from_executor);
  return 0;
}

}  // namespace rowpipe::cluster
