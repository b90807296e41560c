#include "writes/replaceable.hpp"

#include <fnmatch.h>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/paths.hpp"
#include "base/scratch.hpp"
#include "places/files.hpp"
#include "places/url.hpp"

namespace rowpipe {

namespace {

using Mode = plan::WriteFolder::Mode;

/// Why the folder must stay, or "".
std::string local_objection(const fs::path& folder, Mode mode, const plan::Job& job) {
  const std::string_view home = environment_variable("HOME");
  if (holds(folder, ".")) return "it holds the current folder";
  if ((!home.empty() && holds(folder, home)) || folder.parent_path() == "/home") return "it is or holds a home folder";
  std::vector<std::string> needed = job.options.source_files;
  for (const plan::Resource& resource : job.resources) {
    if (!places::is_remote(resource.path)) needed.push_back(places::resolve(resource.path));
  }
  for (const fs::path path : needed) {
    if (holds(folder, path) || holds(folder, fs::absolute(path).parent_path())) {
      return formatted("it holds {}, which the job uses", path.native());
    }
  }
  if (mode == Mode::export_replace && holds(folder, temp_folder(job.options.temp_dir))) {
    return "it holds the temporary folder";
  }
  return "";
}

std::string remote_objection(const places::Url& folder, Mode mode, const plan::Job& job) {
  const bool is_hadoop = folder.kind == places::Url::Kind::hadoop;
  if (folder.path.empty() && (is_hadoop || mode == Mode::export_replace)) return "it is a root";
  if (is_hadoop && (folder.path == "/user" || fs::path(folder.path).parent_path() == "/user")) {
    return "it is or holds a home folder";
  }
  for (const plan::Resource& resource : job.resources) {
    if (places::holds(folder.text(), resource.path)) return formatted("it holds {}, which the job uses", resource.path);
  }
  return "";
}

/// Whether Hadoop, Spark or we give a job's files such names.
bool is_output(const places::Entry& entry) {
  const auto matches = [&](const char* pattern) { return ::fnmatch(pattern, entry.name.c_str(), FNM_EXTMATCH) == 0; };
  return matches("[._]rowpipe-*") ||
         (!entry.is_folder && matches("?(.)@(part-?([mr]-)[0-9][0-9][0-9][0-9][0-9]*|_SUCCESS?(.crc))"));
}

}  // namespace

void check_replaceable(const plan::WriteFolder& target, const plan::Job& job) {
  const auto refuse = [&](std::string_view reason) {
    throw Error("will not wipe the folder {}: {}\n  hint: name a folder that is only for these rows", target.path,
                reason);
  };
  const places::Url folder(places::resolve(target.path));
  const std::string objection = folder.kind == places::Url::Kind::local
                                    ? local_objection(real_path(folder.path), target.mode, job)
                                    : remote_objection(folder, target.mode, job);
  if (!objection.empty()) refuse(objection);
  if (target.mode != Mode::export_replace || target.naming != plan::WriteFolder::Naming::hadoop) return;
  for (const places::Entry& entry : places::list(target.path)) {
    if (!is_output(entry)) refuse(formatted("it holds {}, which is not an earlier job's output", entry.name));
  }
}

}  // namespace rowpipe
