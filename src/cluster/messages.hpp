#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "exec/evaluator.hpp"
#include "exec/summary.hpp"
#include "plan/plan.hpp"
#include "shuffle/run.hpp"

/// What the coordinator and its tasks tell each other. Both are one build of the program.
namespace rowpipe::cluster {

/// A FileRange, with what tells a worker that it sees the same file.
struct Piece {
  std::string path;  ///< Absolute, or a URL.
  std::uint64_t size = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::size_t path_index = 0;
  std::int64_t modified = 0;  ///< Of a local file, in nanoseconds.
};

/// What one task reads of a scan.
struct Share {
  std::vector<Piece> pieces;
  std::map<std::string, std::string> variables;  ///< For a mapper that is told its file.
};

/// The blocks that an earlier stage's tasks sent to numbered partitions.
struct Inlet {
  enum class Reading : std::uint8_t {
    own,    ///< Each task sent to the partition of its number, and the reader of that number reads it.
    all,    ///< They sent so, and each reader reads all partitions.
    keyed,  ///< Each task sent to every partition, and each reader reads that of its number.
  };
  std::size_t stage = 0;
  std::size_t senders = 0;
  Reading reading = Reading::own;
};

/// A node of a stage whose rows come from outside it: a scan's from files, and any other's through inlets.
struct Source {
  plan::NodePtr node;
  std::vector<Inlet> inlets;
  bool records = false;  ///< The blocks hold sorted records, to be merged, and not lines.
  bool shuffled = false;
  std::vector<std::size_t> columns;  ///< Those of the node that the lines hold.
  Schema schema;
  TextFormat format;
};

/// Where a script's, a check's or a fragment's node stands in the whole job.
struct Mark {
  plan::NodePtr node;
  std::size_t number = 0;
  std::size_t first_task = 0;  ///< The number that the stage's first task has among the node's.
  std::size_t tasks = 1;
};

/// Lines go to the task's own partition.
struct Forward {
  Request request;
};

/// Lines go to the coordinator, which fetches them by chunks of blocks. A task's chunks take turns in `slots`
/// partitions.
struct Collect {
  Request request;
  std::size_t slots = 1;
};

/// The stage's last node is a shuffle. Its records go to `hashed_parts`, or else to the task's own partition.
struct Sort {
  Request request;
  std::optional<std::size_t> hashed_parts;
};

/// The records of the stage's one source go to partitions, of which all but the last end at a bound.
struct Recut {
  std::vector<std::string> bounds;
};

struct Write {
  plan::Output output;  ///< Of the stage's last node, to a folder.
  Request request;
  std::size_t first_part = 0;
};

using Sink = std::variant<Forward, Collect, Sort, Recut, Write>;

/// A file or folder that Spark has brought to the workers.
struct Shipment {
  std::string name;       ///< Spark's for it.
  std::string base_name;  ///< The one that it must have.
  bool is_folder = false;
  std::optional<Piece> original;  ///< If it is set, and the worker sees that file, it is used instead.
};

/// A path that every worker must see, and what it is to the user.
struct Witness {
  std::string path;
  std::string role;
};

/// What all the stages of a job share.
struct Setting {
  plan::JobOptions options;
  std::vector<plan::Resource> resources;
  std::map<std::string, Shipment> shipments;   ///< By their paths in the plan.
  std::map<std::string, Shipment> pythons;     ///< By python::Stores' titles.
  std::map<std::string, Shipment> java_files;  ///< What hosts of Java functions need, by base name.
  std::map<std::string, std::string> file_system_settings;
  std::map<std::string, std::string> variables;
  std::vector<Witness> witnesses;
  ReplaySite replay;
  std::string run;  ///< As TaskIdentity's.
};

struct Stage {
  plan::NodePtr last;
  std::vector<Source> sources;
  std::vector<Mark> marks;
  Sink sink;
  std::size_t tasks = 1;
  std::string work_folder;  ///< If its tasks may write files: each attempt makes a folder there.
  Setting setting;
};

struct Assignment {
  std::size_t task = 0;
  std::vector<Share> shares;  ///< For each source.
};

struct Reading {
  std::string label;
  std::uint64_t rows = 0;
  std::uint64_t bytes = 0;
  double fraction = 0;
  std::string notice;
};

/// How a task is doing. Each holds all that an earlier one did, so any may be lost or come twice.
struct News {
  std::size_t task = 0;
  std::string log;  ///< Its standard error.
  std::vector<Reading> readings;
  std::string failure;  ///< Empty unless it has failed.
  std::vector<Evidence> evidence;
};

struct WrittenFile {
  std::string partition;  ///< Empty unless the rows chose it.
  std::string name;
  std::string path;
};

struct CollectedBlock {
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;
};

/// What a task did. Spark hands over that of the one attempt whose output counts.
struct Report {
  News news;
  Summary summary;
  std::string rejects;
  std::map<std::size_t, std::string> verdicts;  ///< By the number of a check, as LineVerdict has them.
  /// Tells apart the versions of earlier stages' output, if a task that ran twice gave two.
  std::uint64_t basis = 0;

  Schema schema;  ///< With the next, that of the rows that it sent.
  TextFormat format;
  std::uint64_t row_bytes = 0;
  std::vector<Run::Sample> samples;
  std::vector<CollectedBlock> collected;
  std::vector<WrittenFile> files;
};

/// For Stage, Assignment, News and Report.
template <class Message>
std::string encode(const Message& message);
template <class Message>
Message decode(std::string_view bytes);

}  // namespace rowpipe::cluster
