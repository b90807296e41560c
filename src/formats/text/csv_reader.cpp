#include <atomic>

#include "base/error.hpp"
#include "formats/text/csv_records.hpp"
#include "formats/text/formats.hpp"
#include "formats/text/open_csv.hpp"
#include "formats/text/row_builder.hpp"

namespace rowpipe {
namespace {

struct Recipe {
  TextOptions options;
  CsvDialect dialect;
  bool whole_records;
  std::size_t width;
  std::vector<std::size_t> columns;
  std::uint64_t title_lines;  ///< The first of the header's lines, among which blank ones count.
};

/// Tells rows from the header and blank lines.
class RowFilter {
public:
  RowFilter(const Recipe& recipe, const FileRange& range)
      : to_skip_(range.begin == 0 ? recipe.options.header_lines : 0), title_left_(recipe.title_lines) {}

  bool passes(const CsvRecords& records) {
    if (to_skip_ == 0) return !records.is_blank();
    if (title_left_ > 0 || !records.is_blank()) --to_skip_;
    if (title_left_ > 0) --title_left_;
    return false;
  }
  bool in_header() const { return to_skip_ > 0; }

private:
  std::uint64_t to_skip_;
  std::uint64_t title_left_;
};

std::optional<RowPlace> locate(const Recipe& recipe, const FileRange& range, std::uint64_t row) {
  if (range.size == FileRange::unknown) {
    return RowPlace{.file = range.name(), .number = recipe.options.header_lines + row + 1, .unit = "record"};
  }
  CsvRecords records(range, recipe.options, recipe.dialect);
  for (RowFilter filter(recipe, range); records.next();) {
    if (filter.passes(records) && row-- == 0) return records.place();
  }
  return std::nullopt;
}

class CsvSource : public RowSource {
public:
  CsvSource(const Recipe& recipe, const FileRange& range, const Layout& layout)
      : recipe_(recipe),
        range_(range),
        records_(range, recipe.options, recipe.dialect),
        filter_(recipe, range),
        rows_(recipe.whole_records ? Layout{.schema = Schema(1), .format = TextFormat::lossless()} : layout) {}

  std::string_view next() override {
    rows_.clear();
    while (rows_.lines().empty() && !abandoned_ && records_.fill()) {
      while (records_.take()) {
        if (filter_.passes(records_)) add_row();
      }
      rows_.end_block();
    }
    return rows_.lines();
  }

  void abandon() override { abandoned_ = true; }
  std::string origin() const override { return range_.name(); }
  Locator locator() const override { return std::bind_front(locate, recipe_, range_); }

private:
  void add_row() {
    const std::span<const std::string_view> fields = records_.fields();
    if (recipe_.whole_records) {
      for (const std::string_view field : fields) rows_.add_text(field);
    } else {
      try {
        add_columns(fields);
      } catch (const Error& fault) {
        records_.refuse(fault);
      }
    }
    rows_.end_row();
  }

  void add_columns(std::span<const std::string_view> fields) {
    for (std::size_t extra = recipe_.width; extra < fields.size(); ++extra) {
      if (fields[extra].empty()) continue;
      throw Error("it has {} fields, and the table has {}\n  hint: declare a table with a column for each field",
                  fields.size(), counted(recipe_.width, "column"));
    }
    if (fields.size() < recipe_.width) rows_.check_width(records_.first_line(), fields.size(), recipe_.width);
    for (const std::size_t column : recipe_.columns) {
      if (column >= fields.size() || fields[column] == recipe_.dialect.null_marker) {
        rows_.add_null();
      } else {
        rows_.add_scalar(fields[column]);
      }
    }
  }

  const Recipe& recipe_;
  FileRange range_;
  CsvRecords records_;
  RowFilter filter_;
  RowBuilder rows_;
  std::atomic<bool> abandoned_ = false;
};

class CsvReader : public TextReader {
public:
  CsvReader(const ReadRequest& request, CsvDialect dialect, bool whole_records)
      : TextReader(
            request.scan,
            whole_records ? Layout{.schema = request.schema, .format = request.scan.format} : wanted_layout(request),
            whole_records ? request.columns : all_columns(request.columns.size())),
        recipe_{options(),       std::move(dialect),
                whole_records,   request.schema.size(),
                request.columns, options().header_lines - request.scan.header_rows} {
    if (options().footer_lines > 0) throw Error("skip.footer.line.count cannot be used with rowpipe.csv.dialect");
  }

  std::uint64_t find_cut(const FileRange& range, std::uint64_t wanted) const override {
    std::uint64_t cut = TextReader::find_cut(range, wanted);
    if (cut < range.size && recipe_.dialect.quote) cut = find_record_start(range, cut, recipe_.dialect);
    return cut < range.size && range.begin == 0 && cuts_header(range, cut) ? range.size : cut;
  }

  std::unique_ptr<RowSource> open(const FileRange& range) const override {
    return std::make_unique<CsvSource>(recipe_, range, layout());
  }

private:
  bool cuts_header(FileRange front, std::uint64_t cut) const {
    front.end = cut;
    CsvRecords records(front, options(), recipe_.dialect);
    RowFilter filter(recipe_, front);
    while (filter.in_header() && records.next()) filter.passes(records);
    return filter.in_header();
  }

  Recipe recipe_;
};

}  // namespace

std::unique_ptr<FileReader> csv_reader(const ReadRequest& request) {
  CsvDialect dialect(request.scan.storage);
  if (dialect.style == CsvDialect::Style::open_csv) return open_csv_reader(request);
  return std::make_unique<CsvReader>(request, std::move(dialect), request.scan.format == TextFormat::plain());
}

}  // namespace rowpipe
