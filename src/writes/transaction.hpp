#pragma once

#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <string>
#include <vector>

#include "plan/plan.hpp"
#include "writes/change.hpp"
#include "writes/remote_output.hpp"
#include "writes/snapshot.hpp"
#include "writes/staging_area.hpp"

namespace rowpipe {

/// Changes to files that are prepared under hidden names and take effect together, or not at all if it is destroyed
/// first. Paths may be anything that places:: takes. Any thread may stage.
///
/// This class serves outputs that belong to no warehouse. TableTransaction adds locks, a journal and the catalog.
class Transaction {
public:
  explicit Transaction(std::stop_token interrupt = {}) : interrupt_(std::move(interrupt)) {}
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  virtual ~Transaction();

  /// Fixes the version of the files that the job reads. The engine calls it once, before it reads any.
  virtual const Snapshot& open_inputs(const plan::Job& job);

  /// An empty local folder, whose files commit() puts in the target's folder or in that of one of its partitions.
  /// Unless it appends, it calls check_replaceable(). The job's outputs play no part.
  fs::path stage_folder(const plan::WriteFolder& target, const plan::Job& job, const std::string& partition = "");
  /// A device or a pipe is opened as it is.
  File stage_file(const plan::WriteFile& target, const plan::Job& job);
  /// A hidden folder on the target's own file system, in which other machines may prepare files. It goes with this.
  std::string work_folder(const plan::WriteFolder& target);
  /// Moves a file from a work folder to `name` below a staged folder. Throws if that name is taken.
  void adopt(const std::string& file, const fs::path& staged, const std::string& name);
  /// Removes a file, a link or a tree, if it exists. Naming the table that holds it makes many removals quicker.
  void remove(const std::string& path, const std::string& table_folder = "");
  /// Renames within one file system, to a name that is free.
  void move(const std::string& from, const std::string& to);

  /// The names of the partitions that were staged in the table at `table_folder`, as its WriteFolder::path has it.
  std::vector<std::string> partitions(const std::string& table_folder);

  void commit();

protected:
  /// Does the slow part of a commit for the changes so far: it waits for the disk, and uploads.
  void prepare();
  /// Call it before the local changes, and not while signals are delayed.
  void write_remote();
  /// Call it last, so that a failure leaves spare files rather than a table without its own.
  void remove_remote();
  virtual StagingArea make_area(const fs::path& home) { return StagingArea::in(home); }
  void drop_areas() { areas_.clear(); }
  /// For when they hold old files that could not be put back.
  void keep_areas();

  const std::vector<Change>& local_changes() const { return local_; }
  const std::optional<Snapshot>& snapshot() const { return snapshot_; }
  const std::stop_token& interrupt() const { return interrupt_; }

private:
  /// A new name in the area of `home`. The mutex is held.
  fs::path slot(const fs::path& home);
  /// Gives the change a source in `home`, unless it has one, and returns that.
  fs::path record(Change change, const fs::path& home);

  std::stop_token interrupt_;
  std::optional<Snapshot> snapshot_;
  std::mutex mutex_;
  std::map<fs::path, StagingArea> areas_;
  std::size_t slots_ = 0;
  std::vector<Change> local_;
  std::size_t synced_ = 0;
  std::vector<Change> remote_;  ///< Not yet among the uploads.
  std::list<RemoteOutput> uploads_;
  std::vector<std::string> remote_removals_;
  std::vector<std::string> remote_work_;
  std::map<fs::path, std::string> remote_targets_;  ///< By staged folder.
  std::map<std::string, std::set<std::string>> partitions_;
};

}  // namespace rowpipe
