#include <unistd.h>

#include <charconv>

#include "base/error.hpp"
#include "dfs/call.hpp"
#include "writes/replaceable.hpp"

namespace rowpipe::dfs {
namespace {

struct Transfer {
  Match source;
  std::string target;
};

/// Pairs each source with where it goes, and refuses all if one cannot.
std::vector<Transfer> plan_transfers(const Call& call, const std::vector<Match>& sources, const std::string& target) {
  const std::optional<places::Entry> old = places::status(target);
  const bool into = old ? old->is_folder : target.ends_with('/');
  if (sources.size() > 1 && !into) call.fail(target, old ? "Is not a directory" : "No such file or directory");
  std::vector<Transfer> transfers;
  std::set<std::string> taken;
  for (const Match& source : sources) {
    std::string path = into ? places::child(target, places::base_name(places::absolute(source.name))) : target;
    if (places::holds(source.name, path)) call.fail(source.name, "Is or holds its own target");
    const std::optional<places::Entry> clash = into ? places::status(path) : old;
    if (!taken.insert(path).second || (clash && (!call.has("f") || clash->is_folder != source.is_folder))) {
      call.fail(path, "File exists");
    }
    transfers.push_back({source, std::move(path)});
  }
  return transfers;
}

void check_removable(const Call& call, const Match& match) {
  if (!match.is_folder || (!places::is_remote(match.name) && fs::is_symlink(places::resolve(match.name)))) return;
  check_replaceable({.path = match.name, .mode = plan::WriteFolder::Mode::table_replace}, call.job);
  const std::string_view last =
      split(std::string_view(match.name).substr(0, match.name.find_last_not_of('/') + 1), '/').back();
  if (!places::is_remote(match.name) && (last == "." || last == ".."))
    call.fail(match.name, "Name the folder itself, with no . or .. at the end");
}

void set_mode(const Call& call, const Match& match, unsigned mode) {
  // The content comes first, since the new mode may shut us out.
  if (match.is_folder && call.has("R")) {
    for (const Match& inner : content_of(match)) {
      if (places::is_remote(inner.name) || !fs::is_symlink(places::resolve(inner.name))) set_mode(call, inner, mode);
    }
  }
  places::set_permissions(match.name, mode);
}

}  // namespace

void make_folders(Call& call) {
  for (const std::string& path : call.operands) {
    const std::optional<places::Entry> old = places::status(path);
    if (old && (!old->is_folder || !call.has("p"))) call.fail(path, "File exists");
    if (!old) places::make_folders(path);
  }
}

void touch(Call& call) {
  for (const std::string& path : call.operands) {
    const std::optional<places::Entry> old = places::status(path);
    if (old && (old->is_folder || old->size > 0))
      call.fail(path, old->is_folder ? "Is a directory" : "Not a zero-length file");
    places::write(path, "");
  }
}

void remove(Call& call) {
  const std::vector<Match> matches = call.expand(call.operands, call.has("f"));
  for (const Match& match : matches) {
    if (match.is_folder && !call.has("r") && !call.has("R")) call.fail(match.name, "Is a directory");
    check_removable(call, match);
  }
  for (const Match& match : matches) {
    places::remove(match.name, call.has("skipTrash") ? places::Removal::purge : places::Removal::trash);
  }
}

void remove_folders(Call& call) {
  for (const Match& match : call.expand(call.operands)) {
    if (!match.is_folder) call.fail(match.name, "Is not a directory");
    if (content_of(match).empty()) {
      places::remove(match.name, places::Removal::purge);
    } else if (!call.has("-ignore-fail-on-non-empty")) {
      call.fail(match.name, "Directory is not empty");
    }
  }
}

void copy(Call& call) {
  const std::string& target = call.operands.back();
  if (call.operands.size() == 2 && call.operands[0] == "-") {
    if (const auto old = places::status(target); old && (old->is_folder || !call.has("f")))
      call.fail(target, "File exists");
    places::copy(File::duplicate(STDIN_FILENO, "standard input"), target);
    return;
  }
  const bool moves = call.command == "moveFromLocal";
  for (const Transfer& transfer : plan_transfers(call, call.expand(call.sources()), target)) {
    if (moves) check_removable(call, transfer.source);
    places::copy_tree(transfer.source.name, transfer.target);
    if (moves) places::remove(transfer.source.name);
  }
}

void move(Call& call) {
  for (const Transfer& transfer : plan_transfers(call, call.expand(call.sources()), call.operands.back())) {
    places::make_folders(places::parent(transfer.target));
    places::rename(transfer.source.name, transfer.target);
  }
}

void set_permissions(Call& call) {
  const std::string& digits = call.operands.front();
  unsigned mode = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), mode, 8);
  if (error != std::errc() || *end != '\0' || mode > 01777) {
    throw Error("dfs -chmod takes a mode in octal, such as 755, and not {}", printable(digits));
  }
  for (const Match& match : call.expand(std::span(call.operands).subspan(1))) set_mode(call, match, mode);
}

}  // namespace rowpipe::dfs
