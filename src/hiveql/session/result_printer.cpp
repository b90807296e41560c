#include "hiveql/session/result_printer.hpp"

#include <unistd.h>

#include <algorithm>

#include "base/file.hpp"
#include "base/strings.hpp"
#include "codec/field_codec.hpp"
#include "codec/utf8.hpp"

namespace rowpipe {

void print_text(std::string_view text) { File::duplicate(STDOUT_FILENO, "standard output").write(text); }

ResultPrinter::ResultPrinter(OutputFormat format, Row headings) : format_(format), headings_(std::move(headings)) {}

TextFormat ResultPrinter::line_format() {
  TextFormat format = TextFormat::printed();
  format.escaping = TextFormat::Escaping::transform;
  return format;
}

void ResultPrinter::add_lines(std::string_view lines) {
  if (lines.empty()) return;
  const TextFormat format = line_format();
  Buffer text;
  for (const std::string_view line : split(lines.substr(0, lines.size() - 1), '\n')) {
    Row row;
    for (const std::string_view field : split(line, format.field_separator)) {
      row.emplace_back(unescaped(field, format, text));
    }
    add_row(std::move(row));
  }
}

void ResultPrinter::add_row(Row row) {
  // As in beeline, a table's columns fit its first thousand rows, and widen later if they must.
  constexpr std::size_t batch_rows = 1000;
  constexpr std::size_t batch_bytes = std::size_t{8} << 20U;
  for (const std::string& value : row) waiting_bytes_ += value.size();
  rows_.push_back(std::move(row));
  if (rows_.size() == batch_rows || waiting_bytes_ > batch_bytes) flush();
}

void ResultPrinter::finish() {
  flush();
  if (!widths_.empty()) print_text(rule());
}

void ResultPrinter::flush() {
  const bool first = !std::exchange(started_, true);
  const bool header = first && !headings_.empty();
  std::string text;
  if (format_ == OutputFormat::table) {
    widen(headings_);
    for (const Row& row : rows_) widen(row);
    if (first && !widths_.empty()) text = rule();
    if (header) text += boxed(headings_, true) + rule();
    for (const Row& row : rows_) text += boxed(row, false);
  } else {
    if (header) text = separated(headings_);
    for (const Row& row : rows_) text += separated(row);
  }
  rows_.clear();
  waiting_bytes_ = 0;
  print_text(text);
}

// Beeline quotes nothing by default, which breaks its own format. Only values that would be misread get quotes.
std::string ResultPrinter::separated(const Row& row) const {
  const bool commas = format_ == OutputFormat::csv2;
  std::string line;
  for (const std::string& value : row) {
    const bool misread =
        value.find_first_of(commas ? ",\r\n" : "\t\r\n") != std::string::npos || (commas && value.starts_with('"'));
    if (misread && format_ != OutputFormat::hive) {
      line += '"';
      for (const char byte : value) line.append(byte == '"' ? 2 : 1, byte);
      line += '"';
    } else {
      line += value;
    }
    line += commas ? ',' : '\t';
  }
  line.back() = '\n';
  return line;
}

void ResultPrinter::widen(const Row& row) {
  constexpr std::size_t widest = 200;  // One huge value must not pad every other row.
  widths_.resize(std::max(widths_.size(), row.size()));
  for (std::size_t column = 0; column < row.size(); ++column) {
    widths_[column] = std::clamp(utf8_length(row[column]) + 1, widths_[column], widest);
  }
}

std::string ResultPrinter::boxed(const Row& row, bool centered) const {
  std::string line = "|";
  for (std::size_t column = 0; column < row.size(); ++column) {
    const std::size_t spare = widths_[column] - std::min(widths_[column], utf8_length(row[column]));
    const std::size_t before = centered ? spare / 2 : 0;
    line.append(before + 1, ' ').append(row[column]).append(spare - before + 1, ' ') += '|';
  }
  return line + '\n';
}

std::string ResultPrinter::rule() const {
  std::string line = "+";
  for (const std::size_t width : widths_) line.append(width + 2, '-') += '+';
  return line + '\n';
}

}  // namespace rowpipe
