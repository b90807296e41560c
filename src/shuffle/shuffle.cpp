#include "shuffle/shuffle.hpp"

#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "shuffle/halves.hpp"
#include "shuffle/key_ranges.hpp"
#include "shuffle/pair_keys.hpp"
#include "shuffle/record_sort.hpp"
#include "shuffle/run_builder.hpp"
#include "stream/recoder.hpp"

namespace rowpipe {
namespace {

constexpr std::size_t least_run_bytes = std::size_t{64} << 10;

/// What one task may hold besides finished runs: a run being built, or the buffers of a merge.
std::uint64_t task_bytes(const JobContext& context) { return context.memory.total() / (8 * context.jobs); }

/// How many of the first sort keys ranges must not divide; nothing if ranges could divide a group.
std::optional<std::size_t> grouped_keys(const plan::Shuffle& step) {
  if (step.pairs || step.aligned) return std::nullopt;
  if (step.distribute.empty()) return step.sort.size();
  const auto leading = std::span(step.sort).first(std::min(step.distribute.size(), step.sort.size()));
  const auto is_distributed = [&](const plan::SortKey& sorted) {
    return std::ranges::any_of(step.distribute, [&](const plan::SortKey& key) {
      return key.column == sorted.column && (!key.numeric_text || sorted.numeric_text);
    });
  };
  if (step.parts || leading.empty() || !std::ranges::all_of(leading, is_distributed)) return std::nullopt;
  return leading.size();
}

/// Parts are ranges of the sort order where that keeps groups whole, since ranges can be balanced once the rows are
/// known. Otherwise a hash picks the part: Hive's own, if the user chose how many there are.
KeyRecipe choose_recipe(plan::Shuffle step, const Stream& input, std::size_t parts, bool may_be_ranges) {
  check_reducer_count(parts);
  for (auto* keys : {&step.sort, &step.distribute}) {
    for (plan::SortKey& key : *keys) key.column = input.columns[key.column];
  }
  KeyRecipe recipe{.sort = step.sort, .distribute = step.distribute, .parts = parts, .pairs = step.pairs};
  if (const std::optional<std::size_t> grouped = grouped_keys(step); grouped && may_be_ranges) {
    recipe.grouped = *grouped;
  } else if (step.pairs) {
    recipe.hash = KeyRecipe::Hash::hadoop;
  } else if (parts > 1) {
    recipe.hash = step.parts && !step.aligned ? KeyRecipe::Hash::hive : KeyRecipe::Hash::even;
  }
  return recipe;
}

void sort_rows(RowSource& source, RunBuilder& builder, const KeyRecipe& recipe, const Layout& layout,
               const ShuffleOutput& output, const Cancellation& cancellation) {
  FieldIndex index(layout);
  Recoder recoder(layout, output.columns, output.format);
  KeyEncoder encoder(recipe);
  std::uint64_t rows = 0;
  try {
    for (std::string_view block = source.next(); !block.empty(); block = source.next()) {
      cancellation.check();
      index.scan(block);
      const auto keys = encoder.encode(index);
      builder.add(recoder.recode(index), keys, encoder.bytes());
      rows += index.rows();
    }
  } catch (const MalformedKey& fault) {
    rows += fault.row;
    const Locator locator = source.locator();
    const std::optional<RowPlace> place = locator ? locator(rows) : std::nullopt;
    throw Error("{}: {}\n  row: {}\n  hint: {}",
                place ? formatted("{}, {} {}", place->file, place->unit, place->number) : source.origin(), fault.what(),
                printable(split(index.original_rows()[fault.row], '\n')[0]),
                place && place->number == 1 ? "if that line names the columns, give --header"
                                            : "a number is written as 1234.5; without :num, the column sorts as text");
  }
}

void sort_pairs(RowSource& source, RunBuilder& builder, const plan::PairKeys& pairs, std::size_t parts,
                const Cancellation& cancellation) {
  PairIndex index(pairs.format);
  PairKeyEncoder encoder(pairs, parts);
  for (std::string_view block = source.next(); !block.empty(); block = source.next()) {
    cancellation.check();
    index.scan(block);
    const auto keys = encoder.encode(index);
    builder.add(index.rows(), keys, encoder.bytes());
  }
}

Runs build_runs(const KeyRecipe& recipe, const Stream& input, const ShuffleOutput& output, JobContext& context) {
  const std::size_t run_bytes = std::clamp<std::uint64_t>(task_bytes(context), least_run_bytes, most_run_bytes);
  const std::size_t width = std::min(input.parts, context.jobs);
  // This leaves room for the merge and for a shuffle after it, when the finished runs have taken all the rest.
  const std::uint64_t reserve = 3 * run_bytes * context.jobs;
  context.memory.take(reserve);
  std::vector<Runs> runs(input.parts);
  std::atomic<std::size_t> next_part = 0;
  run_tasks(width, width, context.cancellation, [&](std::size_t) {
    // Writes to one file wait for each other.
    RunBuilder builder(run_bytes, output.limit, context.memory, std::make_shared<SpillFile>(context.temp_dir));
    for (std::size_t part = next_part++; part < input.parts; part = next_part++) {
      const std::unique_ptr<RowSource> source = input.open(part);
      if (recipe.pairs) {
        sort_pairs(*source, builder, *recipe.pairs, recipe.parts, context.cancellation);
      } else {
        sort_rows(*source, builder, recipe, input.layout, output, context.cancellation);
      }
      runs[part] = builder.finish();
    }
  });
  context.memory.give_back(reserve);
  return runs | std::views::join | std::views::as_rvalue | std::ranges::to<Runs>();
}

SortedRuns sort_by(const KeyRecipe& recipe, const Stream& input, ShuffleOutput output, JobContext& context) {
  for (std::size_t& column : output.columns) column = input.columns[column];
  return {.layout = recoded_layout({.layout = input.layout, .columns = output.columns}, output.format),
          .runs = build_runs(recipe, input, output, context)};
}

/// How many of the first runs one merge can read within its buffers, which must hold each run's largest record.
std::size_t mergeable(std::span<const std::unique_ptr<const Run>> runs, const JobContext& context) {
  constexpr std::size_t fewest = 4;
  std::uint64_t total = 0;
  std::uint64_t largest = 0;
  for (std::size_t count = 0; count < runs.size(); ++count) {
    if (runs[count]->spilled()) {
      const std::uint64_t needed = std::max(runs[count]->largest_record(), Merger::least_buffer_bytes);
      total += needed;
      largest = std::max(largest, needed);
    }
    const bool full = total - largest > task_bytes(context) && count >= (largest > most_run_bytes ? 2 : fewest);
    if (full || count == Merger::most_runs) return count;
  }
  return runs.size();
}

/// Merges neighbouring runs until one merge can read all that are left.
void narrow(Runs& runs, JobContext& context) {
  while (mergeable(runs, context) < runs.size()) {
    std::vector<std::span<std::unique_ptr<const Run>>> groups;
    for (std::span rest(runs); !rest.empty(); rest = rest.subspan(groups.back().size())) {
      groups.push_back(rest.first(mergeable(rest, context)));
    }
    const auto file = std::make_shared<SpillFile>(context.temp_dir);
    Runs merged(groups.size());
    run_tasks(groups.size(), context.jobs, context.cancellation, [&](std::size_t group) {
      std::uint64_t size = 0;
      std::uint64_t weight = 0;
      for (const auto& run : groups[group]) {
        size += run->size();
        weight += run->weight();
      }
      RunWriter writer(size, weight, context.memory, file);
      Merger merger(groups[group], {}, task_bytes(context));
      while (merger.copy_records(writer, block_bytes)) context.cancellation.check();
      merged[group] = writer.finish();
      for (const auto& run : groups[group]) run->discard();
    });
    runs = std::move(merged);
  }
}

/// At most `count` groups of neighbouring runs, of about equal weight.
std::vector<Runs> share_out(Runs runs, std::size_t count) {
  std::uint64_t total = 0;
  for (const auto& run : runs) total += run->weight();
  std::vector<Runs> groups(1);
  for (std::uint64_t before = 0; auto& run : runs) {
    const bool full = before + (run->weight() / 2) > total / count * groups.size();
    if (full && groups.size() < count && !groups.back().empty()) groups.emplace_back();
    before += run->weight();
    groups.back().push_back(std::move(run));
  }
  return groups;
}

/// A range of keys in some runs.
struct Slice {
  std::shared_ptr<const Runs> runs;
  KeyRange range;
};

class SortedPart : public RowSource {
public:
  SortedPart(Slice slice, std::string origin, const JobContext& context)
      : slice_(std::move(slice)), origin_(std::move(origin)), context_(context) {}

  std::string_view next() override {
    context_.cancellation.check();
    if (!merger_) merger_.emplace(*slice_.runs, slice_.range, task_bytes(context_));
    block_.clear();
    if (!abandoned_) merger_->read_rows(block_);
    return block_.view();
  }

  void abandon() override { abandoned_ = true; }
  std::string origin() const override { return origin_; }

private:
  Slice slice_;
  std::string origin_;
  const JobContext& context_;
  std::atomic<bool> abandoned_ = false;
  std::optional<Merger> merger_;
  Buffer block_;
};

}  // namespace

void check_reducer_count(std::size_t parts) {
  if (parts > most_shuffle_parts) throw Error("{} reducers are more than the limit of {}", parts, most_shuffle_parts);
}

bool keeps_groups_in_ranges(const plan::Shuffle& step) { return grouped_keys(step).has_value(); }

SortedRuns sort_runs(const plan::Shuffle& step, const Stream& input, const ShuffleOutput& output,
                     std::optional<std::size_t> hashed_parts, JobContext& context) {
  return sort_by(choose_recipe(step, input, hashed_parts.value_or(1), !hashed_parts), input, output, context);
}

Merger merge_records(Runs& runs, JobContext& context) {
  narrow(runs, context);
  return {runs, {}, task_bytes(context)};
}

Stream merge_rows(SortedRuns sorted, const std::string& origin, JobContext& context) {
  narrow(sorted.runs, context);
  std::uint64_t bytes = 0;
  for (const auto& run : sorted.runs) bytes += run->size();
  const auto open = [runs = std::make_shared<const Runs>(std::move(sorted.runs)), origin, &context](std::size_t) {
    return std::make_unique<SortedPart>(Slice{.runs = runs}, origin, context);
  };
  return {.layout = sorted.layout,
          .columns = all_columns(sorted.layout.schema.size()),
          .open = open,
          .shuffled = true,
          .bytes = bytes};
}

Stream shuffle(const plan::Shuffle& step, const Stream& input, const ShuffleOutput& output, JobContext& context) {
  // An aligned one's size may not count, as the shuffle that it is to meet has another.
  const std::size_t usual_parts = step.aligned ? context.jobs : context.parts_for(input.bytes);
  const KeyRecipe recipe = choose_recipe(step, input, step.local ? 1 : step.parts.value_or(usual_parts), true);
  auto [layout, built] = sort_by(recipe, input, output, context);
  std::uint64_t bytes = 0;
  for (const auto& run : built) bytes += run->row_bytes();
  bytes = std::max(bytes, input.bytes);
  const auto slices = std::make_shared<std::vector<Slice>>();
  for (Runs& group : share_out(std::move(built), step.local ? context.parts_for(bytes) : 1)) {
    narrow(group, context);
    const auto runs = std::make_shared<const Runs>(std::move(group));
    const bool balanced = recipe.hash == KeyRecipe::Hash::none && !step.local && !step.aligned;
    for (KeyRange& range : balanced ? balanced_ranges(samples_of(*runs), step.parts.value_or(context.parts_for(bytes)))
                                    : hashed_ranges(recipe.parts)) {
      slices->emplace_back(runs, std::move(range));
    }
  }
  const auto open = [slices, &context](std::size_t part) {
    return std::make_unique<SortedPart>((*slices)[part],
                                        formatted("part {} of {} from the shuffle", part + 1, slices->size()), context);
  };
  return {.layout = layout,
          .columns = all_columns(output.columns.size()),
          .parts = slices->size(),
          .open = open,
          .shuffled = true,
          .bytes = bytes};
}

}  // namespace rowpipe
