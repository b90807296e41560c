#pragma once

#include <deque>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "stream/meter.hpp"

namespace rowpipe {

/// Whether standard error is a terminal in the foreground, to which no program after us in a pipeline may print.
bool can_show_progress();

/// A job's meters, and their lines at the foot of the terminal.
class Progress {
public:
  explicit Progress(bool shown);

  bool shown() const { return shown_; }
  /// Lines stand in the order in which their meters were added.
  Meter& add(std::string label);
  void add(const Meter& meter);
  std::vector<const Meter*> meters();
  /// Erases the lines for good. Call it before any meter goes.
  void stop() { painter_ = {}; }

private:
  struct Line {
    const Meter* meter;
    double began = 0;  ///< In seconds since the job did, as is the next.
    double moved = 0;
    std::uint64_t bytes = 0;
    double first_fraction = 0;  ///< What was done before it began, by the stages that feed it.

    std::string figures(double now);
  };

  void paint(const std::stop_token& stop);
  std::string picture(double now);

  bool shown_;
  std::mutex mutex_;
  double now_ = 0;  ///< When the lines were last painted.
  std::deque<Meter> own_;
  std::vector<Line> lines_;
  std::jthread painter_;
};

}  // namespace rowpipe
