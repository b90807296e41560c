#include "formats/columnar/reader.hpp"

#include <algorithm>

#include "formats/columnar/opened_file.hpp"
#include "formats/columnar/source.hpp"

namespace rowpipe::columnar {
namespace {

class Reader : public FileReader {
public:
  Reader(Layout layout, std::vector<std::size_t> fields, Reading reading)
      : FileReader(std::move(layout), std::move(fields)), reading_(std::move(reading)) {}

  bool can_cut(const FileRange& /*range*/) const override { return true; }

  std::uint64_t weight(const FileRange& range) const override {
    constexpr std::uint64_t usual_ratio = 4;
    return (range.end - range.begin) * usual_ratio;
  }

  std::uint64_t find_cut(const FileRange& /*range*/, std::uint64_t wanted) const override { return wanted; }

  std::unique_ptr<RowSource> open(const FileRange& range) const override { return read_range(range, reading_); }

private:
  Reading reading_;
};

/// The columns that the scan names, or else all of the files' own, as a script would get them.
std::unique_ptr<FileReader> line_reader(const ReadRequest& request) {
  Reading reading{
      .storage = request.scan.storage, .schema = stored_schema(request.scan), .format = TextFormat::to_script()};
  for (const Column& wanted : request.schema) {
    const auto stored = std::ranges::find(reading.schema, wanted.name, &Column::name);
    if (stored != reading.schema.end())
      reading.columns.push_back(static_cast<std::size_t>(stored - reading.schema.begin()));
  }
  if (reading.columns.size() < request.schema.size()) reading.columns = all_columns(reading.schema.size());
  reading.whole_rows = reading.columns.size() >= reading.schema.size();
  reading.format.delimiters = TextFormat::Delimiters::refuse;
  if (property(reading.storage.properties, "hive.transform.escape.input") == "true") {
    reading.format.escaping = TextFormat::Escaping::lossless;
  }
  reading.escape_hint = R"(--escape-input sends tabs, line ends and backslashes as \t, \n, \r and \\)";
  return std::make_unique<Reader>(Layout{.schema = request.schema, .format = request.scan.format}, request.columns,
                                  std::move(reading));
}

/// A type that a table could declare.
Type declarable(Type type) {
  if (type.kind == Kind::null) return {.kind = Kind::string};
  for (Type& member : type.members) member = declarable(std::move(member));
  return type;
}

}  // namespace

std::unique_ptr<FileReader> reader(const ReadRequest& request) {
  if (request.scan.format == TextFormat::plain()) return line_reader(request);
  Layout layout = wanted_layout(request);
  const auto first_partition = request.schema.end() - static_cast<std::ptrdiff_t>(request.scan.partition_columns);
  Reading reading{.storage = request.scan.storage,
                  .bounds = request.scan.bounds,
                  .schema = {request.schema.begin(), first_partition},
                  .partitions = {first_partition, request.schema.end()},
                  .partition_values = request.scan.partition_values,
                  .columns = request.columns,
                  .format = layout.format,
                  .audit = layout.audit};
  return std::make_unique<Reader>(std::move(layout), all_columns(request.columns.size()), std::move(reading));
}

Schema stored_schema(const plan::Scan& scan) {
  const std::vector<FileRange> files = list_files(scan.paths);
  const auto first = std::ranges::find_if(files, [](const FileRange& file) { return file.size > 0; });
  if (first == files.end()) {
    throw Error("there is no {} file to take the columns from in {}", name_of(scan.storage.kind),
                join(scan.paths, ", "));
  }
  const OpenedFile file(*first, scan.storage);
  Schema schema;
  for (std::size_t i = 0; i < file.type().names.size(); ++i) {
    schema.push_back({.name = file.type().names[i], .type = declarable(file.type().members[i])});
  }
  if (schema.empty()) throw Error("{} has no columns", first->name());
  return schema;
}

}  // namespace rowpipe::columnar
