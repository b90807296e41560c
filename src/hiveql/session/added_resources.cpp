#include "hiveql/session/added_resources.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/log.hpp"
#include "places/files.hpp"
#include "resources/finding.hpp"

namespace rowpipe {
namespace {

void check_jar(const std::string& name) {
  // Many hold a SerDe that is built in here, so a remote one is not asked for.
  if (!places::is_url(name) && !places::is_remote(name) && !places::status(name)) {
    log_line(formatted("rowpipe: warning: the jar {} does not exist; going on without it", name));
  }
}

}  // namespace

bool AddedResources::Entry::matches(std::string_view wanted_kind, std::span<const std::string> names) const {
  return kind == wanted_kind && (names.empty() || std::ranges::contains(names, name));
}

void AddedResources::add(std::string_view kind, const std::string& name) {
  Entry entry{std::string(kind), name};
  if (kind != "jar") {
    entry.resource = resources::find(kind == "file" ? plan::Resource::Kind::file : plan::Resource::Kind::archive, name);
  } else {
    check_jar(name);
  }
  if (list(kind, {&name, 1}).empty()) entries_.push_back(std::move(entry));
}

void AddedResources::remove(std::string_view kind, std::span<const std::string> names) {
  std::erase_if(entries_, [&](const Entry& entry) { return entry.matches(kind, names); });
}

std::vector<std::string> AddedResources::list(std::string_view kind, std::span<const std::string> names) const {
  std::vector<std::string> found;
  for (const Entry& entry : entries_) {
    if (entry.matches(kind, names)) found.push_back(entry.name);
  }
  return found;
}

std::vector<plan::Resource> AddedResources::shipped() const {
  std::vector<plan::Resource> resources;
  for (const Entry& entry : entries_) {
    if (entry.kind != "jar") resources.push_back(entry.resource);
  }
  return resources;
}

}  // namespace rowpipe
