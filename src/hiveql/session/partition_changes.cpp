#include <algorithm>
#include <ranges>
#include <set>

#include "base/log.hpp"
#include "catalog/partitions.hpp"
#include "catalog/table_transaction.hpp"
#include "hiveql/session/jobs.hpp"
#include "hiveql/session/partition_spec.hpp"
#include "hiveql/session/statements.hpp"
#include "hiveql/session/table_folders.hpp"
#include "hiveql/session/written_path.hpp"
#include "places/files.hpp"
#include "writes/replaceable.hpp"

namespace rowpipe::session {
namespace {

/// Commits what `change` does to a partitioned table.
void change_partitions(State& state, const ast::TableName& name, const std::function<void(const Table&)>& change) {
  state.commit(state.require_stored_rows(name).temporary, [&] {
    const Table table = state.require_stored_rows(name);
    require_partitioned(table, name.position);
    change(table);
  });
}

/// A relative path starts from the table's folder, as in Hive, unless only the current folder has it.
std::string partition_location(const Table& table, const ast::Path& path) {
  std::string plain = absolute_path(path);
  if (path.text.starts_with('/') || path.text.contains(":/")) return plain;
  const std::string inner = places::absolute(places::child(table.location, path.text));
  return places::status(plain) && !places::status(inner) ? plain : inner;
}

/// The folders between a partition's and its table's, from the inside out.
std::vector<std::string> parents_of(const Table& table, std::string folder) {
  std::vector<std::string> parents;
  while (folder.erase(folder.rfind('/')).starts_with(table.location + '/')) parents.push_back(folder);
  return parents;
}

/// Deletes the folders of dropped partitions, but for those that hold anything else. Returns their parents.
std::vector<std::string> remove_folders(State& state, const Table& table, const std::vector<Partition>& dropped) {
  const PartitionFolders kept(table, state.catalog().partitions(table));
  const InnerFolders inner(state, table.location);
  const plan::Job job = make_job(state);
  std::set<std::string> removed;
  std::vector<std::string> parents;
  for (const Partition& partition : dropped) {
    const std::string folder = partition.folder(table);
    if (!state.may_change(folder) || !places::status(folder) || !removed.insert(folder).second) continue;
    try {
      if (!kept.is_own(partition)) throw Error("{} lies outside the table's folder, or is shared", folder);
      inner.spare(folder);
      check_replaceable({.path = folder, .mode = plan::WriteFolder::Mode::table_replace}, job);
    } catch (const Error& error) {
      warn(formatted("{} is dropped, but its files are kept: {}", partition.name, first_line(error.what())));
      continue;
    }
    state.transaction().remove(folder, table.location);
    parents.append_range(parents_of(table, folder));
  }
  return parents;
}

/// How the folders differ from the catalog.
struct Differences {
  std::vector<Partition> unknown;
  std::vector<Partition> missing;
};

Differences compare(const Table& table, const FoundPartitions& found, const std::vector<Partition>& known) {
  const auto folder_of = [&](const Partition& partition) { return partition.folder(table); };
  const std::set found_folders(std::from_range, found.partitions | std::views::transform(folder_of));
  const std::set known_folders(std::from_range, known | std::views::transform(folder_of));
  Differences differences;
  for (const Partition& partition : found.partitions) {
    if (known_folders.contains(folder_of(partition))) continue;
    if (std::ranges::binary_search(known, partition.name, {}, &Partition::name) ||
        (!differences.unknown.empty() && differences.unknown.back().name == partition.name)) {
      warn(
          formatted("{} is left out, since the partition {} has another folder", folder_of(partition), partition.name));
    } else {
      differences.unknown.push_back(partition);
    }
  }
  for (const Partition& partition : known) {
    const std::string folder = folder_of(partition);
    if (!found_folders.contains(folder) && !places::status(folder)) differences.missing.push_back(partition);
  }
  return differences;
}

void report(const Table& table, const std::vector<Partition>& partitions, std::string_view finding) {
  constexpr std::size_t most_named = 100;
  if (partitions.empty()) return;
  std::string text = formatted("{}: {} {}", table.full_name(), counted(partitions.size(), "partition"), finding);
  for (const Partition& partition : partitions | std::views::take(most_named)) text += "\n  " + partition.name;
  log_line(partitions.size() > most_named ? text + "\n  ..." : text);
}

}  // namespace

void execute(State& state, const ast::AddPartitions& add) {
  change_partitions(state, add.table, [&](const Table& table) {
    std::vector<std::string> folders;
    for (const auto& [spec, location] : add.partitions) {
      const Partition partition{.name = named_partition(state, table, spec),
                                .location = location ? partition_location(table, *location) : ""};
      if (!state.catalog().find_partition(table, partition.name)) {
        state.catalog().put_partition(table, partition);
        folders.push_back(partition.folder(table));
      } else if (!add.if_not_exists) {
        throw ErrorAt(spec.position, "the partition {} already exists\n  hint: say IF NOT EXISTS", partition.name);
      }
    }
    for (const std::string& folder : folders) {
      if (make_missing_folder(state, folder) && !is_within(folder, table.location)) {
        state.note(formatted("Created the empty folder {}", folder));
      }
    }
  });
}

void execute(State& state, const ast::DropPartitions& drop) {
  std::vector<std::string> parents;
  change_partitions(state, drop.table, [&](const Table& table) {
    std::vector<Partition> dropped;
    for (const ast::PartitionSpec& spec : drop.partitions) {
      const std::vector<Partition> matches = matching_partitions(state, table, spec);
      if (matches.empty() && !drop.if_exists && !state.drops_missing_quietly()) {
        throw ErrorAt(spec.position, "{} has no such partition", table.full_name());
      }
      dropped.append_range(matches);
    }
    for (const Partition& partition : dropped) state.catalog().remove_partition(table, partition.name);
    if (owns_files(table) && !dropped.empty()) parents = remove_folders(state, table, dropped);
  });
  remove_if_empty(state, parents);
}

void execute(State& state, const ast::RenamePartition& rename) {
  std::vector<std::string> parents;
  change_partitions(state, rename.table, [&](const Table& table) {
    Catalog& catalog = state.catalog();
    const Partition old = existing_partition(state, table, rename.from);
    const std::string folder = old.folder(table);
    Partition renamed{.name = named_partition(state, table, rename.to), .location = folder, .serde = old.serde};
    if (catalog.find_partition(table, renamed.name)) {
      throw ErrorAt(rename.to.position, "the partition {} already exists", renamed.name);
    }
    if (table.kind == Table::Kind::managed && state.may_change(folder) && places::status(folder) &&
        PartitionFolders(table, catalog.partitions(table)).is_own(old)) {
      renamed.location = places::child(table.location, renamed.name);
      if (places::status(renamed.location)) {
        throw ErrorAt(rename.to.position, "cannot move the files to {}, which already exists", renamed.location);
      }
      state.transaction().move(folder, renamed.location);
      parents = parents_of(table, folder);
    }
    catalog.remove_partition(table, old.name);
    catalog.put_partition(table, renamed);
  });
  remove_if_empty(state, parents);
}

void execute(State& state, const ast::CheckPartitions& check) {
  const Table listed = state.require_stored_rows(check.table);
  if (listed.partition_columns == 0) return;
  state.transaction().release_inputs();
  const FoundPartitions found = find_partition_folders(listed);
  if (!found.strays.empty()) {
    warn(formatted("left out what is no partition's folder in {}: {}{}", listed.location, printable(found.strays[0]),
                   found.strays.size() > 1 ? formatted(" and {} more", found.strays.size() - 1) : ""));
  }
  const std::vector<Partition> known = state.catalog().partitions(listed);
  const auto [unknown, missing] = compare(listed, found, known);
  if ((check.add && !unknown.empty()) || (check.drop && !missing.empty())) {
    change_partitions(state, check.table, [&](const Table& table) {
      Catalog& catalog = state.catalog();
      if (table.location != listed.location || table.schema != listed.schema || catalog.partitions(table) != known) {
        throw WriteConflict("{} was changed by another job", table.full_name());
      }
      for (const Partition& partition : check.add ? std::span(unknown) : std::span<const Partition>{}) {
        catalog.put_partition(table, partition);
      }
      for (const Partition& partition : check.drop ? std::span(missing) : std::span<const Partition>{}) {
        catalog.remove_partition(table, partition.name);
      }
    });
  }
  report(listed, unknown, check.add ? "added" : "not in the catalog");
  report(listed, missing, check.drop ? "dropped" : "with no folder");
}

}  // namespace rowpipe::session
