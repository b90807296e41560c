#include "places/file_system.hpp"

#include <algorithm>
#include <mutex>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/module.hpp"
#include "base/secrets.hpp"
#include "base/user.hpp"
#include "places/hadoop.hpp"

namespace rowpipe::places {
namespace {

struct Connections {
  std::mutex mutex;
  std::string default_root;
  Settings s3_settings;
  Settings hadoop_settings;
  std::map<std::string, std::shared_ptr<FileSystem>> buckets;
  std::shared_ptr<HadoopFileSystem> hadoop;
  std::mutex interrupt_mutex;
  std::stop_token interrupt;
};

Connections& connections() {
  static auto* const instance = new Connections;  // Never destroyed: the libraries beneath it end first.
  return *instance;
}

struct S3Module {
  SharedLibrary library = load_module("s3");
  ROWPIPE_IMPORT(library, rowpipe_add_core_site);
  ROWPIPE_IMPORT(library, rowpipe_connect_s3);
};

const S3Module& s3_module() {
  static const S3Module module;
  return module;
}

}  // namespace

void configure(const Settings& settings) {
  Settings s3;
  Settings hadoop;
  for (const auto& [name, value] : settings) {
    if (is_secret(name)) remember_secret(value);
    const auto begins = [&](const char* prefix) { return name.starts_with(prefix); };
    if (begins("fs.s3")) {
      s3[name] = value;
    } else if (std::ranges::any_of(std::array{"fs.", "dfs.", "hadoop.", "ipc."}, begins)) {
      hadoop[name] = value;
    }
  }
  Connections& state = connections();
  const std::scoped_lock lock(state.mutex);
  const auto root = hadoop.find(hadoop.contains("fs.defaultFS") ? "fs.defaultFS" : "fs.default.name");
  state.default_root = root == hadoop.end() ? "" : root->second;
  if (std::exchange(state.s3_settings, s3) != s3) state.buckets.clear();
  if (std::exchange(state.hadoop_settings, hadoop) != hadoop) state.hadoop.reset();
}

Settings settings_in_force() {
  Connections& state = connections();
  const std::scoped_lock lock(state.mutex);
  Settings settings = state.s3_settings;
  s3_module().rowpipe_add_core_site(settings);
  settings.insert_range(state.hadoop_settings);
  return settings;
}

std::string qualified(std::string_view path) {
  Connections& state = connections();
  const std::scoped_lock lock(state.mutex);
  if (!is_url(state.default_root) || !scheme_of(path).empty() || path.empty() || path == "-") return std::string(path);
  if (path.starts_with('/')) return child(state.default_root, path.substr(1));
  const std::string_view user = environment_variable("HADOOP_USER_NAME");
  return child(state.default_root, formatted("user/{}/{}", user.empty() ? user_name() : user, path));
}

std::shared_ptr<FileSystem> file_system(const Url& url) {
  if (url.kind == Url::Kind::local) return local_file_system();
  check_interrupt();
  Connections& state = connections();
  const std::scoped_lock lock(state.mutex);
  if (url.kind == Url::Kind::hadoop) {
    if (!state.hadoop || !state.hadoop->is_running()) state.hadoop = start_hadoop(state.hadoop_settings);
    return state.hadoop;
  }
  if (url.kind != Url::Kind::s3) {
    throw Error("cannot use {}: {}:// is only for files, archives and jars that a job ships", url.text(), url.scheme);
  }
  std::shared_ptr<FileSystem>& bucket = state.buckets[url.server];
  if (!bucket) s3_module().rowpipe_connect_s3(url.server, state.s3_settings, bucket);
  return bucket;
}

void set_interrupt(std::stop_token token) {
  const std::scoped_lock lock(connections().interrupt_mutex);
  connections().interrupt = std::move(token);
}

std::stop_token interrupt() {
  const std::scoped_lock lock(connections().interrupt_mutex);
  return connections().interrupt;
}

void check_interrupt() {
  if (interrupt().stop_requested()) throw Error("interrupted");
}

}  // namespace rowpipe::places
