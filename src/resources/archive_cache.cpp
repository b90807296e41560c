#include "resources/archive_cache.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "base/buffer.hpp"
#include "base/cache_folder.hpp"
#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/guardian.hpp"
#include "resources/archive_store.hpp"
#include "resources/archive_tree.hpp"
#include "resources/cache_entries.hpp"
#include "resources/unpack.hpp"

namespace rowpipe::resources {
namespace {

/// Goes into every digest. Change it with the store's layout or the rules of unpacking.
constexpr std::string_view layout_version = "1";

struct stat status_of(const File& file) {
  struct stat status{};
  if (::fstat(file.descriptor(), &status) != 0) throw_errno("examine", file.name());
  return status;
}

std::string read_digest(const File& archive, const Cancellation& cancellation) {
  constexpr std::uint64_t block_bytes = 256 << 10;
  Buffer block(block_bytes);
  Digest digest;
  digest.add(layout_version);
  const std::uint64_t size = archive.size();
  for (std::uint64_t done = 0; done < size; done += block_bytes) {
    cancellation.check();
    const std::size_t count = std::min(block_bytes, size - done);
    archive.read_at(block.data(), count, done);
    digest.add({block.data(), count});
  }
  return digest.name();
}

std::string digest_of(const File& archive, const struct stat& status, const fs::path& cache,
                      const Cancellation& cancellation) {
  const fs::path note = cache / "seen" / formatted("{:016x}", checksum_of(archive.name()));
  const std::string stamp = formatted("{}-{}-{}-", layout_version, status.st_dev, stamp_of(status));
  std::error_code ignored;  // A lost note costs only time.
  if (const std::string text = fs::read_symlink(note, ignored); text.starts_with(stamp)) {
    return text.substr(stamp.size());
  }
  // A file written within a tick of the file system's clock could change again and keep its stamp.
  constexpr std::time_t coarsest_tick_seconds = 2;
  const bool settled = std::time(nullptr) > status.st_ctim.tv_sec + coarsest_tick_seconds;
  std::string digest = read_digest(archive, cancellation);
  if (settled) {
    fs::create_directory(note.parent_path(), ignored);
    fs::remove(note, ignored);
    fs::create_symlink(stamp + digest, note, ignored);
  }
  return digest;
}

void check_unchanged(const File& archive, const struct stat& before) {
  if (stamp_of(status_of(archive)) != stamp_of(before))
    throw Error("{} changed while it was being unpacked", archive.name());
}

ArchiveStore make_store(const File& archive, const fs::path& entry, const Cancellation& cancellation) {
  const struct stat status = status_of(archive);
  const fs::path cache = entry.parent_path();
  const std::string prefix = formatted("{}{}-", partial_prefix, entry.filename().native());
  for (const fs::path& leftover : paths_in(cache, prefix)) remove_tree(leftover);
  const ScratchPath partial(cache / (prefix + random_name()));
  ArchiveStore store{.file = File::open(partial.path(), O_RDWR | O_CREAT | O_EXCL), .origin = archive.name()};
  store.members = unpack(archive, store.file, cancellation);
  check_unchanged(archive, status);
  store.append_index();
  fs::create_directory(entry);
  fs::rename(partial.path(), entry / "store");
  return store;
}

ArchiveStore copy_store(const fs::path& store, const fs::path& entry) {
  const ScratchPath partial(entry.parent_path() /
                            formatted("{}{}-{}", partial_prefix, entry.filename().native(), random_name()));
  fs::copy_file(store, partial.path());
  fs::create_directory(entry);
  fs::rename(partial.path(), entry / "store");
  std::optional<ArchiveStore> copy = ArchiveStore::open(entry / "store");
  if (!copy) throw Error("{} is damaged", store.native());
  return *std::move(copy);
}

/// `make` is called only if the entry has no store yet.
ArchiveLease lease(const fs::path& entry, const std::function<ArchiveStore()>& make, Cancellation& cancellation) {
  const std::uint64_t limit = cache_limit();
  EntryLocks locks(entry);
  locks.set(EntryLocks::users, F_RDLCK, cancellation);
  std::optional<ArchiveStore> store = ArchiveStore::open(entry / "store");
  if (!store) {
    locks.set(EntryLocks::unpacker, F_WRLCK, cancellation);
    store = ArchiveStore::open(entry / "store");
    if (!store) store = make();
    locks.set(EntryLocks::unpacker, F_UNLCK, cancellation);
  }
  off_t tree = 0;
  while (!locks.try_set(EntryLocks::first_tree + tree, F_WRLCK)) ++tree;
  fs::path folder = entry / formatted("{}{}", tree_prefix, tree);
  const bool grows = !fs::exists(folder);
  restore_tree(*store, folder, cancellation);
  fs::last_write_time(entry, fs::file_time_type::clock::now());
  if (grows) trim_cache(limit);
  return {.locks = std::move(locks).release(), .folder = std::move(folder)};
}

}  // namespace

ArchiveLease lease_archive(const fs::path& path, Cancellation& cancellation) {
  const File archive = File::open(path);
  const struct stat status = status_of(archive);
  const fs::path cache = private_cache_folder("unpacked");
  const fs::path entry = cache / digest_of(archive, status, cache, cancellation);
  const auto make = [&] {
    check_unchanged(archive, status);
    return make_store(archive, entry, cancellation);
  };
  return lease(entry, make, cancellation);
}

ArchiveLease lease_built(std::string_view recipe, const std::function<File()>& build, Cancellation& cancellation) {
  Digest digest;
  digest.add(formatted("recipe {} {}", layout_version, recipe));
  const fs::path entry = private_cache_folder("unpacked") / digest.name();
  return lease(entry, [&] { return make_store(build(), entry, cancellation); }, cancellation);
}

fs::path store_of(const ArchiveLease& lease) { return lease.folder.parent_path() / "store"; }

ArchiveLease lease_stored(const fs::path& store, Cancellation& cancellation) {
  const File file = File::open(store);
  const fs::path cache = private_cache_folder("unpacked");
  const fs::path entry = cache / digest_of(file, status_of(file), cache, cancellation);
  return lease(entry, [&] { return copy_store(store, entry); }, cancellation);
}

}  // namespace rowpipe::resources
