#pragma once

#include <functional>
#include <string_view>

#include "base/cancellation.hpp"
#include "base/file.hpp"

/// The user's cache of archives, which any number of jobs share:
///
///     unpacked/locks             never removed; each lock is a byte of it, which a process's death releases
///     unpacked/seen/PATH_DIGEST  an archive's stamp and digest, so that an unchanged one is not read again
///     unpacked/DIGEST/store      see ArchiveStore
///     unpacked/DIGEST/tree-N     as many as jobs have needed at once
namespace rowpipe::resources {

/// A folder that holds an archive as shipped, and that no other job uses while this lives.
struct ArchiveLease {
  File locks;
  fs::path folder;
};

ArchiveLease lease_archive(const fs::path& path, Cancellation& cancellation);

/// The same for an archive that is known by its `recipe`. `build` makes it if the cache has none, in one job only;
/// the file's name is what the cache lists.
ArchiveLease lease_built(std::string_view recipe, const std::function<File()>& build, Cancellation& cancellation);

/// The one file from which the lease's folder was made.
fs::path store_of(const ArchiveLease& lease);

/// The same for such a file from another machine's cache.
ArchiveLease lease_stored(const fs::path& store, Cancellation& cancellation);

}  // namespace rowpipe::resources
