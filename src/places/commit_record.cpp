#include "places/commit_record.hpp"

#include <unistd.h>

#include <charconv>
#include <chrono>
#include <csignal>
#include <map>

#include "base/digest.hpp"
#include "base/error.hpp"

namespace rowpipe::places {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view record_prefix = "_rowpipe-commit-";
constexpr std::string_view upload_prefix = ".rowpipe-upload-";

/// Processes that share this can tell whether each other's ids are alive.
const std::string& machine_mark() {
  static const std::string mark =
      digest_of(read_file("/proc/sys/kernel/random/boot_id") + fs::read_symlink("/proc/self/ns/pid").native())
          .substr(0, 12) +
      "-";
  return mark;
}

std::string owned_name(std::string_view prefix) {
  return formatted("{}{}{}-{}", prefix, machine_mark(), ::getpid(), random_name());
}

/// Each record by its path below the folder. One that has vanished is there without a value.
using Records = std::map<std::string, std::optional<CommitRecord>>;

Records read_records(std::string_view folder, const std::vector<Entry>& entries) {
  Records records;
  for (const Entry& entry : entries) {
    if (CommitRecord::is_record(entry.name.substr(entry.name.rfind('/') + 1))) {
      records[entry.name] = CommitRecord::read(folder, entry);
    }
  }
  return records;
}

void drop_hidden(std::string_view folder, const std::string& path, const CommitRecord& record,
                 std::vector<Entry>& entries) {
  const std::string home = path.substr(0, path.rfind('/') + 1);
  if (record.state == CommitRecord::State::mixing) {
    throw Error(
        "cannot read {}: a job is replacing its files, or was stopped while it did\n"
        "  hint: wait for that job, or run it again",
        child(folder, home));
  }
  std::erase_if(entries, [&](const Entry& entry) {
    return entry.name.starts_with(home) &&
           record.hides(entry.name.substr(home.size(), entry.name.find('/', home.size()) - home.size()), entry);
  });
}

}  // namespace

bool CommitRecord::is_record(std::string_view name) { return name.starts_with(record_prefix); }

std::string CommitRecord::new_name() { return owned_name(record_prefix); }

std::optional<CommitRecord> CommitRecord::read(std::string_view folder, const Entry& entry) {
  const std::string path = child(folder, entry.name);
  std::string text;
  try {
    text = places::read(path);
  } catch (const Error&) {
    if (const auto now = status(path); now && now->size == entry.size) throw;
    return std::nullopt;
  }
  if (!text.ends_with("\0\0"sv)) return std::nullopt;  // It was replaced by a longer one meanwhile.
  const std::vector<std::string_view> fields = split(text, '\0');
  CommitRecord record{.state = static_cast<State>(text[0]), .written = entry.modified};
  for (const std::string_view name : std::span(fields).subspan(1, fields.size() - 3)) record.names.emplace(name);
  return record;
}

void CommitRecord::write(std::string_view path) const {
  std::string text{static_cast<char>(state), '\0'};
  for (const std::string& name : names) text.append(name) += '\0';
  places::write(path, text + '\0');
}

bool CommitRecord::hides(const std::string& name, const Entry& entry) const {
  // Another program may have used an old name again.
  return names.contains(name) && (state == State::adding || entry.modified <= written);
}

std::vector<Entry> data_files(std::string_view folder) {
  constexpr int most_rounds = 100;
  Records before;
  for (int round = 0; round < most_rounds; ++round) {
    std::vector<Entry> entries = list_tree(folder);
    const Records records = read_records(folder, entries);
    // A listing can be trusted if its records said the same before it as after it.
    const bool all_read = std::ranges::all_of(records, [](const auto& record) { return record.second.has_value(); });
    if (records.empty() || (all_read && records == before)) {
      for (const auto& [path, record] : records) drop_hidden(folder, path, *record, entries);
      std::erase_if(entries, [](const Entry& entry) { return entry.is_folder || is_hidden(entry.name); });
      return entries;
    }
    before = records;
  }
  throw Error("cannot read {}: it keeps changing, or a {}* file in it is damaged", folder, record_prefix);
}

std::string upload_name() { return owned_name(upload_prefix); }

bool is_upload(std::string_view name) { return name.starts_with(upload_prefix); }

bool is_abandoned(const Entry& entry) {
  const auto age = std::chrono::system_clock::now().time_since_epoch() - std::chrono::milliseconds(entry.modified);
  if (age > std::chrono::days(1) && !entry.is_folder) return true;  // A folder's time says little, and on S3 nothing.
  const std::size_t mark = entry.name.find(machine_mark());
  if (mark == std::string::npos) return false;
  const std::string_view digits = std::string_view(entry.name).substr(mark + machine_mark().size());
  pid_t pid = 0;
  std::from_chars(digits.begin(), digits.end(), pid);
  return pid > 0 && ::kill(pid, 0) != 0 && errno == ESRCH;
}

}  // namespace rowpipe::places
