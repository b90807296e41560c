#pragma once

#include <atomic>
#include <map>
#include <memory>

#include "cluster/messages.hpp"
#include "exec/progress.hpp"

namespace rowpipe::cluster {

/// Shows the user what tasks say, each thing once however often it comes.
class Bulletin {
public:
  explicit Bulletin(Progress& progress) : progress_(progress) {}

  void begin_stage(std::size_t stage, std::size_t tasks);
  /// Throws the task's failure, if it has one.
  void post(std::size_t stage, const News& news);

private:
  struct Line {
    Meter* meter = nullptr;
    std::shared_ptr<std::atomic<double>> done = std::make_shared<std::atomic<double>>(0);  ///< In tasks.
  };
  struct Shown {
    std::size_t log_bytes = 0;
    std::vector<Reading> readings;
  };
  struct StageState {
    std::vector<Shown> tasks;
    std::vector<Line> lines;
  };

  void show(StageState& state, Shown& shown, const std::vector<Reading>& readings);

  Progress& progress_;
  std::map<std::size_t, StageState> stages_;
};

}  // namespace rowpipe::cluster
