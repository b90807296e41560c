#include "writes/partition_writer.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <ranges>
#include <unordered_map>

#include "base/error.hpp"
#include "codec/field_codec.hpp"
#include "stream/drain.hpp"
#include "stream/recoder.hpp"
#include "stream/spill_file.hpp"
#include "writes/part_file.hpp"
#include "writes/partition_name.hpp"

namespace rowpipe {
namespace {

/// The rows that one task has for one partition.
struct Bucket {
  struct Extent {
    std::uint64_t offset;
    std::size_t size;
  };
  std::vector<Extent> spilled;
  Buffer rows;  ///< They follow the spilled ones.
  std::unique_ptr<PartFile> file;
  bool written = false;
};

struct Partition {
  std::string name;
  fs::path folder;
  std::map<std::size_t, Bucket> buckets;  ///< By task.
};

/// What the tasks share.
class Partitions {
public:
  Partitions(const PartitionedOutput& output, JobContext& context) : output(output), context(context) {}

  std::pair<Partition*, Bucket*> find(const std::string& name, std::size_t task) {
    const std::scoped_lock lock(mutex_);
    const auto [entry, added] = by_name_.try_emplace(name);
    Partition& partition = entry->second;
    check_partition_count(output.target, by_name_.size(), name);
    if (added) partition.name = name;
    return {&partition, &partition.buckets[task]};
  }

  /// Opens a file that begins with the rows of `task`. Only one thread at a time may call it for an unopened partition.
  std::unique_ptr<PartFile> open(Partition& partition, std::size_t task) const {
    if (partition.folder.empty()) partition.folder = output.stage(partition.name);
    return std::make_unique<PartFile>(partition.folder, output.target, partition.name, output.first_part + task,
                                      output.format);
  }

  void open_early(Partition& partition, Bucket& bucket, std::size_t task) {
    const std::scoped_lock lock(mutex_);
    bucket.file = open(partition, task);
  }

  void spill(Bucket& bucket) {
    if (!bucket.rows.empty()) {
      bucket.spilled.push_back({.offset = spill_.reserve(bucket.rows.size()), .size = bucket.rows.size()});
      spill_.write_at(bucket.rows.view(), bucket.spilled.back().offset);
    }
    bucket.rows = {};
  }

  void write_out(Bucket& bucket, PartFile& file) const {
    Buffer block;
    for (const Bucket::Extent extent : std::exchange(bucket.spilled, {})) {
      context.cancellation.check();
      spill_.read_at(block.room(extent.size), extent.size, extent.offset);
      file.write({block.data(), extent.size});
    }
    if (!bucket.rows.empty()) file.write(bucket.rows.view());
    bucket.rows.clear();
  }

  /// Neighbouring tasks share a file, unless each is one of the table's buckets.
  void write_the_rest(std::size_t width) {
    std::vector<Partition*> all;
    for (Partition& partition : std::views::values(by_name_)) all.push_back(&partition);
    run_tasks(all.size(), width, context.cancellation, [&](std::size_t index) {
      std::unique_ptr<PartFile> file;
      for (auto& [task, bucket] : all[index]->buckets) {
        if (file && (bucket.written || output.target.naming == plan::WriteFolder::Naming::buckets)) {
          std::exchange(file, {})->finish();
        }
        if (bucket.written) continue;
        if (!file) file = open(*all[index], task);
        write_out(bucket, *file);
      }
      if (file) file->finish();
      all[index]->buckets.clear();
    });
  }

  const PartitionedOutput& output;
  JobContext& context;

private:
  std::mutex mutex_;
  std::map<std::string, Partition> by_name_;
  SpillFile spill_{context.temp_dir};
};

/// What one task may hold.
struct Allowance {
  std::size_t waiting_bytes = 0;
  std::size_t open_files = 0;
};

struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};

/// Sorts one task's rows into buckets.
class Splitter {
public:
  Splitter(Partitions& partitions, const Layout& layout, std::size_t task, Allowance allowance)
      : partitions_(partitions),
        task_(task),
        allowance_(allowance),
        first_key_(layout.schema.size() - partitions.output.target.dynamic_columns),
        last_key_(layout.schema.size() - 1),
        index_(layout),
        recoder_(layout, all_columns(first_key_), partitions.output.format.lines) {}

  void add(std::string_view block) {
    index_.scan(block);
    const Rows rows = recoder_.recode(index_);
    std::string_view previous;
    Entry* entry = nullptr;
    for (std::size_t row = 0; row < rows.count; ++row) {
      const std::string_view key = index_.fields(row, first_key_, last_key_);
      if (entry == nullptr || key != previous) entry = &find(key, row);
      previous = key;
      Buffer& waiting = entry->second->rows;
      const std::size_t capacity = waiting.capacity();
      const std::string_view line = rows[row];
      waiting.advance_to(copy_padded(waiting.room(line.size()), line.data(), line.size()));
      if (!entry->second->file) waiting_bytes_ += waiting.capacity() - capacity;
      if (waiting.size() >= block_bytes) unload(*entry->first, *entry->second);
    }
    if (waiting_bytes_ > allowance_.waiting_bytes) spill_all();
  }

  void finish(bool may_keep_rows) {
    for (Bucket* bucket : buckets()) {
      if (!bucket->file) continue;
      partitions_.write_out(*bucket, *bucket->file);
      bucket->file->finish();
      *bucket = {.written = true};
    }
    if (!may_keep_rows) spill_all();
  }

private:
  using Entry = std::pair<Partition*, Bucket*>;

  std::vector<Bucket*> buckets() const { return {std::from_range, entries_ | std::views::values | std::views::values}; }

  Entry& find(std::string_view key, std::size_t row) {
    if (const auto known = entries_.find(key); known != entries_.end()) return known->second;
    const TextFormat& format = index_.layout().format;
    std::string name = partitions_.output.target.partition;
    for (std::size_t column = first_key_; column <= last_key_; ++column) {
      const std::string_view field = index_.field(row, column);
      Buffer scratch;
      const std::string_view value = is_null_field(field, format) ? "" : unescaped(field, format, scratch);
      name += (name.empty() ? "" : "/") + partition_step(partitions_.output.schema[column].name, value);
    }
    return entries_.emplace(key, partitions_.find(name, task_)).first->second;
  }

  void unload(Partition& partition, Bucket& bucket) {
    if (!bucket.file) {
      waiting_bytes_ -= bucket.rows.capacity();
      if (allowance_.open_files == 0) {
        partitions_.spill(bucket);
        return;
      }
      --allowance_.open_files;
      partitions_.open_early(partition, bucket, task_);
    }
    partitions_.write_out(bucket, *bucket.file);
  }

  void spill_all() {
    for (Bucket* bucket : buckets()) {
      if (!bucket->file) partitions_.spill(*bucket);
    }
    waiting_bytes_ = 0;
  }

  Partitions& partitions_;
  std::size_t task_;
  Allowance allowance_;
  std::size_t first_key_;
  std::size_t last_key_;
  FieldIndex index_;
  Recoder recoder_;
  std::unordered_map<std::string, Entry, TextHash, std::equal_to<>> entries_;  ///< By the text of the key's fields.
  std::size_t waiting_bytes_ = 0;
};

}  // namespace

void check_partition_count(const plan::WriteFolder& target, std::size_t count, const std::string& name) {
  if (count <= target.max_partitions) return;
  throw Error(
      "the rows belong to more than {} partitions, the latest being {}\n"
      "  hint: the partition columns come last in the SELECT; if they do, raise hive.exec.max.dynamic.partitions",
      target.max_partitions, name);
}

void write_partitions(const Stream& stream, const PartitionedOutput& output, JobContext& context) {
  // An eighth of the budget is for waiting rows, and another for open files.
  constexpr std::uint64_t most_waiting_bytes = std::uint64_t{64} << 20;
  const std::uint64_t share = context.memory.total() / 8;
  const std::uint64_t file_bytes = output.format.writer_bytes + (2 * block_bytes);
  const std::size_t width = std::clamp<std::size_t>(stream.parts, 1, context.jobs);
  rlimit descriptors{};
  ::getrlimit(RLIMIT_NOFILE, &descriptors);
  const Allowance allowance{.waiting_bytes = std::min(share / width, most_waiting_bytes),
                            .open_files = std::min(share / file_bytes, descriptors.rlim_cur / 8) / width};
  const std::uint64_t taken = (allowance.waiting_bytes * width) + share;
  context.memory.take(taken);

  Partitions partitions(output, context);
  run_tasks(stream.parts, width, context.cancellation, [&](std::size_t part) {
    Splitter splitter(partitions, stream.layout, part, allowance);
    drain(stream, part, context.cancellation, [&](std::string_view block) { splitter.add(block); });
    splitter.finish(stream.parts == width);
  });
  partitions.write_the_rest(std::clamp<std::size_t>(2 * share / file_bytes, 1, context.jobs));
  context.memory.give_back(taken);
}

}  // namespace rowpipe
