#include "codec/scalar_text.hpp"
#include "functions/call.hpp"
#include "functions/families.hpp"
#include "text/time/date_pattern.hpp"

namespace rowpipe::functions {
namespace {

using Seconds = std::optional<std::int64_t>;

constexpr std::string_view standard_pattern = "yyyy-MM-dd HH:mm:ss";

/// A call site's compiled patterns.
class Patterns {
public:
  explicit Patterns(const Call& call) : rules_(call.context()) {}

  /// Nothing for a pattern that is not valid, where Hive gives NULL.
  std::optional<DatePattern>& find(std::string_view text) {
    return compiled_.get(text, [this](std::string_view pattern) -> std::optional<DatePattern> {
      try {
        return DatePattern(pattern, rules_);
      } catch (const Error&) {
        return std::nullopt;
      }
    });
  }
  /// Throws for such a pattern.
  DatePattern& get(std::string_view text) {
    std::optional<DatePattern>& pattern = find(text);
    return pattern ? *pattern : pattern.emplace(text, rules_);
  }

private:
  DateRules rules_;
  Recent<std::optional<DatePattern>> compiled_;
};

Instant session_now(const Call& call) {
  const Instant now = Instant::of(call.context().started);
  return {.seconds = TimeZone::of_session(call.context()).to_local(now.seconds),
          .nanoseconds = now.nanoseconds / 1'000'000 * 1'000'000};
}

Expression unix_timestamp(Call& call) {
  if (call.size() == 0) return literal({Instant::of(call.context().started).seconds}, {.kind = Kind::bigint});
  TimeZone zone = TimeZone::of_session(call.context());
  if (call[0].type.kind == Kind::date || call[0].type.kind == Kind::timestamp) {
    return call.native(Kind::bigint, {call.as(0, Kind::timestamp)},
                       [zone](Int128 local) mutable { return zone.to_utc(Instant::of(local).seconds); });
  }
  if (call.size() == 1 && DateRules(call.context()).dialect != DateDialect::simple) {
    return call.native(Kind::bigint, [zone](std::string_view text) mutable {
      const auto local = parse_timestamp(text);
      return local ? zone.to_utc(Instant::of(*local).seconds) : Seconds();
    });
  }
  call.default_to(1, string_literal(standard_pattern));
  return call.native(Kind::bigint,
                     [zone, patterns = Patterns(call)](std::string_view text, std::string_view pattern) mutable {
                       std::optional<DatePattern>& compiled = patterns.find(pattern);
                       return compiled ? compiled->read(text, zone) : Seconds();
                     });
}

Expression from_unixtime(Call& call) {
  call.refuses_some({1});
  const bool simple = DateRules(call.context()).dialect == DateDialect::simple;
  call.default_to(1, string_literal(simple ? standard_pattern : "uuuu-MM-dd HH:mm:ss"));
  return call.native(Kind::string, [zone = TimeZone::of_session(call.context()), patterns = Patterns(call)](
                                       std::int64_t seconds, std::string_view pattern, Buffer& out) mutable {
    constexpr std::int64_t farthest = to_days({.year = 1'000'000'000}) * seconds_per_day;
    if (seconds > farthest || seconds < -farthest)
      throw Error("from_unixtime was given {} seconds, which is over a billion years", seconds);
    patterns.get(pattern).write(out, {.seconds = seconds}, zone);
  });
}

Expression date_format(Call& call) {
  return call.native(Kind::string, {call.as(0, Kind::timestamp), call.as(1, Kind::string)},
                     [zone = TimeZone::of_session(call.context()), patterns = Patterns(call)](
                         Int128 local, std::string_view pattern, Buffer& out) mutable {
                       const std::optional<DatePattern>& compiled = patterns.find(pattern);
                       const Instant time = Instant::of(local);
                       if (compiled)
                         compiled->write(out, {.seconds = zone.to_utc(time.seconds), .nanoseconds = time.nanoseconds},
                                         zone);
                       return compiled.has_value();
                     });
}

/// Here an integer counts milliseconds, and any other number seconds.
Expression timestamp_argument(Call& call) {
  if (!call[0].type.is_integral())
    return call[0].type.is_numeric() ? call.cast(call[0], Kind::timestamp) : call.as(0, Kind::timestamp);
  return call.native(Kind::timestamp, {call[0]},
                     [](std::int64_t milliseconds) { return Int128{milliseconds} * 1'000'000; });
}

Expression change_zone(Call& call, bool from_utc) {
  call.refuses_some({1});
  const Expression timestamp = timestamp_argument(call);
  return call.native(Kind::timestamp, {timestamp, call.as(1, Kind::string)},
                     [from_utc, zones = Recent<TimeZone>()](Int128 given, std::string_view name) mutable {
                       TimeZone& zone = zones.get(name, TimeZone::named);
                       Instant time = Instant::of(given);
                       time.seconds = from_utc ? zone.to_local(time.seconds) : zone.to_utc(time.seconds);
                       return time.total();
                     });
}

constexpr auto table = std::to_array<Function>({
    {"current_date", "", "Returns the date on which the statement began, in the session's time zone.",
     [](Call& call) { return literal({session_now(call).days()}, {.kind = Kind::date}); }},
    {"current_timestamp", "", "Returns the time at which the statement began, in the session's time zone.",
     [](Call& call) { return literal({session_now(call).total()}, {.kind = Kind::timestamp}); }},
    {"unix_timestamp", "[time[, pattern]]",
     "Returns the seconds from 1970 UTC to a time in the session's zone, or to now.\n"
     "Text is read by one of Java's date patterns, yyyy-MM-dd HH:mm:ss by default, and gives NULL unless it matches.\n"
     "SET hive.datetime.formatter=SIMPLE reads as loosely as Hive 3 and earlier do.",
     unix_timestamp},
    {"to_unix_timestamp", "time[, pattern]",
     "Returns the seconds from 1970 UTC to a time in the session's zone, as unix_timestamp does.", unix_timestamp},
    {"to_epoch_milli", "timestamp", "Returns the milliseconds from 1970 to a timestamp, taken as UTC.",
     [](Call& call) {
       return call.native(Kind::bigint, {call.as(0, Kind::timestamp)},
                          [](Int128 time) { return static_cast<std::int64_t>(floor_divide(time, 1'000'000)); });
     }},
    {"from_unixtime", "seconds[, pattern]",
     "Writes the time that is some seconds from 1970 UTC, in the session's zone.\nThe pattern is one of Java's, and "
     "yyyy-MM-dd HH:mm:ss by default.",
     from_unixtime},
    {"date_format", "time, pattern", "Writes a date or time by one of Java's date patterns.", date_format},
    {"from_utc_timestamp", "time, zone",
     "Returns what a zone's clocks show at a time in UTC.\nAn integer is taken as milliseconds from 1970, and any "
     "other number as seconds.",
     [](Call& call) { return change_zone(call, true); }},
    {"to_utc_timestamp", "time, zone", "Returns the time in UTC at which a zone's clocks show a time.",
     [](Call& call) { return change_zone(call, false); }},
});

}  // namespace

Functions time_formats() { return table; }

}  // namespace rowpipe::functions
