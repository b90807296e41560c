#include "formats/storage.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "formats/columnar/reader.hpp"
#include "formats/columnar/writer.hpp"
#include "formats/file_head.hpp"
#include "formats/text/formats.hpp"

namespace rowpipe {

using StorageKind = plan::Storage::Kind;

std::unique_ptr<FileReader> file_reader(const ReadRequest& request) {
  switch (request.scan.storage.kind) {
    case StorageKind::text:
    case StorageKind::multi_delimit:
      return delimited_reader(request);
    case StorageKind::csv:
      return csv_reader(request);
    case StorageKind::json:
      return json_reader(request);
    case StorageKind::regex:
      return regex_reader(request);
    case StorageKind::orc:
    case StorageKind::parquet:
      return columnar::reader(request);
  }
  std::unreachable();
}

std::shared_ptr<Audit> table_audit(const plan::Scan& scan) {
  if (!scan.storage.properties.contains("rowpipe.serde") || scan.paths.empty()) return nullptr;
  const std::string verb = scan.paths.size() == 1 ? " has" : formatted(" and {} more have", scan.paths.size() - 1);
  return std::make_shared<Audit>(scan.paths[0] + verb, false);
}

Layout wanted_layout(const ReadRequest& request) {
  if (request.columns.empty()) return {.schema = Schema(1), .format = TextFormat::lossless(), .clean = true};
  Layout layout{
      .format = request.format.value_or(TextFormat::lossless()), .clean = true, .audit = table_audit(request.scan)};
  for (const std::size_t column : request.columns) layout.schema.push_back(request.schema[column]);
  return layout;
}

Schema infer_schema(plan::Scan& scan) {
  switch (scan.storage.kind) {
    case StorageKind::text:
    case StorageKind::csv:
      return infer_csv_schema(scan);
    case StorageKind::json:
      return infer_json_schema(scan);
    case StorageKind::orc:
    case StorageKind::parquet:
      scan.storage.properties[columnar::inferred_property] = "true";
      return columnar::stored_schema(scan);
    default:
      throw Error("files in this format do not name their columns");
  }
}

FileFormat file_format(const plan::Output& output, const Schema& schema) {
  switch (output.storage.kind) {
    case StorageKind::text:
    case StorageKind::multi_delimit:
      return delimited_format(output, schema);
    case StorageKind::csv:
      return csv_format(output, schema);
    case StorageKind::json:
      return json_format(output, schema);
    case StorageKind::regex:
      return regex_format(output, schema);
    case StorageKind::orc:
    case StorageKind::parquet:
      return columnar::file_format(output.storage, schema);
  }
  std::unreachable();
}

std::optional<StorageKind> columnar_kind(const FileRange& file) {
  if (file.size == FileRange::unknown) return std::nullopt;
  const InputFile input = file.open();
  std::string bytes(std::min<std::uint64_t>(head_bytes, file.size), '\0');
  input.read_at(bytes.data(), bytes.size(), 0);
  if (bytes.starts_with("PAR1\x15")) return StorageKind::parquet;
  if (!bytes.starts_with("ORC")) return std::nullopt;
  // Text may begin so too. A file that is cut short most likely has a NUL here, and a whole one ends as below.
  if (bytes.contains('\0')) return StorageKind::orc;
  input.read_at(bytes.data(), bytes.size(), file.size - bytes.size());
  bytes.pop_back();
  if (bytes.ends_with("\x03ORC")) return StorageKind::orc;
  return std::nullopt;
}

}  // namespace rowpipe
