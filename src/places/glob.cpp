#include <fnmatch.h>

#include <algorithm>
#include <climits>
#include <ranges>

#include "base/error.hpp"
#include "places/files.hpp"
#include "places/url.hpp"

namespace rowpipe::places {
namespace {

constexpr std::size_t most_alternatives = 100'000;
constexpr std::size_t most_pattern_bytes = 64 << 10U;
constexpr std::size_t most_expanded_bytes = 64 << 20U;

/// The offsets of a group's {, its own commas and its }. There are none if it is not closed.
std::vector<std::size_t> first_group(std::string_view pattern) {
  std::vector<std::size_t> marks;
  std::size_t depth = 0;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const char byte = pattern[at];
    if (byte == '\\') ++at;
    if ((byte == '{' && depth++ == 0) || (byte == ',' && depth == 1)) marks.push_back(at);
    if (byte == '}' && depth > 0 && --depth == 0) {
      marks.push_back(at);
      return marks;
    }
  }
  return {};
}

std::vector<std::string> expand_braces(std::string_view pattern) {
  std::vector<std::string> plain;
  std::size_t held_bytes = pattern.size();
  for (std::vector<std::string> open{std::string(pattern)}; !open.empty();) {
    const std::string next = std::move(open.back());
    open.pop_back();
    const std::vector<std::size_t> marks = first_group(next);
    if (marks.empty()) {
      plain.push_back(next);
    } else {
      held_bytes -= next.size();
    }
    for (std::size_t index = 1; index < marks.size() && held_bytes <= most_expanded_bytes; ++index) {
      const std::size_t begin = marks[index - 1] + 1;
      open.push_back(next.substr(0, marks.front()) + next.substr(begin, marks[index] - begin) +
                     next.substr(marks.back() + 1));
      held_bytes += open.back().size();
    }
    if (plain.size() + open.size() > most_alternatives || pattern.size() > most_pattern_bytes ||
        held_bytes > most_expanded_bytes) {
      throw Error("the pattern {} is too long, or has more than {} alternatives", printable(pattern),
                  most_alternatives);
    }
  }
  return plain;
}

std::string below(const std::string& folder, std::string_view name) {
  return folder.empty() ? std::string(name) : child(folder, name);
}

/// What each folder holds that matches one step of a pattern.
std::vector<std::string> match_step(const std::vector<std::string>& folders, const std::string& step) {
  std::vector<std::vector<std::string>> found(folders.size());
  in_parallel(folders.size(), [&](std::size_t index) {
    for (const Entry& entry : list(folders[index].empty() ? "." : folders[index])) {
      if (::fnmatch(step.c_str(), entry.name.c_str(), FNM_PERIOD) == 0) {
        found[index].push_back(below(folders[index], entry.name));
      }
    }
  });
  return found | std::views::join | std::ranges::to<std::vector>();
}

std::vector<std::string> match(std::string_view pattern) {
  Url root(pattern);
  const std::string steps = std::exchange(root.path, root.path.starts_with('/') ? "/" : "");
  std::vector<std::string> paths{root.text()};
  bool listed = false;
  for (const std::string_view step : split(steps, '/')) {
    if (step.empty()) continue;
    listed = step.find_first_of("*?[\\") != std::string_view::npos;
    if (listed) {
      paths = match_step(paths, std::string(step));
    } else {
      for (std::string& path : paths) path = below(path, step);
    }
  }
  if (!listed) {
    in_parallel(paths.size(), [&](std::size_t index) {
      if (!status(paths[index])) paths[index].clear();
    });
    std::erase(paths, "");
  }
  return paths;
}

}  // namespace

std::vector<std::string> matches(std::string_view pattern) {
  std::vector<std::string> paths;
  const bool is_plain = pattern.find_first_of("*?[{\\") == std::string_view::npos;
  const bool can_be_a_name =
      std::ranges::all_of(split(pattern, '/'), [](auto step) { return step.size() <= NAME_MAX; });
  if ((is_plain || can_be_a_name) && status(pattern)) {
    paths.emplace_back(pattern);
  } else if (!is_plain) {
    for (const std::string& alternative : expand_braces(pattern)) {
      if (!alternative.empty()) paths.append_range(match(alternative));
    }
  }
  std::ranges::sort(paths);
  paths.erase(std::ranges::unique(paths).begin(), paths.end());
  return paths;
}

std::vector<std::string> glob(std::string_view pattern) {
  std::vector<std::string> paths = matches(pattern);
  for (std::string& path : paths) path = resolve(path);
  return paths;
}

}  // namespace rowpipe::places
