#include "formats/columnar/source.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>
#include <ranges>

#include "codec/field_codec.hpp"
#include "codec/scalar_text.hpp"
#include "formats/columnar/bounds.hpp"
#include "formats/columnar/line_maker.hpp"
#include "formats/columnar/opened_file.hpp"
#include "formats/columnar/reader.hpp"
#include "formats/columnar/renamed.hpp"

namespace rowpipe::columnar {
namespace {

/// Neighbouring rows of one group.
struct Stretch {
  std::size_t group;
  std::uint64_t row_in_group;
  std::uint64_t row_in_file;
  std::uint64_t rows;
};

/// What the table now calls a file's columns. A file that has a column's new name was written after the change.
std::vector<std::string> present_names(const std::vector<std::string>& stored, const plan::Storage& storage) {
  std::vector<std::string> names = stored;
  for (std::string& name : names) {
    const std::string_view now = property(storage.properties, std::string(renamed_prefix) + to_lower(name));
    const auto is_new_name = [&](const std::string& other) { return to_lower(other) == now; };
    if (!now.empty() && std::ranges::none_of(stored, is_new_name)) name = now;
  }
  return names;
}

/// How many levels of nesting match by position if the columns, which are the first level, do.
std::int64_t positional_levels(const plan::Storage& storage) {
  if (storage.kind != plan::Storage::Kind::orc) return deepest_type + 1;
  return parse_integer(property(storage.properties, "orc.force.positional.evolution.level"), Kind::integer).value_or(1);
}

/// A table's columns, as one file has them.
class Matching {
public:
  Matching(const OpenedFile& file, const Reading& reading, const std::string& name)
      : stored_(file.type()), reading_(reading), name_(name) {
    const std::string setting = reading.storage.kind == plan::Storage::Kind::orc ? "orc.force.positional.evolution"
                                                                                 : "parquet.column.index.access";
    const auto names = std::ranges::to<std::vector>(reading.schema | std::views::transform(&Column::name));
    if (file.is_nameless() || to_lower(property(reading.storage.properties, setting)) == "true") {
      positional_levels_ = positional_levels(reading.storage);
    }
    places_ = match_names(names, present_names(stored_.names, reading.storage), positional_levels_ > 0);
    if (reading.schema.back().type.kind == Kind::null) places_.back().reset();  // Rows are only being counted.
    if (positional_levels_ <= 0 && !stored_.names.empty() &&
        std::ranges::none_of(places_, &std::optional<std::size_t>::has_value)) {
      throw Error(
          "{} has none of the table's columns\n  its columns: {}\n"
          "  hint: the table property '{}'='true' matches columns by position",
          name, printable(join(stored_.names, ", ")), setting);
    }
    if (reading.whole_rows &&
        std::ranges::count_if(places_, &std::optional<std::size_t>::has_value) < std::ssize(stored_.names)) {
      throw Error(
          "{} has columns that the first input lacks\n  its columns: {}\n  hint: name the file with the most columns "
          "first",
          name, printable(join(stored_.names, ", ")));
    }
  }

  std::optional<std::size_t> place(std::size_t column) const {
    return column < places_.size() ? places_[column] : std::nullopt;
  }

  Conversion conversion(std::size_t column) const {
    const Type stored = places_[column] ? stored_.members[*places_[column]] : Type{.kind = Kind::null};
    const Column& wanted = reading_.schema[column];
    Conversion::Rules rules{.positional_levels = positional_levels_ - 1,
                            .exact = reading_.storage.properties.contains(inferred_property),
                            .widens_floats = reading_.storage.kind == plan::Storage::Kind::parquet};
    if (reading_.audit) rules.on_unparsable = std::bind_front(&Audit::unparsable, reading_.audit, wanted);
    if (auto found = Conversion::between(stored, wanted.type, std::move(rules))) return std::move(*found);
    throw Error("column {} is {} in {}, and cannot be read as {}", wanted.name, to_string(stored), name_,
                to_string(wanted.type));
  }

private:
  const Type& stored_;
  const Reading& reading_;
  std::string name_;
  std::int64_t positional_levels_ = 0;
  std::vector<std::optional<std::size_t>> places_;
};

class Source : public RowSource {
public:
  Source(FileRange range, const Reading& reading) : range_(std::move(range)), reading_(reading) {}

  std::string_view next() override {
    // Hive leaves a file of no bytes for an empty bucket.
    if (range_.size == 0) return {};
    if (!file_) start();
    lines_.clear();
    while (lines_.size() < block_bytes / 2 && stretch_ < stretches_.size() && !abandoned_) read_batch();
    return lines_.view();
  }

  void abandon() override { abandoned_ = true; }
  std::string origin() const override { return range_.name(); }

  Locator locator() const override {
    return [shared = shared_, name = range_.name()](std::uint64_t row) -> std::optional<RowPlace> {
      const std::scoped_lock lock(shared->mutex);
      for (const Stretch& stretch : shared->stretches) {
        if (row < stretch.rows) return RowPlace{.file = name, .number = stretch.row_in_file + row + 1, .unit = "row"};
        row -= stretch.rows;
      }
      return std::nullopt;
    };
  }

private:
  struct Shared {
    std::mutex mutex;
    std::vector<Stretch> stretches;
  };

  void start() {
    file_ = std::make_unique<OpenedFile>(range_, reading_.storage);
    const Matching matching(*file_, reading_, range_.name());
    file_->use([&](Input& input) {
      choose_columns(input, matching);
      choose_rows(input, matching);
    });
    const std::scoped_lock lock(shared_->mutex);
    shared_->stretches = stretches_;
  }

  void choose_columns(Input& input, const Matching& matching) {
    std::vector<std::size_t> selected;
    for (const std::size_t column : reading_.columns) {
      const auto place = matching.place(column);
      if (place && input.type().members[*place].kind != Kind::null) selected.push_back(*place);
    }
    std::ranges::sort(selected);
    selected.erase(std::ranges::unique(selected).begin(), selected.end());
    for (const std::size_t place : selected) batch_.emplace_back(input.type().members[place]);
    if (!selected.empty()) input.select(selected);

    std::vector<LineMaker::Field> fields;
    for (const std::size_t column : reading_.columns) {
      if (column >= reading_.schema.size()) {
        fields.push_back(partition_field(column - reading_.schema.size()));
        continue;
      }
      fields.push_back({.column = reading_.schema[column], .conversion = matching.conversion(column)});
      const auto found = std::ranges::equal_range(selected, matching.place(column).value_or(SIZE_MAX));
      if (!found.empty()) fields.back().source = static_cast<std::size_t>(found.begin() - selected.begin());
    }
    maker_ = std::make_unique<LineMaker>(std::move(fields), reading_.format);
  }

  LineMaker::Field partition_field(std::size_t key) const {
    const Column& column = reading_.partitions[key];
    const std::optional<std::string>& text = reading_.partition_values[range_.path_index][key];
    return {.column = column, .constant = text ? decode_scalar(*text, column.type) : Value{}};
  }

  void choose_rows(Input& input, const Matching& matching) {
    const std::vector<std::uint64_t> groups = input.group_rows();
    const Int128 total = std::reduce(groups.begin(), groups.end());
    const auto begin = static_cast<std::uint64_t>(total * range_.begin / range_.size);
    const auto end = static_cast<std::uint64_t>(total * range_.end / range_.size);
    std::uint64_t first = 0;
    for (std::size_t group = 0; group < groups.size(); first += groups[group++]) {
      const std::uint64_t from = std::max(first, begin);
      const std::uint64_t to = std::min(first + groups[group], end);
      const auto may_hold = [&](const plan::Bound& bound) { return may_hold_rows(input, matching, group, bound); };
      if (from < to && std::ranges::all_of(reading_.bounds, may_hold)) {
        stretches_.push_back({.group = group, .row_in_group = from - first, .row_in_file = from, .rows = to - from});
      }
    }
  }

  bool may_hold_rows(Input& input, const Matching& matching, std::size_t group, const plan::Bound& bound) const {
    if (bound.column >= reading_.schema.size()) return true;
    const auto place = matching.place(bound.column);
    if (!place) return false;
    const Conversion conversion = matching.conversion(bound.column);
    const auto extremes = conversion.changes_nothing() ? input.extremes(group, *place) : std::nullopt;
    if (!extremes) return true;
    Value least;
    Value most;
    conversion.read(*extremes, 0, least);
    conversion.read(*extremes, 1, most);
    return may_meet(bound, reading_.schema[bound.column].type, std::move(least), std::move(most));
  }

  void read_batch() {
    const Stretch& stretch = stretches_[stretch_];
    const std::size_t rows = std::min<std::uint64_t>(rows_at_once_, stretch.rows - done_);
    std::ranges::for_each(batch_, &Cells::clear);
    if (!batch_.empty()) {
      file_->use([&](Input& input) {
        if (done_ == 0) input.seek(stretch.group, stretch.row_in_group);
        input.read(rows, batch_);
      });
    }
    const std::size_t before = lines_.size();
    write_lines(rows, stretch.row_in_file + done_ + 1);

    constexpr std::size_t batch_bytes = std::size_t{1} << 20;
    const std::size_t fitting = batch_bytes * rows / (lines_.size() - before);
    rows_at_once_ = std::clamp<std::size_t>(fitting, 1, std::min(batch_rows, 4 * rows_at_once_));
    done_ += rows;
    if (done_ == stretch.rows) {
      done_ = 0;
      ++stretch_;
    }
  }

  void write_lines(std::size_t rows, std::uint64_t first_row) {
    try {
      maker_->append(lines_, batch_, rows, first_row);
    } catch (const Error& error) {
      const std::string_view message = error.what();
      if (reading_.escape_hint.empty() || message.contains("does not fit"))
        throw Error("{}: {}", range_.name(), message);
      throw Error("{}: {}\n  hint: {}", range_.name(), message.substr(0, message.find("\n  hint: ")),
                  reading_.escape_hint);
    }
    if (lines_.size() > 4 * max_row_bytes) {
      throw Error("{}: {} from row {} on make over {} MiB of text", range_.name(), counted(rows, "row"), first_row,
                  4 * max_row_bytes >> 20U);
    }
  }

  FileRange range_;
  const Reading& reading_;
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::atomic<bool> abandoned_ = false;
  std::unique_ptr<OpenedFile> file_;
  std::unique_ptr<LineMaker> maker_;
  std::vector<Stretch> stretches_;
  std::size_t stretch_ = 0;
  std::uint64_t done_ = 0;        ///< Of that stretch's rows.
  std::size_t rows_at_once_ = 4;  ///< It grows while rows prove short.
  std::vector<Cells> batch_;
  Buffer lines_;
};

}  // namespace

std::unique_ptr<RowSource> read_range(const FileRange& range, const Reading& reading) {
  return std::make_unique<Source>(range, reading);
}

}  // namespace rowpipe::columnar
