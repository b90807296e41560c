#include "stream/line_check.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <set>

#include "base/buffer.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "stream/byte_search.hpp"
#include "stream/field_index.hpp"
#include "stream/row_map.hpp"

namespace rowpipe {
namespace {

/// Watches all the parts for one row that shows the separator to be the right one.
class Evidence {
public:
  Evidence(plan::CheckLines check, char separator, std::size_t parts, LineVerdict verdict)
      : check_(std::move(check)),
        verdict_(std::move(verdict)),
        separator_(separator),
        parts_(parts),
        settled_(check_.needed < 2 && check_.suspects.empty()) {}

  void look(std::string_view block, const RowSource& source) {
    if (settled_) return;
    const std::scoped_lock lock(mutex_);
    if (origin_.empty()) origin_ = source.origin();
    const bool suspect = std::ranges::any_of(check_.suspects, [&](char byte) { return block.contains(byte); });
    if (!suspect && !example_.empty() && !block.contains(separator_)) return;
    for (const std::string_view line : split(block, '\n')) {
      const auto fields = static_cast<std::size_t>(std::ranges::count(line, separator_)) + 1;
      const bool telling = !suspected_ && line.find_first_of(check_.suspects) != std::string_view::npos;
      if (example_.empty() || telling || fields > most_fields_) example_ = line;
      suspected_ |= telling;
      most_fields_ = std::max(most_fields_, fields);
      settled_ = most_fields_ >= std::max<std::size_t>(check_.needed, 2);
      if (settled_) return;
    }
  }

  bool first_blank_row() { return !had_blank_row_.exchange(true); }

  void end_part(std::size_t part) {
    const std::scoped_lock lock(mutex_);
    ended_.insert(part);
    if (ended_.size() < parts_ || example_.empty()) return;
    const std::string found = fault();
    if (verdict_ && (settled_ || !found.empty())) verdict_(found);
    if (!verdict_ && !found.empty()) throw Error("{}", found);
  }

private:
  std::string fault() const {
    if (settled_ || (check_.needed < 2 && !suspected_)) return "";
    std::string hint = most_fields_ > 1 ? "" : separator_hint(example_);
    if (check_.printed && most_fields_ == 1) {
      hint = formatted("\n  hint: a script must separate its fields with \"{}\"", printable({&separator_, 1}));
    }
    return formatted("no row of {} has a column {}; for example: {}{}", origin_,
                     std::max<std::size_t>(check_.needed, 2), printable(example_), hint);
  }

  plan::CheckLines check_;
  LineVerdict verdict_;
  char separator_;
  std::mutex mutex_;
  std::size_t parts_;
  std::set<std::size_t> ended_;  ///< A part may be read again, for a retry.
  std::atomic<bool> settled_;
  std::atomic<bool> had_blank_row_ = false;
  bool suspected_ = false;
  std::size_t most_fields_ = 0;
  std::string origin_;
  std::string example_;
};

class CheckedSource : public RowSource {
public:
  CheckedSource(std::unique_ptr<RowSource> input, plan::CheckLines check, const Layout& layout,
                std::shared_ptr<Evidence> evidence, std::size_t part)
      : input_(std::move(input)),
        check_(std::move(check)),
        separator_(layout.format.field_separator),
        index_(layout),
        evidence_(std::move(evidence)),
        part_(part),
        input_locator_(input_->locator()) {
    map_.add(0, input_locator_, 0);
  }

  std::string_view next() override {
    for (std::string_view block = input_->next(); !block.empty(); block = input_->next()) {
      evidence_->look(block, *input_);
      if (check_.fields > 0) block = checked(block);
      if (!block.empty()) return block;
    }
    if (!ended_.exchange(true)) evidence_->end_part(part_);
    return {};
  }

  void abandon() override {
    ended_ = true;
    input_->abandon();
  }
  std::string origin() const override { return input_->origin(); }
  Locator locator() const override { return input_locator_ ? map_.locator() : Locator(); }
  FilePosition find_in_file(std::string_view block) const override { return input_->find_in_file(block); }

private:
  /// Whether each row has the right number of fields, and stays.
  bool is_regular(const Rows& rows) const {
    if (rows.stride == 1) return false;
    for (std::size_t row = 0; check_.drop_empty && row < rows.count; ++row) {
      const std::string_view line = rows[row];
      if ((line[0] == separator_ || line[0] == ' ') && is_blank_row(line.substr(0, line.size() - 1), separator_))
        return false;
    }
    return true;
  }

  std::string row_name() const {
    const std::optional<RowPlace> place = input_locator_ ? input_locator_(rows_) : std::nullopt;
    return place ? formatted("{}, {} {},", place->file, place->unit, place->number) : "a row of " + input_->origin();
  }

  std::string_view checked(std::string_view block) {
    if (check_.fields > 1) index_.scan(block);
    if (check_.fields > 1 ? is_regular(index_.original_rows()) : !block.contains(separator_)) {
      rows_ += check_.fields > 1 ? index_.rows() : count_lines(block);
      return block;
    }
    kept_.clear();
    for (; !block.empty(); ++rows_) {
      const std::string_view line = take_line(block);
      if (check_.drop_empty && is_blank_row(line, separator_)) {
        if (line.contains(separator_) && evidence_->first_blank_row()) {
          log_line(formatted("rowpipe: warning: {} has only empty fields; all such rows are left out", row_name()));
        }
        ++dropped_;
        map_.add(rows_ + 1 - dropped_, input_locator_, rows_ + 1);
        continue;
      }
      kept_.append(fitted(line));
      kept_.append('\n');
    }
    return kept_.view();
  }

  /// The line without any empty fields past the last column.
  std::string_view fitted(std::string_view line) const {
    auto fields = static_cast<std::size_t>(std::ranges::count(line, separator_)) + 1;
    for (; fields > check_.fields && line.ends_with(separator_); --fields) line.remove_suffix(1);
    // A short row is fine, unless it was cut short by a line end between quotes.
    const bool opens_quote =
        line.substr(line.rfind(separator_) + 1).starts_with('"') && std::ranges::count(line, '"') % 2 == 1;
    if (fields == check_.fields || (fields < check_.fields && !check_.printed && !opens_quote)) return line;
    std::string_view hint;
    if (check_.assumed) {
      hint = "\n  hint: name the script's columns with --as, or give the keys by number";
    } else if (!check_.printed && line.contains('"')) {
      hint = quoting_hint;
    } else if (!check_.printed && (check_.fields == 1 || rows_ == dropped_)) {
      hint = "\n  hint: --skip-lines N passes over a title above the header";
    }
    throw Error("{} has {}, where {} has {}: {}{}", row_name(), counted(fields, "field"),
                !check_.printed  ? "the header"
                : check_.assumed ? "its input"
                                 : "--as",
                check_.fields, printable(line), hint);
  }

  std::unique_ptr<RowSource> input_;
  plan::CheckLines check_;
  char separator_;
  FieldIndex index_;
  std::shared_ptr<Evidence> evidence_;
  std::size_t part_;
  Locator input_locator_;
  RowMap map_;
  Buffer kept_;
  std::uint64_t rows_ = 0;
  std::uint64_t dropped_ = 0;
  std::atomic<bool> ended_ = false;
};

}  // namespace

Stream check_lines(Stream stream, const plan::CheckLines& check, const LineVerdict& verdict) {
  const auto evidence = std::make_shared<Evidence>(check, stream.layout.format.field_separator, stream.parts, verdict);
  stream.open = [open = std::move(stream.open), check, layout = stream.layout, evidence](std::size_t part) {
    return std::make_unique<CheckedSource>(open(part), check, layout, evidence, part);
  };
  return stream;
}

bool is_blank_row(std::string_view line, char separator) {
  return std::ranges::all_of(line, [&](char byte) { return byte == separator || byte == ' '; });
}

std::string separator_hint(std::string_view line) {
  constexpr std::string_view usual = "\t\x01;,| ";
  const char likeliest =
      std::ranges::max(usual, {}, [&](char byte) { return byte == ' ' ? 0 : std::ranges::count(line, byte); });
  if (likeliest == '\t' && (line.contains('\t') || line.contains("\\t")))
    return "\n  hint: it has tabs, so leave out --delimiter and --csv";
  if (!line.contains(likeliest)) return "";
  return formatted("\n  hint: give --delimiter '{}'{}", printable({&likeliest, 1}),
                   likeliest == ',' || likeliest == ';' ? ", with --csv if fields may be quoted" : "");
}

}  // namespace rowpipe
