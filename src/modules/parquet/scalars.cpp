#include "modules/parquet/scalars.hpp"

#include <arrow/util/key_value_metadata.h>

#include <bit>
#include <stdexcept>

#include "codec/digits.hpp"
#include "codec/scalar_text.hpp"

namespace rowpipe::columnar {
namespace {

std::optional<std::string> note(const parquet::FileMetaData& file, const char* key) {
  const auto& notes = file.key_value_metadata();
  const int index = notes ? notes->FindKey(key) : -1;
  return index < 0 ? std::nullopt : std::optional(notes->value(index));
}

bool is_from_java(const parquet::FileMetaData& file) { return file.created_by().starts_with("parquet-mr"); }

/// Whether Spark wrote the file in the hybrid calendar: before `version`, or when asked to.
bool is_from_old_spark(const parquet::FileMetaData& file, std::string_view version, const char* asked) {
  if (!is_from_java(file)) return false;
  const auto written_by = note(file, key::spark_version);
  return written_by ? *written_by < version || note(file, asked) : note(file, key::spark_schema).has_value();
}

Clock date_clock(const parquet::FileMetaData& file) {
  if (const auto proleptic = note(file, key::hive_proleptic_dates)) return {.hybrid = *proleptic != "true"};
  const bool from_old_hive = is_from_java(file) && file.schema()->name() == "hive_schema";
  return {.hybrid = from_old_hive || is_from_old_spark(file, "3.0.0", key::spark_hybrid)};
}

/// Hive and Spark store UTC. Impala and the rest store the time as it is shown.
Clock int96_clock(const parquet::FileMetaData& file, const Properties& properties) {
  if (!is_from_java(file)) return {};
  const bool hybrid = !note(file, key::spark_version) || is_from_old_spark(file, "3.1.0", key::spark_hybrid_int96);
  const auto zone = note(file, key::hive_zone);
  return {.hybrid = hybrid,
          .zone = zone ? TimeZone::named(*zone) : TimeZone::of_session({.settings = properties}),
          .old_java = zone ? note(file, key::hive_old_zones) == "true" : hybrid};
}

std::int64_t nanoseconds_in(parquet::LogicalType::TimeUnit::unit unit) {
  using Unit = parquet::LogicalType::TimeUnit;
  return unit == Unit::MILLIS ? 1'000'000 : unit == Unit::MICROS ? 1'000 : 1;
}

/// Converts the next of `values` for each row that is present.
template <class Stored, class Held, class Convert>
void spread(const Stored* values, const Cells& cells, std::size_t first, std::vector<Held>& into, Convert convert) {
  into.resize(cells.size());
  const std::span<const char> present = cells.present;
  for (std::size_t row = first; row < present.size(); ++row) {
    if (present[row] != 0) into[row] = convert(*values++);
  }
}

/// Two's complement, high byte first.
Int128 unscaled_decimal(std::string_view bytes) {
  constexpr Int128 limit = power_of_ten(longest_decimal);
  Int128 value = !bytes.empty() && static_cast<signed char>(bytes[0]) < 0 ? -1 : 0;
  bool fits = true;
  for (const char byte : bytes) {
    fits &= value <= limit / 256 && value >= (-limit / 256) - 1;
    value = fits ? (value * 256) + static_cast<unsigned char>(byte) : limit;
  }
  if (value >= limit || value <= -limit) throw std::runtime_error("it has a decimal of over 38 digits");
  return value;
}

std::string_view write_uuid(std::string_view bytes, char* const out) {
  constexpr std::string_view digits = "0123456789abcdef";
  char* to = out;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i >= 4 && i <= 10 && i % 2 == 0) *to++ = '-';
    *to++ = digits[static_cast<unsigned char>(bytes[i]) / 16];
    *to++ = digits[static_cast<unsigned char>(bytes[i]) % 16];
  }
  return {out, to};
}

}  // namespace

Scalars::Scalars(const parquet::ColumnDescriptor& column, const Type& type, const parquet::FileMetaData& file,
                 const Properties& properties)
    : column_(column), kind_(type.kind), unsigned_(column.sort_order() == parquet::SortOrder::UNSIGNED) {
  const parquet::LogicalType* logical = column.logical_type().get();
  if (const auto* time = dynamic_cast<const parquet::TimeLogicalType*>(logical)) {
    unit_ = nanoseconds_in(time->time_unit());
  } else if (const auto* timestamp = dynamic_cast<const parquet::TimestampLogicalType*>(logical)) {
    unit_ = nanoseconds_in(timestamp->time_unit());
    if (!timestamp->is_adjusted_to_utc()) return;
    const bool old = is_from_old_spark(file, "3.0.0", key::spark_hybrid);
    clock_ = {.hybrid = old, .zone = TimeZone::of_session({.settings = properties}), .old_java = old};
  } else if (kind_ == Kind::timestamp) {
    clock_ = int96_clock(file, properties);
  } else if (kind_ == Kind::date) {
    clock_ = date_clock(file);
  }
}

template <class Integer>
void Scalars::append_integers(const Integer* values, Cells& cells, std::size_t first) {
  const auto widened = [is_unsigned = unsigned_](Integer value) {
    return is_unsigned ? Int128{static_cast<std::make_unsigned_t<Integer>>(value)} : Int128{value};
  };
  if (kind_ == Kind::decimal) {
    spread(values, cells, first, cells.wides, widened);
  } else if (kind_ == Kind::timestamp) {
    spread(values, cells, first, cells.wides,
           [&](Int128 value) { return clock_.shown_time(Instant::of(value * unit_)); });
  } else if (kind_ == Kind::date) {
    spread(values, cells, first, cells.integers, [&](Integer day) { return clock_.shown_day(day); });
  } else if (kind_ == Kind::string) {
    std::array<char, longest_scalar_text> text{};
    cells.append_texts(first, [&](std::size_t) {
      const std::string_view moment(text.data(), write_timestamp(text.data(), Int128{*values++} * unit_));
      return moment.substr(moment.find(' ') + 1);
    });
  } else {
    spread(values, cells, first, cells.integers,
           [&](Integer value) { return static_cast<std::int64_t>(widened(value)); });
  }
}

template <class Stored, class BytesOf>
void Scalars::append_bytes(const Stored* values, Cells& cells, std::size_t first, BytesOf bytes_of) {
  if (kind_ == Kind::decimal) {
    spread(values, cells, first, cells.wides, [&](const Stored& value) { return unscaled_decimal(bytes_of(value)); });
  } else if (column_.logical_type()->is_UUID()) {
    std::array<char, longest_scalar_text> text{};
    cells.append_texts(first, [&](std::size_t) { return write_uuid(bytes_of(*values++), text.data()); });
  } else if (kind_ == Kind::float32) {
    spread(values, cells, first, cells.reals, [](const Stored& value) {
      return static_cast<double>(std::bit_cast<_Float16>(std::array{value.ptr[0], value.ptr[1]}));
    });
  } else {
    cells.append_texts(first, [&](std::size_t) { return bytes_of(*values++); });
  }
}

void Scalars::append(const std::int32_t* values, Cells& cells, std::size_t first) {
  append_integers(values, cells, first);
}

void Scalars::append(const std::int64_t* values, Cells& cells, std::size_t first) {
  append_integers(values, cells, first);
}

void Scalars::append(const parquet::Int96* values, Cells& cells, std::size_t first) {
  spread(values, cells, first, cells.wides, [&](const parquet::Int96& value) {
    const auto words = std::bit_cast<std::array<std::uint32_t, 3>>(value);  // Its own member may be misaligned.
    const Int128 days = static_cast<std::int32_t>(words[2]) - julian_day_of_1970;
    const auto nanoseconds = std::bit_cast<std::int64_t>(std::array{words[0], words[1]});
    return clock_.shown_time(Instant::of((days * nanoseconds_per_day) + nanoseconds));
  });
}

void Scalars::append(const parquet::ByteArray* values, Cells& cells, std::size_t first) {
  append_bytes(values, cells, first, [](const parquet::ByteArray& value) { return std::string_view(value); });
}

void Scalars::append(const parquet::FixedLenByteArray* values, Cells& cells, std::size_t first) {
  append_bytes(values, cells, first, [size = static_cast<std::uint32_t>(column_.type_length())](const auto& value) {
    return std::string_view(parquet::ByteArray(size, value.ptr));
  });
}

void Scalars::append(const bool* values, Cells& cells, std::size_t first) {
  spread(values, cells, first, cells.integers, std::identity());
}

void Scalars::append(const float* values, Cells& cells, std::size_t first) {
  spread(values, cells, first, cells.reals, std::identity());
}

void Scalars::append(const double* values, Cells& cells, std::size_t first) {
  spread(values, cells, first, cells.reals, std::identity());
}

}  // namespace rowpipe::columnar
