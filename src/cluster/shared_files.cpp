#include "cluster/shared_files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <system_error>

#include "base/error.hpp"
#include "places/path.hpp"

namespace rowpipe::cluster {
namespace {

constexpr std::string_view sharing_hint =
    "\n  hint: a cluster needs storage that every worker sees: a shared folder at the same path, HDFS or S3";

std::int64_t modified_at(const struct stat& status) {
  return (status.st_mtim.tv_sec * 1'000'000'000) + status.st_mtim.tv_nsec;
}

bool matches(const struct stat& status, const Piece& piece) {
  return std::cmp_equal(status.st_size, piece.size) && modified_at(status) == piece.modified;
}

std::string this_worker() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  ::gethostname(name.data(), name.size() - 1);
  return formatted("the worker on {}", std::string_view(name.data()));
}

}  // namespace

Piece piece_of(const FileRange& range) {
  if (range.path == "-" || range.size == FileRange::unknown || range.path.starts_with("/dev/")) {
    throw Error("{} can be read only on this machine, and so not under --master{}", range.name(), sharing_hint);
  }
  Piece piece{.path = places::absolute(range.path),
              .size = range.size,
              .begin = range.begin,
              .end = range.end,
              .path_index = range.path_index};
  if (places::is_url(piece.path)) return piece;
  struct stat status{};
  if ((range.held ? ::fstat(range.held->descriptor(), &status) : ::stat(piece.path.c_str(), &status)) != 0) {
    throw_errno("read", range.path);
  }
  piece.modified = modified_at(status);
  return piece;
}

FileRange range_of(const Piece& piece) {
  FileRange range{
      .path = piece.path, .size = piece.size, .begin = piece.begin, .end = piece.end, .path_index = piece.path_index};
  if (places::is_url(piece.path)) return range;
  range.open_remote = [piece]() -> InputFile {
    check_witness({.path = piece.path, .role = "the input"});
    File file = File::open(piece.path);
    if (struct stat status{}; ::fstat(file.descriptor(), &status) != 0 || !matches(status, piece)) {
      throw Error("{} has changed since the job began, or {} has another file at that path{}", piece.path,
                  this_worker(), sharing_hint);
    }
    return file;
  };
  return range;
}

bool sees(const Piece& piece) {
  struct stat status{};
  return ::stat(piece.path.c_str(), &status) == 0 && matches(status, piece);
}

void check_witness(const Witness& witness) {
  if (::access(witness.path.c_str(), R_OK) == 0) return;
  const std::string cause = std::generic_category().message(errno);
  throw Error("{} cannot see {} {}: {}{}", this_worker(), witness.role, witness.path, cause, sharing_hint);
}

}  // namespace rowpipe::cluster
