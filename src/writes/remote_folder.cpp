#include "writes/remote_folder.hpp"

#include <algorithm>
#include <ranges>

#include "base/strings.hpp"

namespace rowpipe {
namespace {

using places::CommitRecord;
using places::Entry;
using places::Removal;

constexpr std::string_view success_marker = "_SUCCESS";
constexpr std::string_view copy_mark = "_copy_";

/// Hive takes at most six digits after _copy_.
std::string as_copy(const std::string& name, std::uint64_t number) {
  return std::string(name).insert(std::min(name.find('.'), name.size()),
                                  formatted("{}{}", copy_mark, 100'000 + (number % 900'000)));
}

}  // namespace

RemoteFolder::RemoteFolder(Change change) : change_(std::move(change)) {
  for (const std::string& name : entry_names(change_.source)) {
    if (name == success_marker) {
      marks_success_ = true;
    } else {
      const std::string source = places::child(change_.source, name);
      std::error_code no_link;
      const std::string linked = fs::read_symlink(source, no_link);
      files_.push_back({.source = places::is_url(linked) ? linked : source, .name = name});
    }
  }
}

void RemoteFolder::upload(std::size_t index, const std::stop_token& interrupt) {
  constexpr std::uint64_t as_quick_as_a_rename = std::uint64_t{256} << 10U;
  NewFile& file = files_[index];
  if (places::is_url(file.source) || fs::file_size(file.source) <= as_quick_as_a_rename) return;
  file.upload = places::upload_name();
  places::copy(file.source, path(file.upload), interrupt);
}

/// Returns what the folder still holds, apart from running jobs' uploads.
std::vector<Entry> RemoteFolder::clear_leftovers() const {
  std::vector<Entry> entries = places::list(change_.target);
  std::set<std::string> leftovers;
  for (const Entry& entry : entries) {
    if (places::is_upload(entry.name) && places::is_abandoned(entry)) leftovers.insert(entry.name);
    if (!CommitRecord::is_record(entry.name)) continue;
    const std::optional<CommitRecord> record = CommitRecord::read(change_.target, entry);
    if (!record || record->state == CommitRecord::State::mixing) continue;
    if (record->state == CommitRecord::State::adding && !places::is_abandoned(entry)) continue;
    leftovers.insert(entry.name);
    for (const Entry& other : entries) {
      if (record->hides(other.name, other)) leftovers.insert(other.name);
    }
  }
  remove_all(leftovers);
  std::erase_if(entries,
                [&](const Entry& entry) { return leftovers.contains(entry.name) || places::is_upload(entry.name); });
  return entries;
}

void RemoteFolder::name_table_files(const std::vector<Entry>& present, bool alone) {
  std::set<std::string> taken;
  std::vector<std::string> plain;
  for (const Entry& entry : present) {
    taken.insert(entry.name);
    if (change_.kind == Change::Kind::append) plain.push_back(entry.name.substr(0, entry.name.rfind(copy_mark)));
  }
  const std::vector<std::string> names =
      appended_names(change_.naming, plain, {std::from_range, std::views::transform(files_, &NewFile::name)});
  // Jobs on other machines number their parts as we do, and no lock keeps them out.
  for (auto&& [file, name] : std::views::zip(files_, names)) {
    const bool is_part = name.starts_with("00") || name.starts_with("part-");
    file.name = name;
    while (taken.contains(file.name) || (file.name == name && (is_part || !alone))) {
      file.name = as_copy(name, std::stoull(random_name(), nullptr, 16));
    }
    taken.insert(file.name);
  }
}

void RemoteFolder::write_record(CommitRecord::State state, std::set<std::string> names) {
  if (record_.empty()) record_ = CommitRecord::new_name();
  CommitRecord{.state = state, .names = std::move(names)}.write(path(record_));
}

void RemoteFolder::begin() {
  const std::vector<Entry> present = clear_leftovers();
  if (change_.kind == Change::Kind::replace) old_.insert_range(std::views::transform(present, &Entry::name));
  const auto is_remote = [](const NewFile& file) { return places::is_url(file.source); };
  if (std::ranges::all_of(files_, is_remote)) places::make_folders(change_.target);
  const bool alone = files_.size() <= 1 && old_.empty();
  if (change_.durable) {
    name_table_files(present, alone);
    if (!alone)
      write_record(CommitRecord::State::adding, {std::from_range, std::views::transform(files_, &NewFile::name)});
  } else if (!alone) {
    write_record(CommitRecord::State::mixing, {});
    irrevocable_ = !old_.empty();
    if (old_.erase(std::string(success_marker)) > 0) places::remove(path(success_marker), Removal::purge);
    for (const NewFile& file : files_) old_.erase(file.name);
  }
}

void RemoteFolder::place(std::size_t index) {
  NewFile& file = files_[index];
  file.placed = true;
  if (places::is_url(file.source)) {
    places::rename(file.source, path(file.name));
  } else if (file.upload.empty()) {
    places::copy(file.source, path(file.name));
  } else {
    places::rename(path(file.upload), path(file.name));
    file.upload.clear();
  }
}

void RemoteFolder::publish() {
  irrevocable_ = true;  // A request that fails may have taken effect all the same.
  if (change_.durable && !old_.empty()) write_record(CommitRecord::State::removing, old_);
}

void RemoteFolder::finish() {
  if (!record_.empty()) old_.insert(record_);
  remove_all(old_);
  if (marks_success_) places::write(path(success_marker), "");
}

void RemoteFolder::take_back() {
  std::set<std::string> names;
  for (const NewFile& file : files_) {
    if (!file.upload.empty()) names.insert(file.upload);
    if (file.placed && !irrevocable_) names.insert(file.name);
  }
  if (!record_.empty() && !irrevocable_) names.insert(record_);
  remove_all(names);
}

/// Records go last, since they hide the rest.
void RemoteFolder::remove_all(const std::set<std::string>& names) const {
  std::vector<std::string> order(std::from_range, names);
  const auto records = std::ranges::stable_partition(order, std::not_fn(&CommitRecord::is_record));
  places::in_parallel(order.size() - records.size(), [&](std::size_t index) {
    const bool was_data = old_.contains(order[index]);
    places::remove(path(order[index]), was_data ? Removal::trash : Removal::purge);
  });
  for (const std::string& name : records) places::remove(path(name), Removal::purge);
}

}  // namespace rowpipe
