#include "script/script_task.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>

#include "base/error.hpp"
#include "script/diagnosis.hpp"
#include "script/failure.hpp"
#include "stream/byte_search.hpp"

namespace rowpipe {
namespace {

/// A script that is offered no more than this need not read it, as it would fit in one of Hive's pipes.
constexpr std::uint64_t optional_input_bytes = std::uint64_t{64} << 10;
/// What a full pipe holds, and the rows that the script was working on.
constexpr std::size_t least_recent_bytes = std::size_t{1280} << 10;
constexpr double stall_seconds = 10;

double seconds(std::chrono::duration<double> time) { return time.count(); }

}  // namespace

ScriptTask::ScriptTask(ScriptStage& stage, TaskIdentity identity, std::unique_ptr<RowSource> input, Role role)
    : stage_(stage),
      identity_(std::move(identity)),
      role_(role),
      input_(std::move(input)),
      log_(identity_.name(), stage.context().options, role != Role::probe),
      encoder_(record_encoder(stage.node())),
      decoder_(record_decoder(stage.node(), ScriptTask::origin())),
      recent_(std::max<std::size_t>(least_recent_bytes,
                                    small_input_bytes / identity_.tasks_at_once / identity_.tasks_at_once)),
      on_cancel_(stage.context().cancellation.token(), [this] { stop({}); }) {}

ScriptTask::~ScriptTask() {
  if (child_ && !done_) stage_.tally().cut_short = true;
  if (!done_ || feeder_.joinable()) stop({});
  if (stalled_) stage_.meter().set_notice("");
  log_.show();
  if (role_ != Role::probe) stage_.counters().take(log_.counters());
}

void ScriptTask::stop(std::exception_ptr cause) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(stopped_, true)) return;
  cause_ = std::move(cause);
  if (child_) child_->kill();
  input_->abandon();
}

bool ScriptTask::stopped() {
  stage_.context().cancellation.check();
  const std::scoped_lock lock(mutex_);
  if (cause_) std::rethrow_exception(cause_);
  return stopped_;
}

bool ScriptTask::start() {
  const std::string_view first_block = input_->next();
  if (stopped() || (first_block.empty() && !identity_.start_without_rows)) return false;
  folder_ = stage_.task_folder(identity_);
  const Command& command = stage_.command();
  Environment environment = stage_.environment(identity_, folder_);
  if (const fs::path& output = stage_.context().side_output; !output.empty()) {
    environment["mapreduce_task_output_dir"] = environment["mapred_work_output_dir"] =
        side_output_.emplace(output).uri();
  }
  try {
    const std::scoped_lock lock(mutex_);
    child_.emplace(command.words, environment, folder_,
                   ChildProcess::Listener{.on_stderr = [this](std::string_view bytes) { log_.add(bytes); },
                                          .on_idle = [this] { watch(); }});
    if (stopped_) child_->kill();
  } catch (const std::system_error& error) {
    const bool foreign =
        error.code() == std::errc::no_such_file_or_directory || error.code() == std::errc::executable_format_error;
    throw Error("cannot start the script `{}`: {}{}", printable(command.text, 400), error.code().message(),
                foreign ? formatted("\n  hint: {} may be built for another kind of system", command.words[0]) : "");
  }
  if (role_ != Role::probe) ++stage_.tally().processes;
  last_sign_ = Clock::now();
  feeder_ = std::jthread([this, first_block] { feed(first_block); });
  return true;
}

void ScriptTask::feed(std::string_view block) {
  try {
    while (!block.empty()) {
      const std::string_view bytes = encoder_ ? encoder_->encode(block) : block;
      offered_bytes_ += bytes.size();
      const FilePosition& original =
          recent_.add(block, encoder_ ? FilePosition{} : input_->find_in_file(block), written_rows_);
      const std::size_t written = child_->write(bytes, original);
      const std::size_t rows = count_lines(encoder_ ? block : block.substr(0, written));
      written_rows_ += rows;
      if (role_ != Role::probe) {
        stage_.meter().rows += rows;
        stage_.meter().bytes += written;
      }
      all_written_ = all_written_ && written == bytes.size();
      if (!all_written_ && offered_bytes_ > optional_input_bytes) return;
      const Clock::time_point asked = Clock::now();
      block = input_->next();
      waited_for_input_ += Clock::now() - asked;
    }
    child_->close_input();
  } catch (...) {
    std::unique_lock lock(mutex_);
    if (input_dropped_) return;
    lock.unlock();
    stop(std::current_exception());
  }
}

/// Called while we wait for the script. One that waits for its input is not at fault.
void ScriptTask::watch() {
  log_.show_older();
  const std::uint64_t signs = child_->bytes_moved() + log_.reports();
  if (std::exchange(signs_of_life_, signs) != signs || child_->starved()) last_sign_ = Clock::now();
  const double idle = seconds(Clock::now() - last_sign_);
  if (std::exchange(stalled_, idle >= stall_seconds) || stalled_) {
    stage_.meter().set_notice(
        stalled_ ? formatted("task {} has stalled: nothing read or written for {:.0f} s", identity_.task, idle) : "");
  }
  if (const double limit = stage_.context().options.task_timeout; limit > 0 && idle > limit) {
    timed_out_ = true;
    child_->kill();
  }
}

std::string_view ScriptTask::next() {
  done_ = done_ || (!child_ && !start());
  std::string_view block;
  while (block.empty() && !done_) {
    const Clock::time_point asked = Clock::now();
    const std::size_t count = child_->read(decoder_->room());
    waited_for_output_ += Clock::now() - asked;
    if (count == 0) conclude();
    block = count == 0 ? decoder_->finish() : decoder_->add(count);
  }
  log_.show_older();
  if (role_ != Role::probe) {
    const std::size_t rows = count_lines(block);
    rows_out_ += rows;
    stage_.tally().rows_out += rows;
  }
  return block;
}

void ScriptTask::conclude() {
  const ExitStatus status = child_->wait();
  log_.finish();
  const bool reader_left = stage_.command().pipes_into_head && status.code == 128 + SIGPIPE;
  const bool failed =
      timed_out_ || status.signal != 0 || (status.code != 0 && !reader_left && !stage_.script().any_exit_status);
  const plan::JobOptions& options = stage_.context().options;
  const bool may_stop_early = options.allow_partial_consumption || stage_.script().per_key;
  if (failed || may_stop_early || child_->left_output_open()) {
    const std::scoped_lock lock(mutex_);
    input_dropped_ = true;
    input_->abandon();
  }
  feeder_.join();
  stage_.add_work(identity_, std::max(status.cpu_seconds, seconds(waited_for_output_ - waited_for_input_)));
  if (stopped()) {
    stage_.tally().cut_short = done_ = true;
    return;
  }
  recent_.check_files();
  const std::string unread = child_->unread_input();
  const auto rows_unread = static_cast<std::uint64_t>(encoder_ ? 0 : std::ranges::count(unread, '\n'));
  const std::uint64_t rows_read = written_rows_ - rows_unread;
  if (timed_out_) {
    fail(formatted("read and wrote nothing for {} s, and was stopped", options.task_timeout),
         "if it is only slow, raise --task-timeout, or have it print `reporter:status:TEXT` on stderr", rows_read);
  } else if (failed) {
    fail(status.signal != 0 ? formatted("was killed by signal {} ({})", status.signal, ::strsignal(status.signal))
                            : formatted("exited with status {}", status.code),
         diagnose(stage_.command(), folder_, status, log_.tail()), rows_read);
  } else if (child_->left_output_open()) {
    fail("has ended, but a process that it started keeps its standard output open and writes nothing",
         "make the script wait for that process, or send that process's output to /dev/null", rows_read);
  } else if ((!unread.empty() || !all_written_) && offered_bytes_ > optional_input_bytes && !may_stop_early) {
    fail("exited with status 0 but left input unread, whose rows would be lost",
         "if that is meant, SET hive.exec.script.allow.partial.consumption=true, or end a shell command with "
         "`; cat > /dev/null`",
         rows_read, true);
  }
  if (role_ != Role::probe) stage_.meter().rows -= rows_unread;
  if (side_output_ && role_ != Role::probe) side_output_->keep();
  log_.show();
  done_ = true;
}

void ScriptTask::fail(std::string happened, std::string hint, std::uint64_t rows_read, bool left_input) {
  TaskFailure failure;
  failure.left_input = left_input;
  failure.identity = identity_;
  failure.happened = std::move(happened);
  failure.hint = std::move(hint);
  failure.last_status = log_.status();
  failure.stderr_tail = log_.tail();
  failure.stderr_text = log_.text();
  failure.stderr_held = log_.withhold_tail();
  failure.origin = input_->origin();
  failure.locator = input_->locator();
  failure.rows_read = rows_read;
  failure.input = recent_.text();
  failure.rows_before = recent_.rows_before();
  if (role_ == Role::only) report_failure(stage_, failure);
  if (role_ == Role::attempt) {
    stage_.meter().rows -= written_rows_;
    stage_.tally().rows_out -= rows_out_;
    log_.counters().clear();
  }
  throw std::move(failure);
}

}  // namespace rowpipe
