#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "places/files.hpp"
#include "places/settings.hpp"
#include "places/url.hpp"

namespace rowpipe::places {

/// One kind of place. Any thread may call. files.hpp says what the operations do.
class FileSystem {
public:
  class Reader {
  public:
    virtual ~Reader() = default;
    virtual std::uint64_t size() const = 0;
    /// Changes whenever the content does. Ask only if open() was not told the size.
    virtual std::string version() const = 0;
    /// Reads exactly `size` bytes. Calls may overlap.
    virtual void read(char* to, std::size_t size, std::uint64_t offset) const = 0;
  };

  /// The file appears, whole, at finish(), or never.
  class Writer {
  public:
    virtual ~Writer() = default;
    virtual void write(std::string_view bytes) = 0;
    virtual void finish() = 0;
  };

  virtual ~FileSystem() = default;

  /// The server that is meant where the path names none.
  virtual std::string server(const Url& url) { return url.server; }
  virtual std::optional<Entry> status(const Url& url) = 0;
  /// In any order. If it is `deep`, it may leave out what lies in hidden folders.
  virtual std::vector<Entry> list(const Url& folder, bool deep) = 0;
  virtual std::unique_ptr<Reader> open(const Url& url, std::uint64_t size) = 0;
  /// Missing parents are made.
  virtual std::unique_ptr<Writer> create(const Url& url) = 0;
  virtual void make_folders(const Url& url) = 0;
  virtual void remove(const Url& url, Removal removal) = 0;
  virtual void rename(const Url& from, const Url& to) = 0;
  virtual void set_permissions(const Url& url, unsigned permissions) = 0;
};

/// The one that serves a resolved path under the present settings, started on first need.
std::shared_ptr<FileSystem> file_system(const Url& url);

std::shared_ptr<FileSystem> local_file_system();

/// Ctrl-C at the prompt.
std::stop_token interrupt();
void check_interrupt();

}  // namespace rowpipe::places

/// The `s3` module's entries. The first adds the S3 settings of core-site.xml that `settings` lacks.
extern "C" void rowpipe_add_core_site(rowpipe::places::Settings& settings);
extern "C" void rowpipe_connect_s3(const std::string& bucket, const rowpipe::places::Settings& settings,
                                   std::shared_ptr<rowpipe::places::FileSystem>& result);
