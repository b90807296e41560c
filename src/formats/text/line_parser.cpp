#include "formats/text/line_parser.hpp"

#include <atomic>

#include "base/error.hpp"
#include "base/log.hpp"
#include "codec/digits.hpp"
#include "formats/text/text_reader.hpp"

namespace rowpipe {
namespace {

bool is_blank(std::string_view line) { return trim_controls(line).empty(); }

std::optional<RowPlace> locate_past_blanks(const FileRange& range, const TextOptions& options, std::uint64_t row) {
  if (range.size == FileRange::unknown) return RowPlace{.file = range.name(), .number = row + 1, .unit = "record"};
  const auto lines = open_lines(range, options);
  std::uint64_t number = 0;
  for (std::string_view block; !(block = lines->next()).empty();) {
    for (; !block.empty(); ++number) {
      if (!is_blank(take_line(block)) && row-- == 0) return lines->locator()(number);
    }
  }
  return std::nullopt;
}

class ParsingReader : public TextReader {
public:
  ParsingReader(const ReadRequest& request, const Layout& layout, BlankLines blank_lines,
                std::function<std::unique_ptr<LineParser>()> make_parser)
      : TextReader(request.scan, layout, all_columns(request.columns.size())),
        skips_blanks_(blank_lines == BlankLines::skip),
        make_parser_(std::move(make_parser)) {}

  std::unique_ptr<RowSource> open(const FileRange& range) const override {
    return std::make_unique<Source>(*this, range);
  }

private:
  class Source : public RowSource {
  public:
    Source(const ParsingReader& reader, const FileRange& range)
        : reader_(reader),
          range_(range),
          lines_(open_lines(range, reader.options())),
          parser_(reader.make_parser_()),
          rows_(reader.layout()) {}

    std::string_view next() override {
      rows_.clear();
      for (std::string_view block; rows_.lines().empty() && !(block = lines_->next()).empty();) {
        for (; !block.empty(); ++lines_done_) parse(take_line(block));
        rows_.end_block();
      }
      return rows_.lines();
    }

    void abandon() override { lines_->abandon(); }
    std::string origin() const override { return lines_->origin(); }
    Locator locator() const override {
      return reader_.skips_blanks_ ? std::bind_front(locate_past_blanks, range_, reader_.options()) : lines_->locator();
    }

  private:
    void parse(std::string_view line) {
      if (reader_.skips_blanks_ && is_blank(line)) return;
      std::string_view complaint;
      try {
        complaint = parser_->parse(line, rows_);
      } catch (const Error& fault) {
        throw_at_line(fault, place(), line);
      }
      rows_.end_row();
      if (!complaint.empty() && !reader_.complained_.test() && !reader_.complained_.test_and_set()) {
        log_line(formatted("rowpipe: warning: {}, line {}: {}\n  line: {}", range_.name(), place().number, complaint,
                           printable(line)));
      }
    }

    RowPlace place() const { return lines_->locator()(lines_done_).value(); }

    const ParsingReader& reader_;
    FileRange range_;
    std::unique_ptr<RowSource> lines_;
    std::unique_ptr<LineParser> parser_;
    RowBuilder rows_;
    std::uint64_t lines_done_ = 0;
  };

  bool skips_blanks_;
  std::function<std::unique_ptr<LineParser>()> make_parser_;
  mutable std::atomic_flag complained_;
};

}  // namespace

std::unique_ptr<FileReader> parsing_reader(const ReadRequest& request, BlankLines blank_lines,
                                           std::function<std::unique_ptr<LineParser>()> make_parser) {
  return std::make_unique<ParsingReader>(request, wanted_layout(request), blank_lines, std::move(make_parser));
}

void throw_at_line(const std::exception& fault, const RowPlace& place, std::string_view line) {
  const std::string_view message = fault.what();
  const std::string_view cause = first_line(message);
  throw Error("{}, line {}: {}\n  line: {}{}", place.file, place.number, cause, printable(line),
              message.substr(cause.size()));
}

}  // namespace rowpipe
