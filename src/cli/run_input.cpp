#include "cli/run_input.hpp"

#include <algorithm>
#include <charconv>

#include "base/cancellation.hpp"
#include "base/error.hpp"
#include "base/machine.hpp"
#include "formats/pipe_replay.hpp"
#include "formats/storage.hpp"
#include "places/files.hpp"
#include "stream/line_check.hpp"

namespace rowpipe {
namespace {

using StorageKind = plan::Storage::Kind;

char parse_delimiter(std::string_view text) {
  if (text == "\\t" || to_lower(text) == "tab") return '\t';
  auto byte = static_cast<unsigned char>(text.empty() ? '\n' : text[0]);
  bool whole = text.size() == 1;
  if (text.size() > 1 && text[0] == '\\') {
    const bool hexadecimal = text[1] == 'x' || text[1] == 'u';
    const auto read = std::from_chars(text.begin() + (hexadecimal ? 2 : 1), text.end(), byte, hexadecimal ? 16 : 8);
    whole = read.ec == std::errc{} && read.ptr == text.end();
  }
  if (!whole || byte == '\n' || byte == '\r') {
    throw Error(R"(--delimiter takes one byte other than a line end, such as , or \t or \001, and not "{}")",
                printable(text));
  }
  return static_cast<char>(byte);
}

std::vector<std::string> expand_inputs(const std::vector<std::string>& inputs) {
  if (inputs.empty()) return {"-"};
  std::vector<std::string> paths;
  for (const std::string& input : inputs) {
    const bool pattern = input.find_first_of("*?[{") != std::string::npos;
    const std::vector<std::string> matches = pattern ? places::glob(input) : std::vector{input};
    if (matches.empty()) throw Error("no file matches {}", input);
    paths.append_range(matches);
  }
  return paths;
}

struct Header {
  std::string text;            ///< Empty if the file has no line that is not.
  std::uint64_t position = 0;  ///< Among the file's rows, from 1.
};

Header read_header(const FileReader& reader, const FileRange& file, const plan::Scan& scan) {
  std::uint64_t position = scan.header_lines;
  std::optional<PipeReplay> replay;
  if (file.size == FileRange::unknown) replay.emplace(file);
  const std::unique_ptr<RowSource> source = reader.open(file);
  for (std::string_view block = source->next(); !block.empty(); block = source->next()) {
    for (const std::string_view line : split(block.substr(0, block.size() - 1), '\n')) {
      ++position;
      if (!is_blank_row(line, scan.format.field_separator)) return {.text = std::string(line), .position = position};
    }
  }
  return {};
}

std::string loosely(std::string_view header, char separator) {
  std::string text;
  for (const std::string_view name : split(header, separator)) text += to_lower(trim(name)) + separator;
  return text;
}

/// The header that all the files share.
Header common_header(const plan::Scan& scan, std::span<const FileRange> files) {
  const auto reader = file_reader({.scan = scan, .schema = Schema(1), .columns = {0}});
  std::vector<Header> headers(files.size());
  Cancellation cancellation;
  run_tasks(files.size(), usable_cores(), cancellation,
            [&](std::size_t file) { headers[file] = read_header(*reader, files[file], scan); });
  const char separator = scan.format.field_separator;
  std::optional<std::size_t> first;
  for (std::size_t file = 0; file < files.size(); ++file) {
    const Header& header = headers[file];
    if (header.text.empty()) continue;
    if (!first) first = file;
    const Header& model = headers[*first];
    const bool same = loosely(header.text, separator) == loosely(model.text, separator);
    if (same && header.position == model.position) continue;
    throw Error("{} and {} have {}\n  line {} of the first: {}\n  line {} of the second: {}", files[*first].name(),
                files[file].name(), same ? "their headers on different lines" : "different headers", model.position,
                printable(model.text, 400), header.position, printable(header.text, 400));
  }
  return first ? headers[*first] : Header{};
}

}  // namespace

RunInput plan_input(const RunArguments& arguments) {
  RunInput input{.scan = {.paths = expand_inputs(arguments.inputs),
                          .format = TextFormat::plain(),
                          .header_lines = arguments.skip_lines}};
  plan::Scan& scan = input.scan;
  const std::vector<FileRange> files = list_files(scan.paths);
  if (const auto kind = files.empty() ? std::nullopt : columnar_kind(files[0])) {
    if (arguments.delimiter || !arguments.encoding.empty() || arguments.skip_lines > 0) {
      throw Error("--delimiter, --encoding and --skip-lines are for text, and {} is {}", files[0].name(),
                  kind == StorageKind::orc ? "ORC" : "Parquet");
    }
    scan.storage.kind = *kind;
    input.columnar = true;
    if (arguments.escape_input || arguments.csv) scan.storage.properties["hive.transform.escape.input"] = "true";
    for (const Column& column : infer_schema(scan)) input.names.push_back(column.name);
    return input;
  }
  if (arguments.escape_input && !files.empty())
    throw Error("--escape-input is for ORC and Parquet; lines of text pass as they are");
  if (!arguments.encoding.empty()) scan.storage.properties["serialization.encoding"] = arguments.encoding;
  if (arguments.csv) {
    scan.storage = csv_storage(arguments, scan.storage.properties);
    if (!arguments.delimiter) input.suspects = ";";
  } else if (arguments.delimiter) {
    scan.format.field_separator = parse_delimiter(*arguments.delimiter);
  } else if (!files.empty() && to_lower(fs::path(files[0].path).filename().native()).contains(".csv")) {
    input.suspects = ",;";
  }
  const Header header = arguments.header ? common_header(scan, files) : Header{};
  if (header.text.empty()) return input;
  scan.header_rows = header.position - scan.header_lines;
  scan.header_lines = header.position;
  for (const std::string_view name : split(header.text, scan.format.field_separator)) input.names.emplace_back(name);
  // A spreadsheet pads a title to the width of its table.
  const auto unnamed = static_cast<std::size_t>(std::ranges::count(input.names, ""));
  if ((input.names.size() > 2 && unnamed == input.names.size() - 1) || header.text.starts_with("sep=")) {
    throw Error("the header names only one column, \"{}\"\n  hint: --skip-lines N passes over a title above the header",
                printable(trim(header.text)));
  }
  return input;
}

plan::Storage csv_storage(const RunArguments& arguments, std::map<std::string, std::string> properties) {
  properties["separatorChar"] = parse_delimiter(arguments.delimiter.value_or(","));
  properties["rowpipe.csv.dialect"] = "rfc4180";
  return {.kind = StorageKind::csv, .properties = std::move(properties)};
}

}  // namespace rowpipe
