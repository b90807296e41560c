#include <algorithm>
#include <limits>
#include <map>
#include <span>
#include <thread>

#include "relational/aggregate_function.hpp"

// DuckDB's own list() cannot spill, and with ORDER BY it takes kilobytes for each group. Here a group's state is
// only the two ends of a chain of segments in an Arena.
namespace rowpipe::relational {
namespace {

const Type bytes_type{.kind = Kind::binary};
const Type place_type{.kind = Kind::bigint};

const Type& list_type() {
  static const Type type{.kind = Kind::array, .members = {bytes_type}};
  return type;
}

struct Item {
  std::int64_t place;
  std::string_view bytes;
};

/// Followed by its items, each a place, a size and the bytes.
struct Segment {
  static constexpr std::size_t item_overhead = sizeof(std::int64_t) + sizeof(std::uint32_t);

  Segment* next = nullptr;
  std::uint32_t used = 0;
  std::uint32_t capacity = 0;

  char* data() { return reinterpret_cast<char*>(this + 1); }

  void add(Item item) {
    const auto size = static_cast<std::uint32_t>(item.bytes.size());
    std::memcpy(data() + used, &item.place, sizeof item.place);
    std::memcpy(data() + used + sizeof item.place, &size, sizeof size);
    item.bytes.copy(data() + used + item_overhead, size);
    used += item_overhead + size;
  }

  /// Returns the item at `offset`, and moves that past it.
  Item read(std::size_t& offset) {
    Item item{};
    std::uint32_t size = 0;
    std::memcpy(&item.place, data() + offset, sizeof item.place);
    std::memcpy(&size, data() + offset + sizeof item.place, sizeof size);
    item.bytes = {data() + offset + item_overhead, size};
    offset += item_overhead + size;
    return item;
  }
};

struct Group {
  Segment* first = nullptr;
  Segment* last = nullptr;

  const Segment* start() const { return first; }

  void absorb(const Group& other) {
    if (other.first == nullptr) return;
    (last == nullptr ? first : last->next) = other.first;
    last = other.last;
  }

  void add(Item item, Arena::Lease& lease) {
    constexpr std::size_t most_spare_bytes = 16'384;
    const std::size_t needed = Segment::item_overhead + item.bytes.size();
    const auto lacks_room = [&] { return last == nullptr || last->capacity - last->used < needed; };
    while (last != nullptr && last->next != nullptr && lacks_room()) last = last->next;
    if (lacks_room()) {
      const std::size_t doubled = last == nullptr ? 0 : std::min(std::size_t{2} * last->capacity, most_spare_bytes);
      const std::size_t capacity = (std::max(needed, doubled) + 7) / 8 * 8;
      auto* segment =
          new (lease.allocate(sizeof(Segment) + capacity)) Segment{.capacity = static_cast<std::uint32_t>(capacity)};
      absorb({segment, segment});
    }
    last->add(item);
  }

  /// Keeps the segments for later items.
  void clear() {
    for (Segment* segment = first; segment != nullptr; segment = segment->next) segment->used = 0;
    last = first;
  }

  void append_to(std::vector<Item>& items) const {
    for (Segment* segment = first; segment != nullptr; segment = segment->next) {
      for (std::size_t offset = 0; offset < segment->used;) items.push_back(segment->read(offset));
    }
  }

  /// Whether one of the first few items has these bytes and comes no later.
  bool starts_with_repeat_of(Item item) const {
    int left = 64;
    for (Segment* segment = first; segment != nullptr && left > 0; segment = segment->next) {
      for (std::size_t offset = 0; offset < segment->used && left > 0; --left) {
        const Item known = segment->read(offset);
        if (known.bytes == item.bytes && known.place <= item.place) return true;
      }
    }
    return false;
  }
};

template <class Visit>
void for_each_item(duckdb_data_chunk input, Visit visit) {
  const functions::ColumnView values = view_of(api().duckdb_data_chunk_get_vector(input, 0), bytes_type);
  const functions::ColumnView places = view_of(api().duckdb_data_chunk_get_vector(input, 1), place_type);
  const std::size_t rows = api().duckdb_data_chunk_get_size(input);
  for (std::size_t row = 0; row < rows; ++row) {
    if (values.is_null(row)) continue;
    visit(row,
          Item{.place = places.is_null(row) ? std::numeric_limits<std::int64_t>::max() : places.get<std::int64_t>(row),
               .bytes = values.get<std::string_view>(row)});
  }
}

/// With many groups, each of these segments is a miss in the cache. Asked for at once, they arrive side by side.
template <class State, class Choose>
void prefetch(std::span<duckdb_aggregate_state> states, Choose segment_of) {
  for (duckdb_aggregate_state state : states) __builtin_prefetch(segment_of(state_of<State>(state)));
}

template <bool skips_repeats>
void update(duckdb_function_info info, duckdb_data_chunk input, duckdb_aggregate_state* states) {
  attempt(info, [&](Arena& arena) {
    Arena::Lease lease(arena);
    prefetch<Group>({states, api().duckdb_data_chunk_get_size(input)}, [](const Group& group) { return group.last; });
    for_each_item(input, [&](std::size_t row, Item item) {
      auto& group = state_of<Group>(states[row]);
      if (!skips_repeats || !group.starts_with_repeat_of(item)) group.add(item, lease);
    });
  });
}

void add_list(std::vector<Item>& items, functions::ColumnBuilder& lists) {
  if (!std::ranges::is_sorted(items, {}, &Item::place)) std::ranges::stable_sort(items, {}, &Item::place);
  for (const Item& item : items) lists.member(0).add(item.bytes);
  items.empty() ? lists.add_null() : lists.end_list();
}

/// Walks the first few segments of all the chains in step.
template <class State>
void prefetch_chains(std::span<duckdb_aggregate_state> states) {
  constexpr int depth = 8;
  std::vector<const Segment*> segments;
  for (duckdb_aggregate_state state : states) segments.push_back(state_of<State>(state).start());
  for (int step = 0; step < depth; ++step) {
    std::erase(segments, nullptr);
    for (const Segment*& segment : segments) {
      __builtin_prefetch(segment + 4);
      segment = segment->next;
    }
  }
}

template <class State>
void finalize(duckdb_function_info info, duckdb_aggregate_state* states, duckdb_vector result, idx_t count,
              idx_t /*offset*/) {
  attempt(info, [&](Arena& /*arena*/) {
    functions::ColumnBuilder lists(list_type());
    std::vector<Item> items;
    prefetch_chains<State>({states, count});
    for (idx_t i = 0; i < count; ++i) {
      items.clear();
      state_of<State>(states[i]).append_to(items);
      add_list(items, lists);
    }
    copy_into(result, lists);
  });
}

struct FoldingGroup {
  static constexpr std::int64_t least_room = 8192;

  Group folded;
  Group fresh;
  std::int64_t room = least_room;  ///< The bytes that `fresh` may yet take.

  const Segment* start() const { return fresh.first; }
  void absorb(const FoldingGroup& other) {
    folded.absorb(other.folded);
    fresh.absorb(other.fresh);
  }
  void append_to(std::vector<Item>& items) const {
    folded.append_to(items);
    fresh.append_to(items);
  }
};

/// One thread's kernel, and its scratch space.
struct Folder {
  std::unique_ptr<functions::Kernel> kernel;
  std::vector<Item> items;
  functions::ColumnBuilder lists{list_type()};
  functions::ColumnBuilder results{bytes_type};

  /// A folded value takes the place of the first that went into it.
  void fold(std::span<FoldingGroup* const> groups, Arena::Lease& lease) {
    std::vector<std::int64_t> places;
    lists.clear();
    results.clear();
    for (const FoldingGroup* group : groups) {
      items.clear();
      group->fresh.append_to(items);
      add_list(items, lists);
      places.push_back(items[0].place);
    }
    kernel->run(std::array{lists.view()}, groups.size(), results);
    const functions::ColumnView values = results.view();
    for (std::size_t row = 0; row < groups.size(); ++row) {
      const auto bytes = values.get<std::string_view>(row);
      groups[row]->folded.add({.place = places[row], .bytes = bytes}, lease);
      groups[row]->fresh.clear();
      groups[row]->room = std::max(FoldingGroup::least_room, 4 * std::ssize(bytes));
    }
  }
};

struct Folders {
  functions::BoundKernel model;
  std::mutex mutex;
  std::map<std::thread::id, Folder> by_thread;

  Folder& own(const std::stop_token& stop) {
    const std::scoped_lock lock(mutex);
    Folder& folder = by_thread[std::this_thread::get_id()];
    if (!folder.kernel) folder.kernel = model.kernel->clone();
    folder.kernel->watch(stop);
    return folder;
  }
};

void update_and_fold(duckdb_function_info info, duckdb_data_chunk input, duckdb_aggregate_state* states) {
  attempt(info, [&](Arena& arena) {
    Arena::Lease lease(arena);
    std::vector<FoldingGroup*> full;
    prefetch<FoldingGroup>({states, api().duckdb_data_chunk_get_size(input)},
                           [](const FoldingGroup& group) { return group.fresh.last; });
    for_each_item(input, [&](std::size_t row, Item item) {
      auto& group = state_of<FoldingGroup>(states[row]);
      group.fresh.add(item, lease);
      const bool had_room = group.room > 0;
      group.room -= static_cast<std::int64_t>(Segment::item_overhead + item.bytes.size());
      if (had_room && group.room <= 0) full.push_back(&group);
    });
    if (full.empty()) return;
    static_cast<Folders*>(info_of(info).own.get())->own(arena.context().cancellation.token()).fold(full, lease);
  });
}

void add(duckdb_connection connection, Arena& arena, const char* name, duckdb_aggregate_update_t on_rows) {
  register_aggregate<Group>(connection, arena,
                            {.name = name,
                             .parameters = {bytes_type, place_type},
                             .result = list_type(),
                             .update = on_rows,
                             .finalize = finalize<Group>});
}

}  // namespace

void register_gather(duckdb_connection connection, Arena& arena) {
  add(connection, arena, "gather", update<false>);
  add(connection, arena, "gather_for_set", update<true>);
}

void register_folding(duckdb_connection connection, Arena& arena, const std::string& name,
                      functions::BoundKernel folder) {
  register_aggregate<FoldingGroup>(connection, arena,
                                   {.name = name.c_str(),
                                    .parameters = {bytes_type, place_type},
                                    .result = list_type(),
                                    .update = update_and_fold,
                                    .finalize = finalize<FoldingGroup>,
                                    .own = std::make_shared<Folders>(std::move(folder))});
}

}  // namespace rowpipe::relational
