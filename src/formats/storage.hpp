#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/input_files.hpp"
#include "plan/plan.hpp"
#include "stream/stream.hpp"

/// What each plan::Storage provides: files as lines, and lines as files.
namespace rowpipe {

struct ReadRequest {
  const plan::Scan& scan;
  Schema schema;                     ///< The files' columns, without partition columns.
  std::vector<std::size_t> columns;  ///< Those that are wanted: in any order, with repeats, or none.
  /// Set only if the consumer takes just `columns`, in that order and in this format. A reader that makes its own
  /// lines may then make them so, in which case a field may hold whatever delimiters the format lets pass.
  std::optional<TextFormat> format;
};

/// Counts the rows and fields of a table that do not fit it. Other scans have none.
std::shared_ptr<Audit> table_audit(const plan::Scan& scan);

/// Clean lines of just the wanted columns, in the consumer's format if it has one. With none, one empty field.
Layout wanted_layout(const ReadRequest& request);

/// Reads the files of one scan. It copies what it needs from its request, and any thread may call it.
class FileReader {
public:
  FileReader(Layout layout, std::vector<std::size_t> fields) : layout_(std::move(layout)), fields_(std::move(fields)) {}
  FileReader(const FileReader&) = delete;
  FileReader& operator=(const FileReader&) = delete;
  virtual ~FileReader() = default;

  /// What the lines from every file hold.
  const Layout& layout() const { return layout_; }
  /// For each wanted column, its field in the layout.
  const std::vector<std::size_t>& fields() const { return fields_; }

  // These three are never asked about a pipe.
  virtual bool can_cut(const FileRange& range) const = 0;
  /// A guess at the bytes of lines that the range gives. It opens no file.
  virtual std::uint64_t weight(const FileRange& range) const = 0;
  /// The first offset from `wanted` at which a range may begin, or the file's size.
  virtual std::uint64_t find_cut(const FileRange& range, std::uint64_t wanted) const = 0;

  /// The file is not touched until the first next(). The reader outlives the source.
  virtual std::unique_ptr<RowSource> open(const FileRange& range) const = 0;

private:
  Layout layout_;
  std::vector<std::size_t> fields_;
};

std::unique_ptr<FileReader> file_reader(const ReadRequest& request);

/// The columns that the scan's files say they hold, for a query with no DDL. It may settle the scan's options.
Schema infer_schema(plan::Scan& scan);

/// Whether the file is ORC or Parquet, by its first bytes. A pipe is neither.
/// A scan of that kind whose format is TextFormat::plain() gives all of the files' columns, as tab-separated lines.
std::optional<plan::Storage::Kind> columnar_kind(const FileRange& file);

/// Writes one file.
class FileWriter {
public:
  FileWriter() = default;
  FileWriter(const FileWriter&) = delete;
  FileWriter& operator=(const FileWriter&) = delete;
  virtual ~FileWriter() = default;

  /// Takes whole lines, followed by `padding` readable bytes.
  virtual void write(std::string_view block) = 0;
  /// Writes what is left. The file stays open.
  virtual void finish() = 0;
};

struct FileFormat {
  TextFormat lines;                ///< How a writer wants its rows.
  std::string suffix;              ///< Of the files' names, such as ".gz".
  std::uint64_t writer_bytes = 0;  ///< Roughly the most memory that one writer holds.
  /// The file outlives its writer, and is only appended to. Any thread may call.
  std::function<std::unique_ptr<FileWriter>(const File&)> open;
};

/// `schema` lists the files' columns, without partition columns. `output` outlives the result.
FileFormat file_format(const plan::Output& output, const Schema& schema);

}  // namespace rowpipe
