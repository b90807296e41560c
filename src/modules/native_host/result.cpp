#include "result.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <utility>

namespace rowpipe::native {
namespace {

constexpr std::array type_names{"VOID",   "BOOLEAN", "TINYINT",   "SMALLINT", "INT",     "BIGINT",
                                "FLOAT",  "DOUBLE",  "DECIMAL",   "STRING",   "VARCHAR", "CHAR",
                                "BINARY", "DATE",    "TIMESTAMP", "INTERVAL", "INTERVAL"};

constexpr std::int64_t first_day = -719'528;  // 0000-01-01
constexpr std::int64_t last_day = 2'932'896;  // 9999-12-31
constexpr __int128 day_nanoseconds = 86'400'000'000'000;

/// The owner of each column that a function can fill.
std::map<const rowpipe_column*, Result*>& owners() {
  static std::map<const rowpipe_column*, Result*> found;
  return found;
}

__int128 widened(std::int64_t value) { return value; }
__int128 widened(rowpipe_wide value) { return (static_cast<__int128>(value.high) * (__int128{1} << 64)) + value.low; }

std::string digits_of(__int128 value) {
  std::string text;
  for (__int128 rest = value; rest != 0 || text.empty(); rest /= 10) {
    text.insert(text.begin(), static_cast<char>('0' + std::abs(static_cast<int>(rest % 10))));
  }
  return value < 0 ? "-" + text : text;
}

bool is_null(const rowpipe_column& column, std::uint32_t row) { return rowpipe_is_null(&column, row) != 0; }

}  // namespace

Result::Result(const rowpipe_column& type, rowpipe_column& view)
    : view_(view), name_(type.name), member_views_(type.member_count) {
  view = {.type = type.type,
          .precision = type.precision,
          .scale = type.scale,
          .name = name_.c_str(),
          .members = member_views_.data(),
          .member_count = type.member_count,
          .reserve = reserve};
  owners()[&view] = this;
  for (std::size_t at = 0; at < type.member_count; ++at) {
    members_.push_back(std::make_unique<Result>(type.members[at], member_views_[at]));
  }
}

Result::~Result() { owners().erase(&view_); }

void Result::reset(std::size_t rows) {
  validity_.clear();
  offsets_.clear();
  if (!has_bytes(view_.type)) values_.clear();
  view_.used = 0;
  view_.capacity = has_bytes(view_.type) ? values_.size() * 8 : 0;
  for (const auto& member : members_) member->reset(0);
  grow(rows);
}

void Result::grow(std::size_t rows) {
  validity_.resize(rows / 8 + 1, 0xff);
  if (has_offsets(view_.type)) offsets_.resize(rows + 1);
  values_.resize(std::max(values_.size(), rows * value_width(view_.type) / 8 + 1));
  view_.rows = rows;
  view_.validity = validity_.data();
  view_.offsets = offsets_.data();
  view_.values.bytes = reinterpret_cast<char*>(values_.data());
  if (has_offsets(view_.type)) return;
  for (const auto& member : members_) member->grow(rows);
}

void Result::reserve(rowpipe_column* column, std::size_t capacity) {
  if (capacity <= column->capacity) return;
  const auto owner = owners().find(column);
  const bool can_grow = owner != owners().end() && has_offsets(column->type);
  const std::size_t most = has_bytes(column->type) ? largest_message : largest_message / 8;
  if (!can_grow || capacity > most) {
    // No exception can pass through the function's frames, and the crash report shows them.
    std::fputs(can_grow ? "the results of one batch are over 1 GiB\n"
                        : "only a result of text, BINARY, ARRAY or MAP can be appended to\n",
               stderr);
    std::abort();
  }
  Result& result = *owner->second;
  column->capacity = std::clamp<std::size_t>(std::size_t{2} * column->capacity, capacity, most);
  for (const auto& member : result.members_) member->grow(column->capacity);
  if (!has_bytes(column->type)) return;
  result.values_.resize((column->capacity + 7) / 8);
  column->values.bytes = reinterpret_cast<char*>(result.values_.data());
}

void Result::finish(std::size_t rows) {
  if (view_.validity != validity_.data() || view_.offsets != offsets_.data() ||
      view_.values.bytes != reinterpret_cast<char*>(values_.data()) || view_.members != member_views_.data()) {
    throw Failure{"it changed a pointer in its result, where it must write through it"};
  }
  view_.rows = rows;
  if (view_.type == ROWPIPE_VOID) std::ranges::fill(validity_, 0);
  if (std::ranges::all_of(validity_, [](std::uint8_t bits) { return bits == 0xff; })) view_.validity = nullptr;
  if (has_offsets(view_.type)) finish_offsets();
  finish_values();
  finish_members();
}

void Result::finish_offsets() {
  if (offsets_[0] != 0) throw Failure{"its result's offsets do not start at 0"};
  for (std::uint32_t row = 0; row < view_.rows; ++row) {
    std::uint32_t& end = offsets_[row + 1];
    if (end == 0) end = offsets_[row];  // Nothing was appended.
    if (end < offsets_[row]) throw Failure{"its result's offsets fall; rows must be written in order", row};
    if (end > view_.capacity) throw Failure{"its result's offsets pass the room that it reserved", row};
    if (end > offsets_[row] && is_null(view_, row)) throw Failure{"it appended to a result that is NULL", row};
  }
}

void Result::finish_members() {
  if (view_.type == ROWPIPE_UNIONTYPE) {
    const rowpipe_column& tags = member_views_[0];
    for (std::uint32_t row = 0; row < view_.rows; ++row) {
      const std::int64_t tag = tags.values.integers[row];
      if (!is_null(view_, row) && (is_null(tags, row) || tag < 0 || tag >= view_.member_count - 1)) {
        throw Failure{"its result has the tag " + digits_of(tag) + ", which its UNIONTYPE does not", row};
      }
      for (std::uint32_t at = 1; at < view_.member_count; ++at) {
        if (at - 1 != tag) rowpipe_set_null(&member_views_[at], row);
      }
    }
  }
  if (!has_offsets(view_.type)) {
    for (const auto& member : members_) {
      rowpipe_copy_nulls(&member->view_, &view_);
      member->finish(view_.rows);
    }
    return;
  }
  const std::uint32_t items = offsets_[view_.rows];
  try {
    for (const auto& member : members_) member->finish(items);
    for (std::uint32_t item = 0; view_.type == ROWPIPE_MAP && item < items; ++item) {
      if (is_null(member_views_[0], item)) throw Failure{"its result has a MAP with a NULL key", item};
    }
  } catch (Failure& failure) {
    const std::span ends = std::span(offsets_).subspan(1, view_.rows);
    if (failure.row >= 0) failure.row = std::ranges::upper_bound(ends, failure.row) - ends.begin();
    throw;
  }
}

template <class Number>
void Result::check_range(const Number* values, __int128 lowest, __int128 highest) const {
  for (std::uint32_t row = 0; row < view_.rows; ++row) {
    const __int128 value = widened(values[row]);
    if ((value >= lowest && value <= highest) || is_null(view_, row)) continue;
    throw Failure{"its result " + digits_of(value) + " is out of the range of " + type_names[view_.type], row};
  }
}

void Result::check_lengths() const {
  for (std::uint32_t row = 0; row < view_.rows; ++row) {
    const std::string_view text(rowpipe_bytes(&view_, row), rowpipe_length(&view_, row));
    if (std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; }) > view_.precision) {
      throw Failure{
          std::string("its result is too long for ") + type_names[view_.type] + "(" + digits_of(view_.precision) + ")",
          row};
    }
    if (view_.type == ROWPIPE_CHAR && text.ends_with(' ')) throw Failure{"its CHAR result is padded", row};
  }
}

void Result::finish_values() {
  const auto& values = view_.values;
  switch (view_.type) {
    case ROWPIPE_BOOLEAN:
      for (std::uint8_t& value : std::span(values.booleans, view_.rows)) value = value != 0 ? 1 : 0;
      return;
    case ROWPIPE_FLOAT:
      for (std::uint32_t row = 0; row < view_.rows; ++row) {
        const double value = std::exchange(values.reals[row], static_cast<float>(values.reals[row]));
        if (std::isinf(values.reals[row]) && !std::isinf(value) && !is_null(view_, row)) {
          throw Failure{"its result is out of the range of FLOAT", row};
        }
      }
      return;
    case ROWPIPE_DECIMAL: {
      __int128 limit = 1;
      for (std::uint32_t digit = 0; digit < view_.precision; ++digit) limit *= 10;
      return check_range(values.wide, 1 - limit, limit - 1);
    }
    case ROWPIPE_TINYINT:
      return check_range(values.integers, INT8_MIN, INT8_MAX);
    case ROWPIPE_SMALLINT:
      return check_range(values.integers, INT16_MIN, INT16_MAX);
    case ROWPIPE_INT:
    case ROWPIPE_INTERVAL_YEAR_MONTH:
      return check_range(values.integers, INT32_MIN, INT32_MAX);
    case ROWPIPE_DATE:
      return check_range(values.integers, first_day, last_day);
    case ROWPIPE_TIMESTAMP:
      return check_range(values.wide, first_day * day_nanoseconds, (last_day + 1) * day_nanoseconds - 1);
    case ROWPIPE_INTERVAL_DAY_TIME:
      return check_range(values.wide, INT32_MIN * day_nanoseconds, INT32_MAX * day_nanoseconds);
    case ROWPIPE_VARCHAR:
    case ROWPIPE_CHAR:
      return check_lengths();
    default:
      return;
  }
}

}  // namespace rowpipe::native
