#include <arrow/filesystem/s3fs.h>
#include <arrow/io/interfaces.h>
#include <arrow/memory_pool.h>
#include <arrow/util/key_value_metadata.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <experimental/scope>

#include "base/error.hpp"
#include "base/secrets.hpp"
#include "modules/s3/core_site.hpp"
#include "modules/s3/options.hpp"
#include "places/file_system.hpp"

namespace rowpipe::places {
namespace {

void check(const arrow::Status& status, std::string_view action, const Url& url) {
  if (status.ok()) return;
  std::string_view cause = status.message();
  // What comes before repeats the bucket and the key.
  if (const std::size_t own = cause.find("AWS Error "); own != std::string_view::npos) cause.remove_prefix(own);
  std::string_view hint;
  if (cause.contains("ACCESS_DENIED") || cause.contains("ACCESS_KEY") || cause.contains("SIGNATURE")) {
    hint = "\n  hint: check the credentials: fs.s3a.access.key, AWS_ACCESS_KEY_ID or AWS_PROFILE";
  } else if (cause.contains("NETWORK_CONNECTION")) {
    hint = "\n  hint: check the network and the endpoint: fs.s3a.endpoint or AWS_ENDPOINT_URL";
  }
  throw Error("cannot {} {}: {}{}", action, url.text(), without_secrets(cause), hint);
}

template <class Value>
Value take(arrow::Result<Value> result, std::string_view action, const Url& url) {
  check(result.status(), action, url);
  return std::move(result).MoveValueUnsafe();
}

std::string key_of(const Url& url) { return url.server + url.path; }

Entry entry_of(const arrow::fs::FileInfo& info, std::string name) {
  using std::chrono::milliseconds;
  return {.name = std::move(name),
          .is_folder = info.IsDirectory(),
          .size = info.IsDirectory() ? 0 : static_cast<std::uint64_t>(info.size()),
          .modified = std::max<std::int64_t>(0, duration_cast<milliseconds>(info.mtime().time_since_epoch()).count()),
          .permissions = info.IsDirectory() ? 0777U : 0666U};
}

class ObjectReader : public FileSystem::Reader {
public:
  ObjectReader(std::shared_ptr<arrow::io::RandomAccessFile> file, Url url)
      : file_(std::move(file)), url_(std::move(url)), size_(take(file_->GetSize(), "read", url_)) {}

  std::uint64_t size() const override { return static_cast<std::uint64_t>(size_); }
  std::string version() const override { return take(file_->ReadMetadata(), "read", url_)->ToString(); }

  void read(char* to, std::size_t size, std::uint64_t offset) const override {
    const auto wanted = static_cast<std::int64_t>(size);
    if (take(file_->ReadAt(static_cast<std::int64_t>(offset), wanted, true, to), "read", url_) != wanted) {
      throw Error("{} became shorter while it was being read", url_.text());
    }
  }

private:
  std::shared_ptr<arrow::io::RandomAccessFile> file_;
  Url url_;
  std::int64_t size_;
};

class ObjectWriter : public FileSystem::Writer {
public:
  ObjectWriter(std::shared_ptr<arrow::io::OutputStream> stream, Url url)
      : stream_(std::make_unique<Stream>(std::move(stream))), url_(std::move(url)) {}

  ~ObjectWriter() override {
    if ((*stream_)->closed()) return;
    std::ignore = (*stream_)->Flush();
    // Arrow completes an open upload when it is destroyed, which would publish a part of the file.
    if (!(*stream_)->Abort().ok()) std::ignore = stream_.release();
  }

  void write(std::string_view bytes) override {
    // Parts go out in the background, and Arrow would queue any number of them.
    constexpr std::size_t most_queued = std::size_t{30} << 20U;
    check((*stream_)->Write(bytes.data(), static_cast<std::int64_t>(bytes.size())), "write", url_);
    queued_ += bytes.size();
    if (queued_ < most_queued) return;
    check((*stream_)->Flush(), "write", url_);
    queued_ = 0;
  }

  void finish() override { check((*stream_)->Close(), "write", url_); }

private:
  using Stream = std::shared_ptr<arrow::io::OutputStream>;

  std::unique_ptr<Stream> stream_;
  Url url_;
  std::size_t queued_ = 0;
};

class Bucket : public FileSystem {
public:
  Bucket(const std::string& name, const Settings& settings)
      : settings_(name, settings),
        s3_(take(arrow::fs::S3FileSystem::Make(settings_.options(), arrow::io::IOContext(arrow::system_memory_pool())),
                 "reach", Url("s3://" + name))) {}

  std::optional<Entry> status(const Url& url) override {
    const arrow::fs::FileInfo info = take(s3_->GetFileInfo(key_of(url)), "read", url);
    if (info.type() != arrow::fs::FileType::NotFound) return entry_of(info, info.base_name());
    check_bucket(url);
    return std::nullopt;
  }

  std::vector<Entry> list(const Url& folder, bool deep) override {
    arrow::fs::FileSelector selector;
    selector.base_dir = key_of(folder);
    selector.allow_not_found = true;
    selector.recursive = deep;
    std::vector<Entry> entries;
    const arrow::fs::FileInfoVector found = take(s3_->GetFileInfo(selector), "list", folder);
    if (found.empty()) check_bucket(folder);
    for (const arrow::fs::FileInfo& info : found) {
      std::string name = info.path().substr(std::min(selector.base_dir.size() + 1, info.path().size()));
      if (name.empty() || name.ends_with("_$folder$")) continue;  // How s3n and EMR mark a folder.
      // Such a key would lead elsewhere once it was made a path.
      if (const std::string steps = "/" + name + "/";
          steps.contains("//") || steps.contains("/./") || steps.contains("/../")) {
        throw Error("cannot list {}: the key {} has a step that is empty, . or ..", folder.text(), printable(name));
      }
      entries.push_back(entry_of(info, std::move(name)));
    }
    return entries;
  }

  std::unique_ptr<Reader> open(const Url& url, std::uint64_t size) override {
    arrow::fs::FileInfo info(key_of(url), arrow::fs::FileType::File);
    if (size != InputFile::unknown) info.set_size(static_cast<std::int64_t>(size));
    return std::make_unique<ObjectReader>(take(s3_->OpenInputFile(info), "read", url), url);
  }

  std::unique_ptr<Writer> create(const Url& url) override {
    settings_.check_writable();
    return std::make_unique<ObjectWriter>(take(s3_->OpenOutputStream(key_of(url)), "write", url), url);
  }

  void make_folders(const Url& url) override { check(s3_->CreateDir(key_of(url), true), "create", url); }

  void remove(const Url& url, Removal /*removal*/) override {
    if (const std::optional<Entry> entry = status(url)) remove(url, *entry);
  }

  /// A copy and then a removal, since S3 cannot rename.
  void rename(const Url& from, const Url& to) override {
    settings_.check_writable();
    const std::optional<Entry> root = status(from);
    if (!root) throw Error("cannot move {}: it does not exist", from.text());
    if (holds(from.text(), to.text())) throw Error("cannot move {} into itself", from.text());
    copy_entry(*root, from, to);
    const std::vector<Entry> entries = root->is_folder ? list(from, true) : std::vector<Entry>();
    in_parallel(entries.size(), [&](std::size_t index) {
      const Entry& entry = entries[index];
      copy_entry(entry, Url(child(from.text(), entry.name)), Url(child(to.text(), entry.name)));
    });
    // Only what was copied may go, as others may have written meanwhile.
    in_parallel(entries.size(), [&](std::size_t index) {
      if (!entries[index].is_folder) remove(Url(child(from.text(), entries[index].name)), entries[index]);
    });
    if (!root->is_folder || std::ranges::all_of(list(from, true), &Entry::is_folder)) remove(from, *root);
  }

  void set_permissions(const Url& /*url*/, unsigned /*permissions*/) override {}

private:
  /// To Arrow, a path in a missing bucket is merely absent, so a table would seem empty. A refusal proves nothing.
  void check_bucket(const Url& url) {
    if (bucket_seen_) return;
    if (const auto info = s3_->GetFileInfo(url.server); info.ok() && info->type() == arrow::fs::FileType::NotFound) {
      throw Error(
          "cannot use {}: the bucket does not exist\n  hint: check its name, and fs.s3a.endpoint or AWS_ENDPOINT_URL",
          url.text());
    }
    bucket_seen_ = true;
  }

  void remove(const Url& url, const Entry& entry) {
    const arrow::Status result = entry.is_folder ? s3_->DeleteDir(key_of(url)) : s3_->DeleteFile(key_of(url));
    if (!result.ok() && status(url)) check(result, "remove", url);  // Someone else may have been quicker.
  }

  void copy_entry(const Entry& entry, const Url& from, const Url& to) {
    constexpr std::uint64_t most_copied_by_server = 5'000'000'000;
    if (entry.is_folder) {
      file_system(to)->make_folders(to);
    } else if (entry.size > most_copied_by_server || from.server != to.server || settings_.sets_acl()) {
      copy(from.text(), to.text());
    } else {
      check(s3_->CopyFile(key_of(from), key_of(to)), "move", from);
    }
  }

  S3Settings settings_;
  std::shared_ptr<arrow::fs::S3FileSystem> s3_;
  std::atomic<bool> bucket_seen_ = false;
};

}  // namespace
}  // namespace rowpipe::places

void rowpipe_add_core_site(rowpipe::places::Settings& settings) { settings.merge(rowpipe::places::read_core_site()); }

void rowpipe_connect_s3(const std::string& bucket, const rowpipe::places::Settings& settings,
                        std::shared_ptr<rowpipe::places::FileSystem>& result) {
  using namespace rowpipe::places;  // NOLINT(google-build-using-namespace)
  if (!arrow::fs::IsS3Initialized()) {
    // The SDK would log its requests, signatures included, to standard output.
    check(arrow::fs::InitializeS3({.log_level = arrow::fs::S3LogLevel::Off}), "reach", Url("s3://" + bucket));
  }
  // Registered last, so that it runs before the statics that a client brings are destroyed.
  const std::experimental::scope_exit finalize_at_exit(
      [] { std::ignore = std::atexit([] { std::ignore = arrow::fs::EnsureS3Finalized(); }); });
  result = std::make_shared<Bucket>(bucket, settings);
}
