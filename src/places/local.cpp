#include <sys/stat.h>

#include "base/error.hpp"
#include "base/guardian.hpp"
#include "base/paths.hpp"
#include "places/file_system.hpp"

namespace rowpipe::places {
namespace {

class LocalReader : public FileSystem::Reader {
public:
  explicit LocalReader(const Url& url) : file_(File::open(url.path)) {}

  std::uint64_t size() const override { return file_.size(); }
  std::string version() const override { return random_name(); }
  void read(char* to, std::size_t size, std::uint64_t offset) const override { file_.read_at(to, size, offset); }

private:
  File file_;
};

class LocalWriter : public FileSystem::Writer {
public:
  explicit LocalWriter(const Url& url) : target_(real_path(url.path)), fresh_(target_.parent_path() / hidden_name()) {
    rowpipe::make_folders(target_.parent_path(), url.path);
    file_ = File(File::create(fresh_.path()).release(), url.path);
    if (struct stat old{}; ::stat(target_.c_str(), &old) == 0) ::fchmod(file_.descriptor(), old.st_mode & ACCESSPERMS);
  }

  void write(std::string_view bytes) override { file_.write(bytes); }
  void finish() override {
    file_.close();
    rename_path(fresh_.path(), target_);
  }

private:
  fs::path target_;
  ScratchPath fresh_;
  File file_;
};

std::optional<Entry> examine(const fs::path& path) {
  struct stat found{};
  if (::stat(path.c_str(), &found) != 0) {
    if (errno == ENOENT || errno == ENOTDIR) return std::nullopt;
    throw_errno("read", path.native());
  }
  return Entry{.name = path.filename(),
               .is_folder = S_ISDIR(found.st_mode),
               .size = S_ISDIR(found.st_mode) ? 0 : static_cast<std::uint64_t>(found.st_size),
               .modified = (found.st_mtim.tv_sec * 1000) + (found.st_mtim.tv_nsec / 1'000'000),
               .owner = std::to_string(found.st_uid),
               .group = std::to_string(found.st_gid),
               .permissions = found.st_mode & ALLPERMS};
}

void add_content(const fs::path& folder, const std::string& prefix, bool deep, std::vector<Entry>& entries) {
  std::error_code error;
  for (fs::directory_iterator next(folder, error), end; next != end; next.increment(error)) {
    std::optional<Entry> entry = examine(next->path());
    if (!entry) continue;
    const bool enter = deep && entry->is_folder && !is_hidden(entry->name);
    entry->name.insert(0, prefix);
    if (enter) add_content(next->path(), entry->name + "/", true, entries);
    entries.push_back(std::move(*entry));
  }
  if (error && error.value() != ENOENT && error.value() != ENOTDIR) {
    throw Error("cannot list {}: {}", folder.native(), error.message());
  }
}

class LocalFileSystem : public FileSystem {
public:
  std::optional<Entry> status(const Url& url) override { return examine(url.path); }

  std::vector<Entry> list(const Url& folder, bool deep) override {
    std::vector<Entry> entries;
    add_content(folder.path, "", deep, entries);
    return entries;
  }

  std::unique_ptr<Reader> open(const Url& url, std::uint64_t /*size*/) override {
    return std::make_unique<LocalReader>(url);
  }

  std::unique_ptr<Writer> create(const Url& url) override {
    std::error_code missing;
    if (fs::is_other(url.path, missing) || url.path.starts_with("/dev/std")) {
      throw Error("cannot write {}: it is a device or a pipe", url.path);
    }
    return std::make_unique<LocalWriter>(url);
  }

  void make_folders(const Url& url) override { rowpipe::make_folders(url.path, url.path); }

  void remove(const Url& url, Removal /*removal*/) override {
    fs::path path = url.path;
    if (!path.has_filename()) path = path.parent_path();  // A final slash would follow a link.
    remove_tree(path);
    std::error_code error;
    fs::remove_all(path, error);
    if (error && error.value() != ENOTDIR) throw Error("cannot remove {}: {}", url.path, error.message());
  }

  void rename(const Url& from, const Url& to) override {
    if (std::rename(from.path.c_str(), to.path.c_str()) != 0) throw_errno("move " + from.path + " to", to.path);
  }

  void set_permissions(const Url& url, unsigned permissions) override {
    if (::chmod(url.path.c_str(), permissions) != 0) throw_errno("change the permissions of", url.path);
  }
};

}  // namespace

std::shared_ptr<FileSystem> local_file_system() {
  static const auto instance = std::make_shared<LocalFileSystem>();
  return instance;
}

}  // namespace rowpipe::places
