#include "formats/columnar/conversion.hpp"

#include <cmath>
#include <unordered_map>

#include "base/strings.hpp"
#include "codec/calendar.hpp"
#include "codec/field_codec.hpp"
#include "codec/nesting.hpp"

namespace rowpipe::columnar {
namespace {

bool is_time(const Type& type) { return type.kind == Kind::date || type.kind == Kind::timestamp; }

bool can_convert_scalar(const Type& stored, const Type& wanted) {
  if (stored.is_nested() || wanted.is_nested()) return false;
  if (stored.kind == wanted.kind || stored.is_text() || wanted.is_text()) return true;
  return (stored.is_numeric() && wanted.is_numeric()) || (is_time(stored) && is_time(wanted));
}

bool holds_as_it_is(const Type& stored, const Type& wanted) {
  if (stored.is_integral() && wanted.is_integral()) return stored.kind <= wanted.kind;
  if (wanted.kind == Kind::string || wanted.kind == Kind::binary)
    return is_bytes(stored) && stored.kind != Kind::character;
  return stored.kind == wanted.kind && stored.scale == wanted.scale && stored.precision <= wanted.precision &&
         stored.kind != Kind::character;
}

template <class Held>
Held& reuse(Value& value) {
  Held* held = std::get_if<Held>(&value.data);
  return held != nullptr ? *held : value.data.emplace<Held>();
}

void read_scalar(const Cells& cells, std::size_t row, const Type& type, Value& value) {
  if (is_bytes(type)) {
    const std::string_view text = cells.text(row);
    reuse<std::string>(value) = type.kind == Kind::character ? text.substr(0, text.find_last_not_of(' ') + 1) : text;
  } else if (type.is_floating()) {
    value.data = cells.reals[row];
  } else if (type.kind == Kind::decimal || type.kind == Kind::timestamp) {
    value.data = cells.wides[row];
  } else if (type.kind == Kind::boolean) {
    value.data = cells.integers[row] != 0;
  } else {
    value.data = cells.integers[row];
  }
}

Value converted(const Value& value, const Type& stored, const Type& wanted) {
  if (is_bytes(stored)) {
    return wanted.kind == Kind::binary ? value : decode_scalar(std::get<std::string>(value.data), wanted);
  }
  if (stored.kind == Kind::date && wanted.kind == Kind::timestamp) {
    return {Int128{std::get<std::int64_t>(value.data)} * nanoseconds_per_day};
  }
  if (stored.kind == Kind::timestamp && wanted.kind == Kind::date) {
    return {Instant::of(std::get<Int128>(value.data)).days()};
  }
  thread_local Buffer text;
  text.clear();
  const double* real = wanted.is_integral() ? std::get_if<double>(&value.data) : nullptr;
  const bool whole = real != nullptr && std::abs(*real) < 0x1p63 && *real == std::trunc(*real);
  if (whole) {
    append_scalar(text, {static_cast<std::int64_t>(*real)}, wanted, false);
  } else {
    append_scalar(text, value, stored, false);
  }
  Value result = real == nullptr || whole ? decode_scalar(text.view(), wanted) : Value{};
  const auto is_infinite = [](const Value& number) {
    return std::holds_alternative<double>(number.data) && std::isinf(std::get<double>(number.data));
  };
  if (result.is_null() || (is_infinite(result) && !is_infinite(value)))
    throw Misfit("holds {}, which does not fit {}", text.view(), to_string(wanted));
  return result;
}

}  // namespace

std::vector<std::optional<std::size_t>> match_names(std::span<const std::string> wanted,
                                                    std::span<const std::string> stored, bool by_position) {
  std::unordered_map<std::string, std::size_t> exact;
  std::unordered_map<std::string, std::size_t> folded;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    exact.emplace(stored[i], i);
    folded.emplace(to_lower(stored[i]), i);
  }
  std::vector<std::optional<std::size_t>> places(wanted.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (by_position) {
      if (i < stored.size()) places[i] = i;
    } else if (const auto same = exact.find(wanted[i]); same != exact.end()) {
      places[i] = same->second;
    } else if (const auto alike = folded.find(to_lower(wanted[i])); alike != folded.end()) {
      places[i] = alike->second;
    }
  }
  return places;
}

std::optional<Conversion> Conversion::between(const Type& stored, const Type& wanted, Rules rules) {
  Conversion result;
  result.stored_ = {.kind = stored.kind, .precision = stored.precision, .scale = stored.scale};
  result.wanted_ = {.kind = wanted.kind, .precision = wanted.precision, .scale = wanted.scale};
  if (stored.kind == Kind::null) return result;
  if (!stored.is_nested() || stored.kind != wanted.kind) {
    result.changes_nothing_ = holds_as_it_is(stored, wanted);
    if ((rules.widens_floats || rules.exact) && stored.kind == Kind::float32 && wanted.is_numeric() &&
        !result.changes_nothing_) {
      result.stored_.kind = Kind::float64;
    }
    result.rules_ = std::move(rules);
    return can_convert_scalar(stored, wanted) ? std::optional(result) : std::nullopt;
  }
  if (wanted.kind == Kind::union_type && stored.members.size() > wanted.members.size()) return std::nullopt;
  const auto fields = match_names(wanted.names, stored.names, rules.positional_levels-- > 0);
  const Type absent{.kind = Kind::null};
  for (std::size_t i = 0; i < wanted.members.size(); ++i) {
    const std::size_t source = wanted.kind == Kind::structure ? fields[i].value_or(stored.members.size()) : i;
    auto member = between(source < stored.members.size() ? stored.members[source] : absent, wanted.members[i], rules);
    if (!member) return std::nullopt;
    member->source_ = source < stored.members.size() ? source : 0;
    result.members_.push_back(std::move(*member));
  }
  return result;
}

void Conversion::read(const Cells& cells, std::size_t row, Value& value) const {
  if (stored_.kind == Kind::null || cells.present[row] == 0) {
    value.data = std::monostate();
  } else if (stored_.is_nested()) {
    read_items(cells, row, reuse<Value::List>(value));
  } else {
    read_scalar(cells, row, stored_, value);
    if (!changes_nothing_) value = convert(value);
  }
}

void Conversion::read_items(const Cells& cells, std::size_t row, Value::List& items) const {
  const auto read_member = [&](std::size_t member, std::size_t place, Value& value) {
    members_[member].read(cells.members[members_[member].source_], place, value);
  };
  const std::size_t width = members_.size();
  if (stored_.kind == Kind::structure) {
    items.resize(width);
    for (std::size_t i = 0; i < width; ++i) read_member(i, row, items[i]);
  } else if (stored_.kind == Kind::union_type) {
    items.resize(2);
    items[0].data = cells.integers[row];
    read_member(static_cast<std::size_t>(cells.integers[row]), cells.places[row], items[1]);
  } else {
    items.resize((cells.offsets[row + 1] - cells.offsets[row]) * width);
    auto item = items.begin();
    for (std::size_t place = cells.offsets[row]; place < cells.offsets[row + 1]; ++place) {
      for (std::size_t i = 0; i < width; ++i) read_member(i, place, *item++);
    }
    if (stored_.kind == Kind::map) drop_repeated_keys(items);
  }
}

Value Conversion::convert(const Value& value) const {
  Value result = converted(value, stored_, wanted_);
  const bool is_nan = stored_.is_floating() && std::isnan(std::get<double>(value.data));
  if (rules_.exact && !is_nan &&
      (result.is_null() ||
       (stored_.is_floating() && wanted_.is_floating() ? result : converted(result, wanted_, stored_)) != value)) {
    Buffer text;
    append_scalar(text, value, stored_, false);
    throw Misfit(
        "holds {}, which does not fit the first file's {}\n  hint: declare a table with a type for all the files",
        printable(text.view()), to_string(wanted_));
  }
  if (result.is_null() && rules_.on_unparsable) rules_.on_unparsable(std::get<std::string>(value.data));
  return result;
}

}  // namespace rowpipe::columnar
