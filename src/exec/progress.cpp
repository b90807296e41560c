#include "exec/progress.hpp"

#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <ranges>

#include "base/log.hpp"
#include "base/machine.hpp"
#include "base/strings.hpp"

namespace rowpipe {
namespace {

constexpr std::chrono::milliseconds interval{250};
constexpr std::size_t figures_width = 47;
constexpr std::size_t widest_label = 40;

std::string rough(std::uint64_t count) {
  const auto number = static_cast<double>(count);
  if (number >= 1e9) return formatted("{:.2f}G", number / 1e9);
  if (number >= 1e6) return formatted("{:.1f}M", number / 1e6);
  return number >= 1e5 ? formatted("{:.0f}k", number / 1e3) : std::to_string(count);
}

std::string clock_time(double seconds) {
  const auto whole = static_cast<std::uint64_t>(seconds) + 1;
  if (whole < 3600) return formatted("{}:{:02}", whole / 60, whole % 60);
  return formatted("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

/// Exactly `width` columns, by std::format's measure of characters.
std::string fitted(std::string_view text, std::size_t width) { return formatted("{:<{}.{}}", text, width, width); }

}  // namespace

bool can_show_progress() {
  struct stat output{};
  return ::isatty(STDERR_FILENO) != 0 && environment_variable("TERM") != "dumb" &&
         ::fstat(STDOUT_FILENO, &output) == 0 && !S_ISFIFO(output.st_mode);
}

Progress::Progress(bool shown) : shown_(shown) {
  if (shown) painter_ = std::jthread([this](const std::stop_token& stop) { paint(stop); });
}

Meter& Progress::add(std::string label) {
  Meter& meter = own_.emplace_back(std::move(label));
  add(meter);
  return meter;
}

void Progress::add(const Meter& meter) {
  const std::scoped_lock lock(mutex_);
  lines_.push_back({.meter = &meter, .began = now_});
}

std::vector<const Meter*> Progress::meters() {
  const std::scoped_lock lock(mutex_);
  return {std::from_range, std::views::transform(lines_, &Line::meter)};
}

std::string Progress::Line::figures(double now) {
  const double tick = std::chrono::duration<double>(interval).count();
  const double fraction = meter->fraction();
  if (meter->bytes == 0) {
    began = now;
    first_fraction = std::max(fraction, 0.0);
  }
  if (std::exchange(bytes, meter->bytes) != bytes || fraction < 1) moved = now;
  std::string text = formatted("{:>7} rows {:>7.1f} MB/s", rough(meter->rows),
                               static_cast<double>(bytes) / 1e6 / std::max(moved - began, tick));
  if (fraction >= 1) return text + "  100%";
  if (fraction <= first_fraction) return text;
  return text + formatted("  {:>3}%  {} left", static_cast<int>(100 * fraction),
                          clock_time((now - began) * (1 - fraction) / (fraction - first_fraction)));
}

std::string Progress::picture(double now) {
  now_ = now;
  winsize window{};
  ::ioctl(STDERR_FILENO, TIOCGWINSZ, &window);  // NOLINT(cppcoreguidelines-pro-type-vararg)
  const std::size_t width = (window.ws_col > 1 ? window.ws_col : 80) - 1U;
  const std::size_t height = (window.ws_row > 1 ? window.ws_row : 24) - 1U;
  std::size_t label_width = 0;
  for (const Line& line : lines_) label_width = std::max(label_width, line.meter->label().size());
  label_width = std::min({label_width, widest_label, std::max(width, figures_width + 8) - figures_width});
  std::vector<std::string> rows;
  for (Line& line : lines_) {
    const std::string figures = line.figures(now);
    const std::string notice = line.meter->notice();
    if (line.bytes > 0) rows.push_back(fitted(line.meter->label(), label_width) + " " + figures);
    if (!notice.empty()) rows.push_back("  " + notice);
  }
  std::string text;
  for (const std::string& row : rows | std::views::drop(rows.size() - std::min(rows.size(), height))) {
    text += formatted("{:.{}}\n", row, width);
  }
  return text;
}

void Progress::paint(const std::stop_token& stop) {
  const auto start = std::chrono::steady_clock::now();
  std::condition_variable_any never;
  std::unique_lock lock(mutex_);
  while (!never.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) {
    const std::string text = picture(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    const pid_t foreground = ::tcgetpgrp(STDERR_FILENO);
    if (foreground < 0 || foreground == ::getpgrp()) show_status(text);
  }
  show_status("");
}

}  // namespace rowpipe
