#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "codec/text_format.hpp"
#include "codec/type.hpp"
#include "plan/fragment.hpp"
#include "plan/job_options.hpp"
#include "plan/pairs.hpp"
#include "plan/resource.hpp"

/// What a front end hands to the engine: plain data, with every name resolved.
namespace rowpipe::plan {

/// How files hold rows.
struct Storage {
  enum class Kind : std::uint8_t { text, csv, json, regex, multi_delimit, orc, parquet };
  Kind kind = Kind::text;
  /// SERDEPROPERTIES and TBLPROPERTIES, by Hive's names.
  std::map<std::string, std::string> properties;
};

/// Something that every wanted row meets. A reader may skip what cannot meet it, and need not.
struct Bound {
  enum class Test : std::uint8_t { equal, less, less_or_equal, greater, greater_or_equal };
  std::size_t column = 0;
  Test test = Test::equal;
  std::string value;  ///< A value of the column's own type, as Hive prints it.
};

/// Reads files in order. Its node's schema lists every column of the files, and then any partition columns.
struct Scan {
  /// Files, or folders, which are listed when the job runs. "-" is standard input.
  std::vector<std::string> paths;
  TextFormat format;
  std::uint64_t header_lines = 0;  ///< Skipped in each file.
  std::uint64_t header_rows = 0;   ///< This many of the last of those count as rows do: in CSV, no blank line is one.
  std::uint64_t footer_lines = 0;
  Storage storage;
  std::vector<Bound> bounds;
  std::size_t partition_columns = 0;
  /// For each path, the text of each partition column, or nothing for NULL.
  std::vector<std::vector<std::optional<std::string>>> partition_values;
  /// Each part is a task of its own, even if it has no rows, and is told its file.
  std::optional<Splits> splits;
};

/// Chooses, reorders or repeats columns. It costs nothing: the next consumer reads just these fields.
struct Pick {
  std::vector<std::size_t> columns;
};

/// Passes lines of plain fields on, and fails where their columns would be misread.
struct CheckLines {
  std::size_t fields = 0;   ///< If it is not 0, no row has more. Empty ones past that number are dropped.
  bool printed = false;     ///< A script printed the rows, and none has fewer either.
  bool assumed = false;     ///< The number is only that of the script's input.
  bool drop_empty = false;  ///< An empty line is no row.
  std::size_t needed = 0;   ///< Some row has this many fields.
  std::string suspects;     ///< If no row has a separator, none has one of these bytes.
};

struct SortKey {
  std::size_t column = 0;
  bool descending = false;
  bool nulls_first = true;
  /// The column is a STRING whose text must be a number, and is ordered as one.
  bool numeric_text = false;
};

/// A script starts afresh for each key, and need not read all of its rows.
struct PerKey {
  std::vector<SortKey> keys;
  std::size_t shown = 0;  ///< It is sent this many of the first columns.
  bool print_key = true;  ///< The key's fields go before each line that it prints.
};

/// Pipes all the input's columns through a command. Its node's schema is the AS list.
struct Script {
  enum class Syntax : std::uint8_t {
    hive,   ///< Split into words by Hive's rules.
    shell,  ///< A command line for bash.
  };
  /// What goes through a pipe. For all but `lines`, our own side has lines in TextFormat::lossless().
  enum class Records : std::uint8_t {
    lines,
    typed_rows,   ///< Hive's TypedBytesSerDe.
    typed_pairs,  ///< PairFormat's typed_bytes.
    raw_pairs,    ///< PairFormat's raw_bytes.
  };
  std::string command;
  Syntax syntax = Syntax::hive;
  TextFormat input_format = TextFormat::to_script();
  TextFormat output_format = TextFormat::from_script();
  /// It was written as a reducer, so without a shuffle beneath it one process sees every row.
  bool reducer = false;
  std::optional<PerKey> per_key;
  Records input_records = Records::lines;
  Records output_records = Records::lines;
  bool marked_nulls = false;     ///< Its plain lines stem from typed rows, and so have \N for NULL.
  bool escaped = false;          ///< Its plain lines have the escapes of TextFormat::lossless().
  bool any_exit_status = false;  ///< stream.non.zero.exit.is.failure=false
};

/// Brings rows with equal `distribute` keys into one part, and sorts each part. Ties keep their input order.
/// Keys may have any type.
struct Shuffle {
  std::vector<SortKey> distribute;  ///< Only `column` and `numeric_text` count.
  std::vector<SortKey> sort;
  /// 1 for ORDER BY, else mapred.reduce.tasks if it is set. With none, the engine chooses.
  std::optional<std::size_t> parts;
  /// Rows stay in their part, which is only sorted: a script after this is a combiner.
  bool local = false;
  /// A hash of the `distribute` values alone chooses the part, so that two shuffles on keys of the same types agree.
  bool aligned = false;
  /// The rows are pairs, and this stands in for `distribute` and `sort`.
  std::optional<PairKeys> pairs;
};

struct Limit {
  std::uint64_t offset = 0;
  std::uint64_t count = 0;
};

/// The rows of each input in turn. The inputs have the node's column types.
struct Concatenate {};

struct Node;
/// A node that has several consumers runs once.
using NodePtr = std::shared_ptr<const Node>;

struct Node {
  Schema schema;  ///< Never empty.
  std::variant<Scan, Pick, CheckLines, Script, Shuffle, Limit, Concatenate, Respell, AggregatePairs, Fragment,
               TableFunction>
      step;
  std::vector<NodePtr> inputs;
};

/// To standard output, in order.
struct Print {
  std::string header;  ///< Printed before the rows, even if there are none.
  /// The first 8 MiB wait for the job to succeed, so that a small query that fails prints nothing.
  bool hold = false;
};

/// One file, replaced atomically.
struct WriteFile {
  std::string path;
};

/// A folder with a file for each part.
struct WriteFolder {
  enum class Mode : std::uint8_t {
    export_replace,  ///< A folder that the user named: replaced atomically, unless that would wipe out their work.
    table_replace,   ///< A table's folder: replaced atomically.
    table_append,    ///< A table's folder: gains files, atomically.
  };
  enum class Naming : std::uint8_t {
    hive,     ///< 000000_0
    hadoop,   ///< part-00000
    buckets,  ///< As `hive`, and each part is a bucket, whose files always begin with its number.
  };
  std::string path;
  Mode mode = Mode::export_replace;
  Naming naming = Naming::hive;
  bool must_be_new = false;   ///< It is refused if the path exists, at the start or at the end.
  bool mark_success = false;  ///< It gains an empty _SUCCESS.
  bool lazy = false;          ///< A part with no rows has no file.

  /// The name of a partition of the table at `path`, or the start of the name if there are dynamic columns.
  std::string partition;
  /// This many of the node's last columns choose each row's partition, and are not stored.
  std::size_t dynamic_columns = 0;
  std::size_t max_partitions = 100'000;
  /// The folders of the partitions that are not at `path`/name, by name.
  std::map<std::string, std::string> locations;
};

struct Output {
  NodePtr node;
  TextFormat format;
  std::variant<Print, WriteFile, WriteFolder> target;
  Storage storage;
  /// For text, the suffix of the codec, such as ".gz"; empty for none.
  std::string compression;
  /// Whole lines around the rows of each file.
  std::string header;
  std::string footer;
};

/// No output is put in place until all have been written.
struct Job {
  std::vector<Output> outputs;
  std::vector<Resource> resources;
  JobOptions options;
};

/// Each of the job's nodes once, after its inputs.
std::vector<const Node*> nodes_in_order(const Job& job);

/// The job's stages, as EXPLAIN prints them.
std::string explain(const Job& job);

}  // namespace rowpipe::plan
