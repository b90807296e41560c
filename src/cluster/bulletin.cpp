#include "cluster/bulletin.hpp"

#include "base/error.hpp"
#include "base/log.hpp"
#include "script/failure_log.hpp"

namespace rowpipe::cluster {

void Bulletin::begin_stage(std::size_t stage, std::size_t tasks) { stages_[stage].tasks.resize(tasks); }

void Bulletin::post(std::size_t stage, const News& news) {
  const auto found = stages_.find(stage);
  if (found == stages_.end()) return;  // It is an earlier job's.
  Shown& shown = found->second.tasks.at(news.task);
  if (const std::size_t end = news.log.rfind('\n') + 1; end > shown.log_bytes) {
    // Another attempt may have printed other lines.
    const std::size_t begin = shown.log_bytes == 0 ? 0 : news.log.rfind('\n', shown.log_bytes - 1) + 1;
    log_line(std::string_view(news.log).substr(begin, end - begin - 1));
    shown.log_bytes = end;
  }
  if (progress_.shown()) show(found->second, shown, news.readings);
  if (news.failure.empty()) return;
  try {
    std::ranges::for_each(news.evidence, keep_evidence);
  } catch (const std::exception& trouble) {
    log_line(formatted("rowpipe: warning: the failure's stderr and input were not saved: {}", trouble.what()));
  }
  throw Error("{}", news.failure);
}

// The tasks of a stage add the same meters in the same order.
void Bulletin::show(StageState& state, Shown& shown, const std::vector<Reading>& readings) {
  shown.readings.resize(std::max(shown.readings.size(), readings.size()));
  for (std::size_t index = 0; index < readings.size(); ++index) {
    const Reading& now = readings[index];
    if (index == state.lines.size()) {
      const Line& fresh = state.lines.emplace_back(&progress_.add(now.label));
      fresh.meter->set_fraction([done = fresh.done, tasks = static_cast<double>(state.tasks.size())] {
        constexpr double rounding = 1e-9;
        return (*done / tasks) + rounding;
      });
    }
    const Line& line = state.lines[index];
    Reading& before = shown.readings[index];
    const auto rise = [](auto& level, auto reached) {
      return reached > level ? reached - std::exchange(level, reached) : 0;
    };
    line.meter->rows += rise(before.rows, now.rows);
    line.meter->bytes += rise(before.bytes, now.bytes);
    *line.done += rise(before.fraction, now.fraction);
    if (std::exchange(before.notice, now.notice) != now.notice) line.meter->set_notice(now.notice);
  }
}

}  // namespace rowpipe::cluster
