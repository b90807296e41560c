#include <cstdlib>
#include <limits>

#include "codec/calendar.hpp"
#include "codec/digits.hpp"
#include "codec/scalar_text.hpp"

namespace rowpipe {
namespace {

constexpr std::size_t shortest_date_field = 8;
constexpr std::size_t longest_year = 7;
constexpr int second_decimals = 9;

/// Whether the eight bytes at `bytes` are as in `shape`, where 0 stands for any digit. If so, byte i of `pairs` is
/// the number that bytes i and i + 1 spell.
[[gnu::always_inline]] inline bool read_shape(const char* bytes, std::string_view shape,
                                              std::array<std::uint8_t, 8>& pairs) {
  std::uint64_t word = 0;
  std::uint64_t expected = 0;
  std::memcpy(&word, bytes, sizeof word);
  std::memcpy(&expected, shape.data(), sizeof expected);
  std::uint64_t limits = 0;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < 8; ++i) limits |= std::uint64_t{shape[i] == '0' ? 0x76U : 0x7FU} << (8 * i);
  word ^= expected;
  const std::uint64_t joined = (word * 10) + (word >> 8);
  std::memcpy(pairs.data(), &joined, sizeof joined);
  return ((word | (word + limits)) & 0x8080808080808080) == 0;
}

[[gnu::always_inline]] inline std::optional<std::int64_t> take_date(std::string_view& text) {
  CivilDate date;
  std::array<std::uint8_t, 8> pairs{};
  if (text.size() >= 10 && read_shape(text.data(), "0000-00-", pairs) && is_digit(text[8]) && is_digit(text[9])) {
    date = {.year = (pairs[0] * 100) + pairs[2], .month = pairs[5], .day = ((text[8] - '0') * 10) + (text[9] - '0')};
    text.remove_prefix(10);
  } else {
    const std::size_t year_digits = text.starts_with('+') || text.starts_with('-') ? longest_year : 4;
    const bool negative = take_sign(text);
    if (!(take_digits(text, 1, year_digits, date.year) && take(text, '-') && take_digits(text, 1, 2, date.month) &&
          take(text, '-') && take_digits(text, 1, 2, date.day))) {
      return std::nullopt;
    }
    if (negative) date.year = -date.year;
  }
  if (!is_valid(date) || (!text.empty() && is_digit(text[0]))) return std::nullopt;
  const std::int64_t days = to_days(date);
  if (std::abs(days) >= std::numeric_limits<std::int32_t>::max()) return std::nullopt;
  return days;
}

/// Reads h:m:s, or h:m where `seconds_optional`, as nanoseconds. A fraction is read to its ninth digit.
[[gnu::always_inline]] inline std::optional<std::int64_t> take_time(std::string_view& text, bool seconds_optional) {
  std::int64_t hour = 0;
  std::int64_t minute = 0;
  std::int64_t second = 0;
  std::array<std::uint8_t, 8> pairs{};
  if (text.size() >= 8 && read_shape(text.data(), "00:00:00", pairs)) {
    hour = pairs[0];
    minute = pairs[3];
    second = pairs[6];
    text.remove_prefix(8);
  } else if (!(take_digits(text, 1, 2, hour) && take(text, ':') && take_digits(text, 1, 2, minute) &&
               (take(text, ':') ? take_digits(text, 1, 2, second) : seconds_optional))) {
    return std::nullopt;
  }
  if (hour > 23 || minute > 59 || second > 59) return std::nullopt;
  std::int64_t fraction = 0;
  if (take(text, '.')) {
    const std::size_t before = text.size();
    if (!take_digits(text, 1, second_decimals, fraction)) return std::nullopt;
    fraction *= static_cast<std::int64_t>(power_of_ten(second_decimals - static_cast<int>(before - text.size())));
  }
  return (((hour * 3600) + (minute * 60) + second) * nanoseconds_per_second) + fraction;
}

[[gnu::always_inline]] inline std::optional<Int128> take_timestamp(std::string_view& text) {
  const auto days = take_date(text);
  if (!days) return std::nullopt;
  const bool iso = take(text, 'T');
  if (!iso && !take(text, ' ')) return std::nullopt;
  const auto time = take_time(text, iso);
  if (!time) return std::nullopt;
  return (Int128{*days} * nanoseconds_per_day) + *time;
}

/// Whether `text` looks like Z, +05:30, -0700, +00, PST, GMT+8 or Europe/Paris.
bool is_zone(std::string_view text) {
  take(text, ' ');
  const std::size_t capitals = std::min(text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), text.size());
  if (text == "Z" || (capitals > 0 && text.contains('/'))) return true;
  if (capitals >= 3) text.remove_prefix(capitals);  // Not AM or PM.
  return text.empty() || ((take(text, '+') || take(text, '-')) && !text.empty() &&
                          text.find_first_not_of("0123456789:") == std::string_view::npos);
}

char* write_time(char* out, std::int64_t second_of_day) {
  const auto seconds = static_cast<std::uint32_t>(second_of_day);
  write_two_digits(out, seconds / 3600)[0] = ':';
  write_two_digits(out + 3, seconds / 60 % 60)[0] = ':';
  return write_two_digits(out + 6, seconds % 60);
}

char* write_fraction(char* out, std::int64_t nanoseconds) {
  *out = '.';
  return write_digits(out + 1, static_cast<std::uint64_t>(nanoseconds), second_decimals);
}

}  // namespace

std::optional<std::int64_t> cast_to_date(std::string_view text) {
  text = trim_controls(text);
  return take_date(text);
}

std::optional<Int128> cast_to_timestamp(std::string_view text) {
  std::string_view rest = trim_controls(text);
  const auto timestamp = take_timestamp(rest);
  if (timestamp && rest.empty()) return timestamp;
  if (text.contains('.')) take_all_digits(rest);
  if (timestamp && is_zone(rest)) return timestamp;
  return cast_to_date(text).transform([](std::int64_t days) { return Int128{days} * nanoseconds_per_day; });
}

std::optional<std::int64_t> parse_date(std::string_view text) {
  return text.size() < shortest_date_field ? std::nullopt : cast_to_date(text);
}

std::optional<Int128> parse_timestamp(std::string_view text) {
  text = trim_controls(text);
  const auto timestamp = take_timestamp(text);
  return text.empty() ? timestamp : std::nullopt;
}

std::optional<std::int64_t> parse_interval_year_month(std::string_view text) {
  text = trim_controls(text);
  const bool negative = take_sign(text);
  std::int64_t years = 0;
  std::int64_t months = 0;
  if (!(take_digits(text, 1, 10, years) && take(text, '-') && take_digits(text, 1, 10, months) && text.empty()) ||
      months > 11) {
    return std::nullopt;
  }
  const std::int64_t total = (negative ? -1 : 1) * ((years * 12) + months);
  if (total != static_cast<std::int32_t>(total)) return std::nullopt;
  return total;
}

std::optional<Int128> parse_interval_day_time(std::string_view text) {
  text = trim_controls(text);
  const bool negative = take_sign(text);
  std::int64_t days = 0;
  if (!take_digits(text, 1, 14, days) || !take(text, ' ')) return std::nullopt;
  const auto time = take_time(text, false);
  take_all_digits(text);
  if (!time || !text.empty()) return std::nullopt;
  return (negative ? -1 : 1) * ((Int128{days} * nanoseconds_per_day) + *time);
}

char* write_date(char* out, std::int64_t days) {
  const CivilDate date = to_civil(days);
  const std::int64_t year = std::abs(date.year);
  if (date.year < 0 || year > 9999) [[unlikely]] {
    *out++ = date.year < 0 ? '-' : '+';
  }
  out = year > 9999 ? write_integer(out, year) : write_digits(out, static_cast<std::uint64_t>(year), 4);
  *out = '-';
  write_two_digits(out + 1, static_cast<std::uint64_t>(date.month))[0] = '-';
  return write_two_digits(out + 4, static_cast<std::uint64_t>(date.day));
}

char* write_timestamp(char* out, Int128 nanoseconds) {
  const Instant instant = Instant::of(nanoseconds);
  out = write_date(out, instant.days());
  *out = ' ';
  out = write_time(out + 1, instant.second_of_day());
  if (instant.nanoseconds == 0) return out;
  out = write_fraction(out, instant.nanoseconds);
  while (out[-1] == '0') --out;
  return out;
}

char* write_interval_year_month(char* out, std::int64_t months) {
  if (months < 0) *out++ = '-';
  out = write_integer(out, std::abs(months / 12));
  *out = '-';
  return write_integer(out + 1, std::abs(months % 12));
}

char* write_interval_day_time(char* out, Int128 nanoseconds) {
  if (nanoseconds < 0) *out++ = '-';
  const Instant length = Instant::of(nanoseconds < 0 ? -nanoseconds : nanoseconds);
  out = write_integer(out, length.days());
  *out = ' ';
  return write_fraction(write_time(out + 1, length.second_of_day()), length.nanoseconds);
}

}  // namespace rowpipe
