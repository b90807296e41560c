#include "exec/side_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <set>

#include "base/error.hpp"
#include "base/paths.hpp"
#include "places/path.hpp"

namespace rowpipe {
namespace {

File open_to_write(const std::string& path, bool append) {
  // Opening a redirected stream afresh would wipe what has been printed there.
  for (const auto& [name, stream] : {std::pair{"/dev/stdout", STDOUT_FILENO}, {"/dev/stderr", STDERR_FILENO}}) {
    if (std::error_code error; fs::equivalent(path, name, error)) return File::duplicate(stream, path);
  }
  constexpr mode_t usual_mode = 0666;
  const int descriptor =
      ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | (append ? O_APPEND : O_TRUNC), usual_mode);
  if (descriptor < 0) throw_errno("write", path);
  return {descriptor, path};
}

std::vector<std::string> paths_in_use(const plan::Job& job) {
  std::vector<std::string> paths = job.options.source_files;
  for (const plan::Resource& resource : job.resources) {
    if (resource.kind != plan::Resource::Kind::link) paths.push_back(resource.path);
  }
  for (const plan::Node* node : plan::nodes_in_order(job)) {
    if (const auto* scan = std::get_if<plan::Scan>(&node->step)) paths.append_range(scan->paths);
  }
  std::ranges::replace(paths, std::string("-"), std::string("/dev/stdin"));
  for (const plan::Output& output : job.outputs) {
    if (const auto* file = std::get_if<plan::WriteFile>(&output.target)) paths.push_back(file->path);
    if (const auto* folder = std::get_if<plan::WriteFolder>(&output.target)) paths.push_back(folder->path);
  }
  return paths;
}

void check_side_file(const std::string& path, std::string_view flag, const std::vector<std::string>& in_use) {
  if (path.empty() || fs::is_other(path)) return;
  const fs::path real = real_path(path);
  if (fs::is_directory(real)) throw Error("{} {} is a folder; name a file", flag, path);
  if (::access(fs::exists(real) ? real.c_str() : real.parent_path().c_str(), W_OK) != 0) throw_errno("write", path);
  for (const std::string& other : in_use) {
    if (std::error_code error; places::is_remote(other) || fs::is_other(other, error)) continue;
    if (places::holds(other, real.native())) {
      throw Error("{} {} would write over or into {}, which the job uses", flag, path, other);
    }
  }
}

}  // namespace

void check_side_files(const plan::Job& job) {
  const plan::JobOptions& options = job.options;
  if (options.max_bad_rows > 0 && options.rejects.empty()) {
    throw Error(
        "--max-bad-rows needs --rejects FILE, so that no row is lost\n  hint: --rejects /dev/null discards them");
  }
  if (options.rejects.empty() && options.report.empty()) return;
  std::vector<std::string> in_use = paths_in_use(job);
  check_side_file(options.rejects, "--rejects", in_use);
  if (!options.rejects.empty()) in_use.push_back(options.rejects);
  check_side_file(options.report, "--report", in_use);
}

void replace_file(const std::string& path, std::string_view content) {
  File file = open_to_write(path, false);
  file.write(content);
  file.close();
}

void write_rejects(const std::string& path, const RowStore& rows) {
  static std::set<std::string> begun;
  File file = open_to_write(path, !begun.insert(path).second);
  const std::unique_ptr<RowSource> source = rows.open(rows.range());
  for (std::string_view block = source->next(); !block.empty(); block = source->next()) file.write(block);
  file.close();
}

}  // namespace rowpipe
