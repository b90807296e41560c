#include "resources/unpack.hpp"

#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <ctime>
#include <future>
#include <map>
#include <optional>

#include "base/archive_reader.hpp"
#include "base/buffer.hpp"
#include "base/decompressor.hpp"
#include "base/digest.hpp"
#include "base/error.hpp"

namespace rowpipe::resources {
namespace {

using Kind = Member::Kind;

constexpr std::uint64_t most_gibibytes = 64;
constexpr std::size_t most_members = 1'000'000;
constexpr std::size_t most_path_bytes = 2048;
constexpr std::size_t most_listed_bytes = std::size_t{256} << 20U;
constexpr std::size_t block_bytes = 256 << 10;

/// libarchive gives names in the thread's locale, and none that the "C" locale cannot spell.
class Utf8Locale {
public:
  Utf8Locale() : previous_(::uselocale(locale())) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { ::uselocale(previous_); }

private:
  static locale_t locale() {
    static auto* const utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return utf8;
  }

  locale_t previous_;
};

/// Gathers members under safe paths. A later member replaces an earlier one of its name, as with tar.
class Listing {
public:
  explicit Listing(std::string archive_name) : archive_name_(std::move(archive_name)) {
    entries_.emplace("", implied_folder());
  }

  void add(std::string_view name, const Member::Facts& facts, std::string target = {}) {
    if (target.size() > most_path_bytes) refuse(name, formatted("links to a path of over {} bytes", most_path_bytes));
    place(name, {.facts = facts, .target = std::move(target), .identity = count_});
  }

  void add_hard_link(std::string_view name, std::string_view target) {
    const auto found = entries_.find(safe_path(target));
    if (found == entries_.end() || found->second.facts.kind == Kind::folder) {
      refuse(name, formatted("is a hard link to {}, which is no earlier file of the archive", printable(target)));
    }
    place(name, found->second);
  }

  Members finish() && {
    Members members;
    std::map<std::size_t, std::size_t> first_with_identity;
    for (auto& [path, entry] : entries_) {
      Member member{.path = path, .target = std::move(entry.target), .facts = entry.facts};
      if (member.facts.kind == Kind::file) {
        if (const auto [first, fresh] = first_with_identity.emplace(entry.identity, members.size()); !fresh) {
          member.facts.kind = Kind::hard_link;
          member.target = members[first->second].path;
        }
      }
      members.push_back(std::move(member));
    }
    return members;
  }

private:
  struct Entry {
    Member::Facts facts;
    std::string target;
    std::size_t identity = 0;  ///< Shared by the names of one file.
  };

  static Entry implied_folder() { return {.facts = {.modified_seconds = std::time(nullptr)}}; }

  [[noreturn]] void refuse(std::string_view name, std::string_view fault) const {
    throw Error("cannot unpack {}: its member {} {}", archive_name_, printable(name), fault);
  }

  /// Drops a leading "/", as tar does.
  std::string safe_path(std::string_view name) const {
    if (name.size() > most_path_bytes) refuse(name, formatted("has a path of more than {} bytes", most_path_bytes));
    std::string path;
    for (const std::string_view part : split(name, '/')) {
      if (part == "..") refuse(name, "has \"..\" in its path, and could land outside the archive's folder");
      if (part.empty() || part == ".") continue;
      if (!path.empty()) path += '/';
      path += part;
    }
    return path;
  }

  /// `bytes` are those of its path and its target, which stay in memory.
  void count_member(std::size_t bytes) {
    listed_bytes_ += bytes;
    if (listed_bytes_ > most_listed_bytes) {
      throw Error("cannot unpack {}: its members' paths add up to more than the limit of {} MiB", archive_name_,
                  most_listed_bytes >> 20U);
    }
    if (++count_ > most_members) {
      throw Error("cannot unpack {}: it has more than the limit of {} members", archive_name_, most_members);
    }
  }

  void add_parents(std::string_view path) {
    std::string_view parent = path;
    for (std::size_t slash = parent.rfind('/'); slash != std::string_view::npos; slash = parent.rfind('/')) {
      parent = parent.substr(0, slash);
      const auto [entry, fresh] = entries_.emplace(parent, implied_folder());
      if (fresh) {
        count_member(parent.size());
        continue;
      }
      const Kind kind = entry->second.facts.kind;
      if (kind == Kind::folder) return;
      refuse(path, kind == Kind::file ? formatted("lies under the file {}", printable(parent))
                                      : formatted("lies under the link {}, and could land outside the archive's folder",
                                                  printable(parent)));
    }
  }

  void place(std::string_view name, Entry entry) {
    const std::string path = safe_path(name);
    count_member(path.size() + entry.target.size());
    add_parents(path);
    const auto earlier = entries_.find(path);
    if (earlier != entries_.end() && earlier->second.facts.kind == Kind::folder && entry.facts.kind != Kind::folder) {
      refuse(name, "would replace a folder");
    }
    entries_.insert_or_assign(path, std::move(entry));
  }

  std::string archive_name_;
  std::map<std::string, Entry> entries_;
  std::size_t count_ = 0;
  std::size_t listed_bytes_ = 0;
};

class Unpacker {
public:
  Unpacker(const File& archive, const File& contents, const Cancellation& cancellation)
      : archive_(archive),
        contents_(contents),
        cancellation_(cancellation),
        reader_("unpack " + archive.name()),
        listing_(archive.name()) {
    struct statvfs disk{};
    if (::fstatvfs(contents.descriptor(), &disk) != 0) throw_errno("examine", contents.name());
    if (disk.f_blocks > 0) free_bytes_ = disk.f_bavail * disk.f_frsize;  // Some file systems give no figures.
  }

  Members run() && {
    open();
    while (archive_entry* entry = next_entry()) add(entry);
    check_end();
    contents_.write(pending_.view());
    return std::move(listing_).finish();
  }

private:
  void open() {
    std::string head(std::min<std::uint64_t>(archive_.size(), 16), '\0');
    archive_.read_at(head.data(), head.size(), 0);
    if (head.empty()) throw Error("cannot unpack {}: it is empty", archive_.name());
    reader_.check(api_.archive_read_support_format_tar(reader_.handle()));
    if (starts_compressed(head)) {
      decompressor_.emplace(File::duplicate(archive_.descriptor(), archive_.name()));
      reader_.open([this] { return decompress_block(); });
    } else {
      // Only the index at a zip's end has modes and links.
      reader_.check(api_.archive_read_support_format_zip_seekable(reader_.handle()));
      reader_.check(api_.archive_read_open_fd(reader_.handle(), archive_.descriptor(), block_bytes));
    }
  }

  /// Another thread makes the next block while this one is stored.
  std::string_view decompress_block() {
    cancellation_.check();
    if (!decompressor_) return {};
    if (!coming_.valid()) read_ahead({});
    read_ahead(std::exchange(decompressed_, coming_.get()));
    return decompressed_.view();
  }

  void read_ahead(Buffer spare) {
    coming_ = std::async(std::launch::async, [this, block = std::move(spare)] mutable {
      constexpr std::size_t wanted = 2 << 20;
      block.clear();
      for (std::size_t count = 1; count > 0 && block.size() < wanted;) {
        char* const to = block.room(block_bytes);
        count = decompressor_->read(to, block_bytes);
        block.advance_to(to + count);
      }
      return std::move(block);
    });
  }

  archive_entry* next_entry() {
    cancellation_.check();
    archive_entry* entry = nullptr;
    const int status = api_.archive_read_next_header(reader_.handle(), &entry);
    // A name that is not UTF-8 draws a warning, and keeps its bytes.
    if (status != ARCHIVE_WARN) reader_.check(status);
    return status == ARCHIVE_EOF ? nullptr : entry;
  }

  void add(archive_entry* entry) {
    const char* const name = api_.archive_entry_pathname(entry);
    if (name == nullptr) throw Error("cannot unpack {}: the name of a member is unreadable", archive_.name());
    if (const char* const target = api_.archive_entry_hardlink(entry)) {
      listing_.add_hard_link(name, target);
      return;
    }
    Member::Facts facts{.mode = api_.archive_entry_perm(entry) & 0777U,
                        .modified_seconds = api_.archive_entry_mtime(entry),
                        .modified_nanoseconds = api_.archive_entry_mtime_nsec(entry)};
    switch (api_.archive_entry_filetype(entry)) {
      case S_IFDIR:
        facts.mode |= S_IRWXU;
        listing_.add(name, facts);
        break;
      case S_IFLNK: {
        const char* const target = api_.archive_entry_symlink(entry);
        facts.kind = Kind::symbolic_link;
        listing_.add(name, facts, target != nullptr ? target : "");
        break;
      }
      case S_IFREG:
        check_room(static_cast<std::uint64_t>(api_.archive_entry_size(entry)));
        store_file(facts);
        listing_.add(name, facts);
        break;
      default:  // Devices and pipes mean nothing on another machine.
        break;
    }
  }

  void store_file(Member::Facts& facts) {
    facts.kind = Kind::file;
    facts.mode |= S_IRUSR;
    facts.offset = stored_bytes_;
    Digest digest;
    for (std::string_view block = store_block(); !block.empty(); block = store_block()) {
      // YARN makes every member executable, so jobs ship programs without run bits, above all in zips.
      if (facts.size == 0 && (block.starts_with("#!") || block.starts_with("\177ELF"))) {
        facts.mode |= (facts.mode & 0444U) >> 2U;
      }
      digest.add(block);
      facts.size += block.size();
    }
    facts.checksum = digest.value();
  }

  /// Returns the next bytes of the current file, which last until the next call.
  std::string_view store_block() {
    if (pending_.size() >= block_bytes) {
      cancellation_.check();
      contents_.write(pending_.view());
      pending_.clear();
    }
    char* const to = pending_.room(block_bytes);
    const auto count =
        static_cast<std::size_t>(reader_.check(api_.archive_read_data(reader_.handle(), to, block_bytes)));
    check_room(count);
    pending_.advance_to(to + count);
    stored_bytes_ += count;
    return {to, count};
  }

  void check_room(std::uint64_t more_bytes) const {
    if (more_bytes > (most_gibibytes << 30U) - stored_bytes_) {
      throw Error("cannot unpack {}: it holds more than the limit of {} GiB", archive_.name(), most_gibibytes);
    }
    // The bytes are kept twice: in the store, and in the tree that a job sees.
    if (free_bytes_ && 2 * (stored_bytes_ + more_bytes) > *free_bytes_) {
      throw Error(
          "cannot unpack {}: it needs more than the {} MiB that are free for the cache\n"
          "  hint: run `rowpipe cache clear`, or set ROWPIPE_CACHE to a folder on a larger disk",
          archive_.name(), *free_bytes_ >> 20U);
    }
  }

  void check_end() {
    archive* const handle = reader_.handle();
    // libarchive takes a tar that was cut between two members for a whole one.
    if ((api_.archive_format(handle) & ARCHIVE_FORMAT_BASE_MASK) != ARCHIVE_FORMAT_ZIP &&
        api_.archive_filter_bytes(handle, 0) == api_.archive_read_header_position(handle)) {
      throw Error("cannot unpack {}: it is truncated", archive_.name());
    }
    while (!decompress_block().empty()) {  // The compression's checksum follows the tar's end.
    }
  }

  const LibArchive& api_ = libarchive();
  const File& archive_;
  const File& contents_;
  const Cancellation& cancellation_;
  std::optional<Decompressor> decompressor_;
  Buffer decompressed_;
  std::future<Buffer> coming_;
  ArchiveReader reader_;
  Listing listing_;
  Buffer pending_;
  std::uint64_t stored_bytes_ = 0;
  std::optional<std::uint64_t> free_bytes_;
};

}  // namespace

bool is_archive_name(std::string_view name) {
  constexpr std::array suffixes{".tar",     ".tgz",  ".tar.gz", ".tar.zst", ".tzst", ".tar.xz",
                                ".tar.bz2", ".tbz2", ".txz",    ".zip",     ".jar"};
  const std::string lower = to_lower(name);
  return std::ranges::any_of(suffixes, [&](const char* suffix) { return lower.ends_with(suffix); });
}

Members unpack(const File& archive, const File& contents, const Cancellation& cancellation) {
  const Utf8Locale locale;
  return Unpacker(archive, contents, cancellation).run();
}

}  // namespace rowpipe::resources
