#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "base/buffer.hpp"
#include "base/decompressor.hpp"
#include "base/error.hpp"
#include "dfs/call.hpp"
#include "places/file_system.hpp"

namespace rowpipe::dfs {
namespace {

File standard_output() { return File::duplicate(STDOUT_FILENO, "standard output"); }

void pour(auto&& from, auto&& to) {
  constexpr std::size_t block_bytes = std::size_t{256} << 10U;
  Buffer block(block_bytes);
  while (const std::size_t count = from.read(block.data(), block_bytes)) {
    places::check_interrupt();
    to.write({block.data(), count});
  }
}

std::string size_text(std::uint64_t bytes, bool human) {
  constexpr std::string_view units = "KMGTPE";
  if (!human || bytes < 1024) return std::to_string(bytes);
  std::size_t unit = 0;
  while (unit + 1 < units.size() && (bytes >> (10 * (unit + 2))) > 0) ++unit;
  const std::uint64_t scale = std::uint64_t{1} << (10 * (unit + 1));
  return formatted("{:.{}f} {}", static_cast<double>(bytes) / static_cast<double>(scale), bytes % scale == 0 ? 0 : 1,
                   units[unit]);
}

std::string mode_text(const Match& entry) {
  std::string text = entry.is_folder ? "drwxrwxrwx" : "-rwxrwxrwx";
  for (unsigned bit = 0; bit < 9; ++bit) {
    if (((entry.permissions >> bit) & 1U) == 0) text[9 - bit] = '-';
  }
  if ((entry.permissions & S_ISVTX) != 0) text[9] = text[9] == 'x' ? 't' : 'T';
  return text;
}

std::string time_text(std::int64_t milliseconds) {
  const std::time_t time = milliseconds / 1000;
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%F %R", ::localtime_r(&time, &parts))};
}

/// Hadoop's columns. As there, S3 leaves the owner and the group blank.
std::string listing(const Call& call, std::span<const Match> entries) {
  std::size_t owner_width = 1;
  std::size_t group_width = 1;
  std::size_t size_width = 10;
  for (const Match& entry : entries) {
    owner_width = std::max(owner_width, entry.owner.size());
    group_width = std::max(group_width, entry.group.size());
    size_width = std::max(size_width, size_text(entry.size, call.has("h")).size());
  }
  std::string text;
  for (const Match& entry : entries) {
    if (!call.has("C")) {
      text += formatted("{} {:>3} {:<{}} {:<{}} {:>{}} {} ", mode_text(entry),
                        entry.is_folder ? "-" : std::to_string(entry.replicas), entry.owner, owner_width, entry.group,
                        group_width, size_text(entry.size, call.has("h")), size_width, time_text(entry.modified));
    }
    text.append(entry.name) += '\n';
  }
  return text;
}

void add_listed(const Call& call, const Match& folder, std::vector<Match>& entries) {
  std::vector<Match> content = content_of(folder);
  if (call.has("S")) std::ranges::stable_sort(content, std::greater(), &Match::size);
  if (call.has("t")) std::ranges::stable_sort(content, std::greater(), &Match::modified);
  if (call.has("r")) std::ranges::reverse(content);
  for (const Match& entry : content) {
    entries.push_back(entry);
    if (entry.is_folder && call.has("R")) add_listed(call, entry, entries);
  }
}

struct Usage {
  std::uint64_t bytes = 0;
  std::uint64_t with_replicas = 0;

  void add(const Match& entry) {
    bytes += entry.size;
    with_replicas += entry.size * entry.replicas;
    if (!entry.is_folder) return;
    for (const Match& inner : content_of(entry)) add(inner);
  }
};

std::vector<Match> files_of(const Call& call) {
  std::vector<Match> files = call.expand(call.operands);
  for (const Match& file : files) {
    if (file.is_folder) call.fail(file.name, "Is a directory");
  }
  return files;
}

}  // namespace

void list(Call& call) {
  for (const Match& match : call.expand(call.operands)) {
    std::vector<Match> entries;
    const bool enter = match.is_folder && !call.has("d");
    if (enter) {
      add_listed(call, match, entries);
    } else {
      entries.push_back(match);
    }
    const bool count = enter && !entries.empty() && !call.has("R") && !call.has("C");
    standard_output().write((count ? formatted("Found {} items\n", entries.size()) : "") + listing(call, entries));
  }
}

void show_usage(Call& call) {
  for (const Match& match : call.expand(call.operands)) {
    for (const Match& entry : match.is_folder && !call.has("s") ? content_of(match) : std::vector{match}) {
      Usage usage;
      usage.add(entry);
      standard_output().write(formatted("{}  {}  {}\n", size_text(usage.bytes, call.has("h")),
                                        size_text(usage.with_replicas, call.has("h")), entry.name));
    }
  }
}

void show_bytes(Call& call) {
  for (const Match& file : files_of(call)) pour(places::open(file.name, file.size), standard_output());
}

void show_text(Call& call) {
  for (const Match& file : files_of(call)) {
    if (is_compressed(file.name)) {
      pour(Decompressor(places::open(file.name, file.size)), standard_output());
    } else {
      pour(places::open(file.name, file.size), standard_output());
    }
  }
}

void test(Call& call) {
  if (call.flags.size() != 1) throw Error("dfs -test takes one of -d, -e, -f, -s and -z");
  const std::vector<Match> matches = call.expand(call.operands, true);
  call.succeeded = !matches.empty() && std::ranges::all_of(matches, [&](const Match& match) {
    return call.has("e") || call.has(match.is_folder ? "d" : "f") || call.has(match.size > 0 ? "s" : "z");
  });
}

void merge(Call& call) {
  const places::Url target(places::resolve(call.operands.back()));
  std::vector<Match> files;
  for (const Match& match : call.expand(call.sources())) {
    files.append_range(match.is_folder ? content_of(match) : std::vector{match});
  }
  if (std::ranges::any_of(
          files, [&](const Match& file) { return !file.is_folder && places::holds(file.name, target.text()); })) {
    throw Error("cannot merge into {}, which is among the sources", target.text());
  }
  const auto writer = places::file_system(target)->create(target);
  for (const Match& file : files) {
    // Hadoop's checksums and our own records are no data.
    const std::string name = places::base_name(file.name);
    if (file.is_folder || name.starts_with('.') || name.starts_with("_rowpipe-")) continue;
    pour(places::open(file.name, file.size), *writer);
    if (call.has("nl") && (file.size > 0 || !call.has("skip-empty-file"))) writer->write("\n");
  }
  writer->finish();
}

}  // namespace rowpipe::dfs
