#include "codec/digits.hpp"
#include "codec/scalar_text.hpp"
#include "functions/call.hpp"
#include "functions/families.hpp"
#include "text/time/date_fields.hpp"

namespace rowpipe::functions {
namespace {

/// The part of an interval that counts in `unit`, below `limit` of them.
Expression interval_part(Call& call, std::int64_t unit, std::int64_t limit) {
  if (call[0].type.kind == Kind::interval_year_month) {
    return call.native(Kind::integer, call.arguments(),
                       [unit, limit](std::int64_t months) { return months / unit % limit; });
  }
  return call.native(Kind::integer, call.arguments(), [unit, limit](Int128 length) {
    return static_cast<std::int64_t>(length / nanoseconds_per_second / unit % limit);
  });
}

Expression date_part(Call& call, DateField field) {
  constexpr std::int64_t unlimited = std::int64_t{1} << 31;
  const Kind kind = call[0].type.kind;
  if (kind == Kind::interval_year_month && field == DateField::year_of_era) return interval_part(call, 12, unlimited);
  if (kind == Kind::interval_year_month && field == DateField::month) return interval_part(call, 1, 12);
  if (kind == Kind::interval_day_time && field == DateField::day)
    return interval_part(call, seconds_per_day, unlimited);
  return call.native(Kind::integer, {call.as(0, Kind::date)},
                     [field](std::int64_t days) { return LocalTime({.seconds = days * seconds_per_day})[field]; });
}

/// Reads HH:mm or HH:mm:ss with no date, or else a timestamp.
std::optional<std::int64_t> second_of_day(std::string_view text) {
  if (const auto timestamp = cast_to_timestamp(text)) return Instant::of(*timestamp).second_of_day();
  std::int64_t hours = 0;
  std::int64_t minutes = 0;
  std::int64_t seconds = 0;
  const bool read = take_digits(text, 2, 2, hours) && take(text, ':') && take_digits(text, 2, 2, minutes) &&
                    (!take(text, ':') || take_digits(text, 2, 2, seconds)) && text.empty();
  return read && hours < 24 && minutes < 60 && seconds < 60 ? std::optional((hours * 3600) + (minutes * 60) + seconds)
                                                            : std::nullopt;
}

template <std::int64_t unit, std::int64_t limit>
Expression clock_part(Call& call) {
  if (call[0].type.kind == Kind::interval_day_time) return interval_part(call, unit, limit);
  if (call[0].type.is_text()) {
    return call.native(Kind::integer, [](std::string_view text) {
      return second_of_day(text).transform([](std::int64_t seconds) { return seconds / unit % limit; });
    });
  }
  return call.native(Kind::integer, {call.as(0, Kind::timestamp)},
                     [](Int128 time) { return Instant::of(time).second_of_day() / unit % limit; });
}

/// The first day of the run of `months` that holds a day.
std::int64_t start_of_months(std::int64_t days, std::int64_t months) {
  const CivilDate date = to_civil(days);
  return to_days({.year = date.year, .month = date.month - ((date.month - 1) % months)});
}

Expression floor_months(Call& call, std::int64_t months) {
  return call.native(Kind::timestamp, {call.as(0, Kind::timestamp)}, [months](Int128 time) {
    return Int128{start_of_months(Instant::of(time).days(), months)} * nanoseconds_per_day;
  });
}

Expression floor_seconds(Call& call, std::int64_t unit) {
  return call.native(Kind::timestamp, {call.as(0, Kind::timestamp)}, [unit](Int128 time) {
    constexpr std::int64_t a_monday = 4 * seconds_per_day;
    const std::int64_t seconds = Instant::of(time).seconds;
    return Instant{.seconds = seconds - floor_modulo(seconds - a_monday, unit)}.total();
  });
}

Expression truncate_date(Call& call) {
  return call.native(Kind::string, call.arguments(), [](std::int64_t days, std::string_view unit, Buffer& out) {
    std::int64_t months = 0;
    if (unit == "MM" || unit == "MON" || unit == "MONTH") months = 1;
    if (unit == "Q" || unit == "QUARTER") months = 3;
    if (unit == "YY" || unit == "YYYY" || unit == "YEAR") months = 12;
    if (months > 0) out.advance_to(write_date(out.room(longest_scalar_text), start_of_months(days, months)));
    return months > 0;
  });
}

Expression tumbling_window(Call& call) {
  call.refuses_some({1});
  call.default_to(2, literal({Int128{0}}, {.kind = Kind::timestamp}));
  return call.native(Kind::timestamp,
                     {call.as(0, Kind::timestamp), call.as(1, Kind::interval_day_time), call.as(2, Kind::timestamp)},
                     [](Int128 time, Int128 length, Int128 origin) {
                       if (length <= 0) throw Error("the interval of tumbling_window must be positive");
                       const Int128 past = (time - origin) % length;
                       return time - (past < 0 ? past + length : past);
                     });
}

constexpr auto table = std::to_array<Function>({
    {"to_date", "time", "Returns the date of a timestamp or of its text.",
     [](Call& call) { return call.as(0, Kind::date); }},
    {"year", "date", "Returns the year of a date, or the whole years of an interval.",
     [](Call& call) { return date_part(call, DateField::year_of_era); }},
    {"quarter", "date", "Returns the quarter of the year, from 1 to 4.",
     [](Call& call) { return date_part(call, DateField::quarter); }},
    {"month", "date", "Returns the month, from 1 to 12, or the months of an interval.",
     [](Call& call) { return date_part(call, DateField::month); }},
    {"day dayofmonth", "date", "Returns the day of the month, or the days of an interval.",
     [](Call& call) { return date_part(call, DateField::day); }},
    {"dayofweek", "date", "Returns the day of the week, from 1 for Sunday to 7 for Saturday.",
     [](Call& call) { return date_part(call, DateField::sunday_weekday); }},
    {"weekofyear", "date", "Returns the ISO week: weeks start on Monday, and week 1 holds the year's first Thursday.",
     [](Call& call) { return date_part(call, DateField::iso_week); }},
    {"hour", "time", "Returns the hour of a time or interval.", clock_part<3600, 24>},
    {"minute", "time", "Returns the minute of a time or interval.", clock_part<60, 60>},
    {"second", "time", "Returns the second of a time or interval.", clock_part<1, 60>},
    {"floor_year", "timestamp", "Returns the start of the timestamp's year.",
     [](Call& call) { return floor_months(call, 12); }},
    {"floor_quarter", "timestamp", "Returns the start of the timestamp's quarter.",
     [](Call& call) { return floor_months(call, 3); }},
    {"floor_month", "timestamp", "Returns the start of the timestamp's month.",
     [](Call& call) { return floor_months(call, 1); }},
    {"floor_week", "timestamp", "Returns the start of the Monday of the timestamp's week.",
     [](Call& call) { return floor_seconds(call, 7 * seconds_per_day); }},
    {"floor_day", "timestamp", "Returns the start of the timestamp's day.",
     [](Call& call) { return floor_seconds(call, seconds_per_day); }},
    {"floor_hour", "timestamp", "Returns the start of the timestamp's hour.",
     [](Call& call) { return floor_seconds(call, 3600); }},
    {"floor_minute", "timestamp", "Returns the start of the timestamp's minute.",
     [](Call& call) { return floor_seconds(call, 60); }},
    {"floor_second", "timestamp", "Returns the timestamp without its fraction of a second.",
     [](Call& call) { return floor_seconds(call, 1); }},
    {"tumbling_window", "timestamp, interval[, origin]",
     "Cuts time into equal intervals from an origin, 1970 by default, and returns the start of the timestamp's.",
     tumbling_window},
    {"$truncate_date", "date, unit", "", truncate_date},
});

}  // namespace

Functions time_parts() { return table; }

}  // namespace rowpipe::functions
