#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/strings.hpp"
#include "codec/digits.hpp"
#include "text/time/date_pattern.hpp"

namespace rowpipe {
namespace {

using Form = DateStep::Form;
using enum DateField;

/// No field of a real time is larger, and sums of those below it cannot overflow.
constexpr std::int64_t largest_field = 999'999'999;

constexpr unsigned bit(DateField field) { return 1U << std::to_underlying(field); }

constexpr char lower(char byte) { return byte >= 'A' && byte <= 'Z' ? static_cast<char>(byte | ' ') : byte; }

/// Drops `word` from the front of `text`, in any case.
bool take_word(std::string_view& text, std::string_view word) {
  if (text.size() < word.size()) return false;
  for (std::size_t i = 0; i < word.size(); ++i) {
    if (text[i] != word[i] && lower(text[i]) != lower(word[i])) return false;
  }
  text.remove_prefix(word.size());
  return true;
}

/// The names that Java prints for a zone, where they are not the ones that it takes as a zone's id.
std::optional<TimeZone> find_shown_zone(std::string_view name) {
  static constexpr auto shown = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"ACST ACDT", "Australia/Adelaide"},
      {"AKST AKDT", "America/Anchorage"},
      {"ART", "America/Argentina/Buenos_Aires"},
      {"AST ADT", "America/Halifax"},
      {"AWST", "Australia/Perth"},
      {"BST", "Europe/London"},
      {"ECT", "America/Guayaquil"},
      {"NST NDT", "America/St_Johns"},
      {"NZST NZDT", "Pacific/Auckland"},
      {"PKT", "Asia/Karachi"},
      {"SAST", "Africa/Johannesburg"},
      {"SST", "Pacific/Pago_Pago"},
      {"WAT", "Africa/Lagos"},
      {"WEST", "Europe/Lisbon"},
      {"WIB", "Asia/Jakarta"},
  });
  for (const auto& [names, zone] : shown) {
    if (std::ranges::contains(split(names, ' '), name)) return TimeZone::find(zone);
  }
  return TimeZone::find(name);
}

/// When the zone's clocks showed `local` under that abbreviation, which tells a repeated hour's two times apart.
std::optional<std::int64_t> time_called(std::string_view abbreviation, std::int64_t local, TimeZone& zone) {
  for (const std::int64_t nearby : {local - seconds_per_day, local + seconds_per_day}) {
    const std::int64_t utc = local - zone.offset_at(nearby);
    if (zone.to_local(utc) == local && zone.abbreviation_at(utc) == abbreviation) return utc;
  }
  return std::nullopt;
}

}  // namespace

/// Reads the fields of one text, and then settles what time they name.
class DatePattern::Reader {
public:
  Reader(DatePattern& pattern, std::string_view text)
      : pattern_(pattern),
        simple_(pattern.rules_.dialect == DateDialect::simple),
        lenient_(simple_ || pattern.rules_.dialect == DateDialect::lenient),
        state_{.text = text} {}

  std::optional<std::int64_t> read(TimeZone& session_zone) {
    std::size_t next = 0;
    if (!read_steps(next) || (simple_ ? pattern_.steps_.empty() : !state_.text.empty())) return std::nullopt;
    const auto days = settle_date();
    const auto seconds = settle_time();
    if (!days || !seconds || (!simple_ && !agrees_with(*days))) return std::nullopt;
    const std::int64_t local = (*days * seconds_per_day) + *seconds;
    if (state_.offset) return local - *state_.offset;
    if (state_.zone.empty()) return session_zone.to_utc(local);
    // SimpleDateFormat tries the session's own names first.
    if (const auto own = simple_ ? time_called(state_.zone, local, session_zone) : std::nullopt) return own;
    TimeZone& zone = *zone_named(state_.zone);
    return time_called(state_.zone, local, zone).value_or(zone.to_utc(local));
  }

  std::int64_t nanoseconds() const { return floor_modulo(get(nanosecond, 0), nanoseconds_per_second); }

private:
  /// What an optional section gives back if it does not match.
  struct State {
    std::string_view text;
    unsigned given = 0;
    std::optional<std::int64_t> offset;
    std::string_view zone;
  };

  /// Reads up to the end of the section that `next` is in, and moves past it whether or not it matches.
  bool read_steps(std::size_t& next) {
    bool matches = true;
    while (next < pattern_.steps_.size()) {
      const DateStep& step = pattern_.steps_[next++];
      if (step.form == Form::optional_end) break;
      if (step.form == Form::optional_start) {
        const State before = state_;
        if (!read_steps(next)) state_ = before;
      } else if (matches) {
        matches = read_step(step);
      }
    }
    return matches;
  }

  bool read_step(const DateStep& step) {
    std::string_view& text = state_.text;
    if (step.form == Form::literal) return take_word(text, step.text);
    if (simple_) text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    if (step.form == Form::name) return read_name(step);
    if (step.form == Form::offset) return read_offset(step) || (simple_ && read_zone());
    if (step.form > Form::offset) return read_zone();
    return simple_ ? read_loose_number(step) : read_number(step);
  }

  bool read_number(const DateStep& step) {
    std::string_view& text = state_.text;
    const bool plus = step.signs_excess && take(text, '+');
    const bool minus = !plus && step.fewest != step.most && take(text, '-');
    auto most = static_cast<std::size_t>(step.most);
    if (step.reserved > 0 && step.fewest != step.most) {
      std::string_view ahead = text;
      most = static_cast<std::size_t>(
          std::clamp<std::int64_t>(std::ssize(take_all_digits(ahead)) - step.reserved, step.fewest, step.most));
    }
    const std::size_t before = text.size();
    std::int64_t value = 0;
    if (!take_digits(text, static_cast<std::size_t>(step.fewest), most, value)) return false;
    if (step.signs_excess && !minus && plus != std::cmp_greater(before - text.size(), step.fewest)) return false;
    if (step.form == Form::two_digit_year) value += 2000;
    if (step.form == Form::fraction) value *= static_cast<std::int64_t>(power_of_ten(9 - step.most));
    return set(step.field, minus ? -value : value);
  }

  bool read_loose_number(const DateStep& step) {
    // SimpleDateFormat puts a year of two digits in the century that ends twenty years from now.
    std::string_view& text = state_.text;
    const bool minus = take(text, '-');
    const std::size_t before = text.size();
    std::int64_t value = 0;
    if (!take_digits(text, 1, step.reserved > 0 ? static_cast<std::size_t>(step.fewest) - (minus ? 1 : 0) : 18, value))
      return false;
    if ((step.field == year_of_era || step.field == week_year) && step.fewest <= 2 && before - text.size() == 2 &&
        !minus) {
      const std::int64_t earliest = pattern_.rules_.this_year - 80;
      value = earliest + floor_modulo(value - earliest, 100);
    }
    return set(step.field, minus ? -value : value);
  }

  bool read_name(const DateStep& step) {
    for (const std::size_t size :
         {simple_ ? std::string_view::npos : static_cast<std::size_t>(step.most), std::size_t{3}}) {
      for (std::size_t i = 0; i < step.names.size(); ++i) {
        if (take_word(state_.text, step.names[i].substr(0, size)))
          return set(step.field, static_cast<std::int64_t>(i) + step.first_value());
      }
      if (!simple_) break;
    }
    return false;
  }

  bool read_offset(const DateStep& step) {
    std::string_view rest = state_.text;
    if (take_word(rest, step.prefix)) {
      const std::string_view start = rest;
      state_.offset = take_offset(rest);
      const std::string_view digits = start.substr(0, start.size() - rest.size());
      if (state_.offset && (step.fewest < 2 || (digits.size() >= 5 && digits.contains(':') == step.colons))) {
        state_.text = rest;
        return true;
      }
    }
    state_.offset = !step.text.empty() && take_word(state_.text, step.text) ? std::optional(0) : std::nullopt;
    return state_.offset.has_value();
  }

  /// Takes the longest name of a zone that the text starts with.
  bool read_zone() {
    constexpr std::size_t longest = 40;
    const auto* end = std::ranges::find_if_not(state_.text.substr(0, longest), [](char byte) {
      return is_digit(byte) || (lower(byte) >= 'a' && lower(byte) <= 'z') || std::string_view("/_+-:").contains(byte);
    });
    for (std::string_view name(state_.text.begin(), end); !name.empty(); name.remove_suffix(1)) {
      if (!zone_named(name)) continue;
      state_.zone = name;
      state_.text.remove_prefix(name.size());
      return true;
    }
    return false;
  }

  std::optional<TimeZone>& zone_named(std::string_view name) { return pattern_.zones_.get(name, find_shown_zone); }

  bool has(DateField field) const { return (state_.given & bit(field)) != 0; }
  std::int64_t get(DateField field, std::int64_t otherwise) const {
    return has(field) ? values_[std::to_underlying(field)] : otherwise;
  }
  bool within(DateField field, std::int64_t lowest, std::int64_t highest) const {
    const std::int64_t value = get(field, lowest);
    return lenient_ || (value >= lowest && value <= highest);
  }
  bool set(DateField field, std::int64_t value) {
    if ((std::abs(value) > largest_field && field != nanosecond_of_day) || (!simple_ && get(field, value) != value))
      return false;
    state_.given |= bit(field);
    values_[std::to_underlying(field)] = value;
    return true;
  }

  std::optional<std::int64_t> settle_year() const {
    if (has(year)) return get(year_of_era, get(year, 0)) == get(year, 0) ? std::optional(get(year, 0)) : std::nullopt;
    if (!has(year_of_era)) return simple_ ? std::optional(1970) : std::nullopt;
    if (!within(year_of_era, 1, largest_field) || (pattern_.rules_.dialect == DateDialect::strict && !has(era)))
      return std::nullopt;
    return get(era, 1) == 1 ? get(year_of_era, 0) : 1 - get(year_of_era, 0);
  }

  std::optional<std::int64_t> settle_date() const {
    const auto whole_year = settle_year();
    const bool has_weekday = has(weekday) || has(sunday_weekday);
    if (has(week_year) && (simple_ || (has(week_of_year) && has_weekday))) return settle_week(get(week_year, 0));
    if (!whole_year) return std::nullopt;
    if (has(day_of_year) && !(has(month) && has(day))) {
      if (!within(day_of_year, 1, is_leap_year(*whole_year) ? 366 : 365)) return std::nullopt;
      return to_days({.year = *whole_year, .day = get(day_of_year, 1)});
    }
    if (simple_ && has(week_of_year) && !has(day)) return settle_week(*whole_year);
    if ((!simple_ && !(has(month) && has(day))) || !within(month, 1, 12) || !within(day, 1, 31)) return std::nullopt;
    const std::int64_t months = get(month, 1) - 1;
    CivilDate date{
        .year = *whole_year + floor_divide(months, 12), .month = floor_modulo(months, 12) + 1, .day = get(day, 1)};
    if (!lenient_ && !is_valid(date)) {
      if (pattern_.rules_.dialect == DateDialect::strict) return std::nullopt;
      date.day = days_in_month(date.year, date.month);
    }
    return to_days(date);
  }

  std::int64_t settle_week(std::int64_t whole_year) const {
    const std::int64_t new_year = to_days({.year = whole_year});
    const std::int64_t first_sunday = new_year - (weekday_of(new_year) % 7);
    return first_sunday + (7 * (get(week_of_year, 1) - 1)) + get(sunday_weekday, (get(weekday, 7) % 7) + 1) - 1;
  }

  /// Whether the fields that did not settle the date, such as a weekday, are true of it.
  bool agrees_with(std::int64_t days) const {
    constexpr unsigned checked = bit(quarter) | bit(day_of_year) | bit(weekday) | bit(sunday_weekday) | bit(week_year) |
                                 bit(week_of_year) | bit(week_of_month) | bit(weekday_in_month);
    const unsigned unused = has(month) && has(day) ? 0 : bit(month) | bit(day);
    for (unsigned left = state_.given & (checked | unused); left != 0; left &= left - 1) {
      const auto field = static_cast<DateField>(std::countr_zero(left));
      if (LocalTime({.seconds = days * seconds_per_day})[field] != get(field, 0) && !(lenient_ && field == day_of_year))
        return false;
    }
    return true;
  }

  /// Seconds from midnight. Fields that do not add up to a time, such as hh without AM or PM, mean midnight.
  std::optional<std::int64_t> settle_time() const {
    if (has(millisecond_of_day))
      return within(millisecond_of_day, 0, (seconds_per_day * 1000) - 1)
                 ? std::optional(get(millisecond_of_day, 0) / 1000)
                 : std::nullopt;
    if (has(nanosecond_of_day))
      return within(nanosecond_of_day, 0, nanoseconds_per_day - 1)
                 ? std::optional(get(nanosecond_of_day, 0) / nanoseconds_per_second)
                 : std::nullopt;
    const bool strict = pattern_.rules_.dialect == DateDialect::strict;
    const bool ends_day = !strict && get(minute, 0) == 0 && get(second, 0) == 0 && get(nanosecond, 0) == 0;
    if (!(within(hour, 0, ends_day ? 24 : 23) && within(clock_hour, strict ? 1 : 0, 24) && within(half_hour, 0, 11) &&
          within(clock_half_hour, strict ? 1 : 0, 12) && within(minute, 0, 59) && within(second, 0, 59))) {
      return std::nullopt;
    }
    const auto without_top = [this](DateField field, std::int64_t top) {
      return get(field, 0) == top ? 0 : get(field, 0);
    };
    std::int64_t hours = 0;
    if (has(hour) || has(clock_hour)) {
      hours = get(hour, without_top(clock_hour, 24));
      if (!simple_ && get(half_day, hours % 24 / 12) != hours % 24 / 12) return std::nullopt;
    } else if (simple_ || (has(half_day) && (has(half_hour) || has(clock_half_hour)))) {
      hours = (12 * get(half_day, 0)) + get(half_hour, without_top(clock_half_hour, 12));
    } else {
      return 0;
    }
    if (!lenient_ && ((has(second) && !has(minute)) || (has(nanosecond) && !has(second)))) return 0;
    return (hours * 3600) + (get(minute, 0) * 60) + get(second, 0) + floor_divide(get(millisecond, 0), 1000);
  }

  DatePattern& pattern_;
  bool simple_;
  bool lenient_;
  State state_;
  std::array<std::int64_t, date_field_count> values_{};
};

std::optional<std::int64_t> DatePattern::read(std::string_view text, TimeZone& zone) {
  if (fixed_) {
    if (const auto seconds = fixed_->read(text, zone)) return seconds;
  }
  return Reader(*this, text).read(zone);
}

std::optional<Instant> DatePattern::read_instant(std::string_view text, TimeZone& zone) {
  if (fixed_) {
    if (const auto seconds = fixed_->read(text, zone)) return Instant{.seconds = *seconds};
  }
  Reader reader(*this, text);
  const auto seconds = reader.read(zone);
  if (!seconds) return std::nullopt;
  return Instant{.seconds = *seconds, .nanoseconds = reader.nanoseconds()};
}

}  // namespace rowpipe
