#include "formats/partition_reader.hpp"

#include <algorithm>
#include <ranges>

#include "base/error.hpp"
#include "codec/field_codec.hpp"
#include "stream/recoder.hpp"
#include "stream/relay.hpp"

namespace rowpipe {
namespace {

/// Puts the same bytes in front of each line.
class PrefixedSource : public Relay {
public:
  PrefixedSource(std::unique_ptr<RowSource> input, std::string_view prefix) : Relay(std::move(input)) {
    prefix_.append(prefix);
  }

  std::string_view next() override {
    if (rest_.empty()) rest_ = input().next();
    lines_.clear();
    while (!rest_.empty() && lines_.size() < 2 * block_bytes) {
      const std::size_t length = rest_.find('\n') + 1;
      char* const out = copy_padded(lines_.room(prefix_.size() + length), prefix_.data(), prefix_.size());
      lines_.advance_to(copy_padded(out, rest_.begin(), length));
      rest_.remove_prefix(length);
    }
    return lines_.view();
  }

private:
  Buffer prefix_;
  std::string_view rest_;
  Buffer lines_;
};

/// For each path, its fields of the wanted partition columns. Nothing if the format cannot hold them all unchanged.
std::optional<std::vector<std::string>> prefixes_in(TextFormat format, const ReadRequest& request,
                                                    const std::vector<std::size_t>& keys) {
  format.delimiters = TextFormat::Delimiters::refuse;
  const std::size_t first_key = request.schema.size() - request.scan.partition_columns;
  std::vector<std::string> prefixes;
  Buffer field;
  for (const auto& texts : request.scan.partition_values) {
    std::string& prefix = prefixes.emplace_back();
    for (const std::size_t key : keys) {
      const Column& column = request.schema[key];
      const std::optional<std::string>& text = texts[key - first_key];
      const Value value = text ? decode_scalar(*text, column.type) : Value{};
      field.clear();
      try {
        encode_field(field, value, format, {.column = column});
      } catch (const Error&) {
        return std::nullopt;
      }
      const std::string_view bytes = field.view();
      if (bytes.find_first_of(std::string{format.field_separator, '\n', '\r'}) != std::string_view::npos ||
          decode_field(bytes, column.type, format) != value) {
        return std::nullopt;
      }
      prefix.append(bytes).push_back(format.field_separator);
    }
  }
  return prefixes;
}

class PartitionReader : public FileReader {
public:
  PartitionReader(Layout layout, std::vector<std::size_t> fields, std::unique_ptr<FileReader> files,
                  std::vector<std::string> prefixes, std::optional<Stream> recoded)
      : FileReader(std::move(layout), std::move(fields)),
        files_(std::move(files)),
        prefixes_(std::move(prefixes)),
        recoded_(std::move(recoded)) {}

  bool can_cut(const FileRange& range) const override { return files_->can_cut(range); }
  std::uint64_t weight(const FileRange& range) const override { return files_->weight(range); }
  std::uint64_t find_cut(const FileRange& range, std::uint64_t wanted) const override {
    return files_->find_cut(range, wanted);
  }

  std::unique_ptr<RowSource> open(const FileRange& range) const override {
    const std::string& prefix = prefixes_[range.path_index];
    if (!recoded_) return std::make_unique<PrefixedSource>(files_->open(range), prefix);
    Stream rows = *recoded_;
    rows.open = [&](std::size_t) { return files_->open(range); };
    return std::make_unique<PrefixedSource>(recode(std::move(rows), layout().format).open(0), prefix);
  }

private:
  std::unique_ptr<FileReader> files_;
  std::vector<std::string> prefixes_;
  std::optional<Stream> recoded_;  ///< The shape of the files' lines, if they must change format.
};

}  // namespace

std::unique_ptr<FileReader> partition_reader(ReadRequest request) {
  using enum plan::Storage::Kind;
  // These make their own lines, and put the values there.
  if (request.scan.storage.kind == orc || request.scan.storage.kind == parquet) return file_reader(request);
  const std::size_t first_key = request.schema.size() - request.scan.partition_columns;
  ReadRequest of_files{.scan = request.scan, .schema = {std::from_range, request.schema | std::views::take(first_key)}};
  std::vector<std::size_t> keys;
  for (const std::size_t column : request.columns) (column < first_key ? of_files.columns : keys).push_back(column);
  if (keys.empty()) {
    request.schema = std::move(of_files.schema);
    return file_reader(request);
  }

  std::unique_ptr<FileReader> files = file_reader(of_files);
  Layout layout = files->layout();
  std::vector<std::size_t> file_fields = files->fields();
  std::optional<Stream> recoded;
  std::optional<std::vector<std::string>> prefixes = prefixes_in(layout.format, request, keys);
  if (!prefixes) {
    recoded = {.layout = layout, .columns = file_fields.empty() ? all_columns(1) : file_fields};
    layout = recoded_layout(*recoded, TextFormat::lossless());
    file_fields = all_columns(file_fields.size());
    prefixes = prefixes_in(layout.format, request, keys);
  }
  layout.schema.insert_range(layout.schema.begin(),
                             keys | std::views::transform([&](std::size_t key) { return request.schema[key]; }));
  std::vector<std::size_t> fields;
  fields.reserve(request.columns.size());
  std::size_t next_key = 0;
  std::size_t next_field = 0;
  for (const std::size_t column : request.columns) {
    fields.push_back(column < first_key ? keys.size() + file_fields[next_field++] : next_key++);
  }
  return std::make_unique<PartitionReader>(std::move(layout), std::move(fields), std::move(files),
                                           std::move(prefixes).value(), std::move(recoded));
}

}  // namespace rowpipe
