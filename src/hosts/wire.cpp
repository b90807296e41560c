#include "hosts/wire.hpp"

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "codec/calendar.hpp"
#include "codec/digits.hpp"

namespace rowpipe::hosts {
namespace {

using functions::ColumnBuilder;
using functions::ColumnView;
using functions::ListEntry;
using functions::Storage;
using functions::storage_of;
using functions::StringEntry;

constexpr std::size_t max_nesting = 100;
constexpr std::uint32_t has_nulls = 1;
constexpr std::uint32_t is_terminated = 2;

struct ColumnHeader {
  std::uint32_t kind;
  std::uint32_t precision;
  std::uint32_t scale;
  std::uint32_t members;
  std::uint32_t rows;
  std::uint32_t flags;
  std::uint64_t name_bytes;
};

std::size_t padded(std::size_t size) { return (size + 7) / 8 * 8; }
std::size_t validity_bytes(std::size_t rows) { return (rows + 63) / 64 * 8; }
std::size_t offset_bytes(std::size_t rows) { return (rows + 1) * sizeof(std::uint32_t); }

void require(bool condition, std::string_view fault) {
  if (!condition) throw Error("its host sent {}", fault);
}

template <class Held>
void require_within(const WireColumn& column, Held lowest, Held highest) {
  const ColumnView view{.data = column.values, .validity = column.validity};
  for (std::size_t row = 0; row < column.rows; ++row) {
    if (const auto value = view.get<Held>(row); value < lowest || value > highest) [[unlikely]] {
      require(view.is_null(row), "a value that its type cannot hold");
    }
  }
}

template <class Narrow>
void require_integers(const WireColumn& column) {
  require_within<std::int64_t>(column, std::numeric_limits<Narrow>::min(), std::numeric_limits<Narrow>::max());
}

void require_magnitudes_below(const WireColumn& column, Int128 end) { require_within(column, 1 - end, end - 1); }

/// Hosts check results too, with better messages. But users' code shares their memory.
void check_values(const WireColumn& column) {
  constexpr int day_digits = 14;  // The most that an interval's text may have.
  switch (column.type.kind) {
    case Kind::null:
      return require_within<char>(column, 1, 0);  // No value lies between these.
    case Kind::tinyint:
      return require_integers<std::int8_t>(column);
    case Kind::smallint:
      return require_integers<std::int16_t>(column);
    case Kind::integer:
    case Kind::date:
    case Kind::interval_year_month:
      return require_integers<std::int32_t>(column);
    case Kind::decimal:
      return require_magnitudes_below(column, power_of_ten(column.type.precision));
    case Kind::timestamp:
    case Kind::interval_day_time:
      return require_magnitudes_below(column, power_of_ten(day_digits) * nanoseconds_per_day);
    default:
      return;
  }
}

class Reader {
public:
  explicit Reader(std::string_view body) : rest_(body) {}

  bool at_end() const { return rest_.empty(); }

  WireColumn column(std::size_t depth, std::string& name) {
    const ColumnHeader header = *take<ColumnHeader>(sizeof(ColumnHeader));
    require(header.kind <= std::to_underlying(Kind::union_type) && depth <= max_nesting, "an unknown type");
    WireColumn column{.type = type_of(header), .rows = header.rows};
    name.assign(take<char>(header.name_bytes), header.name_bytes);
    if ((header.flags & has_nulls) != 0) column.validity = take<std::uint64_t>(validity_bytes(column.rows));
    const Storage storage = storage_of(column.type.kind);
    std::size_t inner_rows = column.rows;
    if ((header.flags & is_terminated) != 0) {
      require(column.type.is_text() && header.members == 0, "a terminated column that is not text");
      take_terminated(column);
      return column;
    }
    if (storage == Storage::bytes || storage == Storage::list) {
      column.offsets = take<std::uint32_t>(offset_bytes(column.rows));
      require(std::ranges::is_sorted(std::span(column.offsets, column.rows + 1)), "offsets that fall");
      inner_rows = column.offsets[column.rows];
    }
    if (storage <= Storage::bytes) {
      column.values = take<char>(storage == Storage::bytes ? inner_rows : column.rows * functions::width_of(storage));
      check_values(column);
    }
    for (std::size_t i = 0; i < header.members; ++i) {
      std::string field;
      const WireColumn& member = column.members.emplace_back(this->column(depth + 1, field));
      require(member.rows == inner_rows, "a nested column with the wrong number of rows");
      if (column.type.kind != Kind::union_type || i > 0) column.type.members.push_back(member.type);
      if (column.type.kind == Kind::structure) column.type.names.push_back(to_lower(field));
    }
    check_members(column);
    return column;
  }

private:
  template <class T>
  const T* take(std::size_t size) {
    require(size <= rest_.size() && padded(size) <= rest_.size(), "a message that is cut short");
    const char* start = rest_.data();
    rest_.remove_prefix(padded(size));
    return reinterpret_cast<const T*>(start);
  }

  void take_terminated(WireColumn& column) {
    const std::uint64_t size = *take<std::uint64_t>(sizeof size);
    const std::string_view text(take<char>(size), size);
    auto offsets = std::make_shared<std::vector<std::uint32_t>>(1);
    offsets->reserve(std::min(column.rows, text.size()) + 1);
    for (std::size_t end = 0; (end = text.find('\0', end)) != std::string_view::npos;) offsets->push_back(++end);
    require(offsets->size() == column.rows + 1, "text with the wrong number of terminators");
    column.values = text.data();
    column.offsets = offsets->data();
    column.found_offsets = std::move(offsets);
  }

  static Type type_of(const ColumnHeader& header) {
    constexpr std::uint32_t max_digits = 38;
    constexpr std::uint32_t max_length = 65'535;
    Type type{.kind = static_cast<Kind>(header.kind)};
    if (type.kind == Kind::decimal) {
      require(header.precision - 1 < max_digits && header.scale <= header.precision, "an impossible decimal type");
      type.precision = static_cast<int>(header.precision);
      type.scale = static_cast<int>(header.scale);
    } else if (type.kind == Kind::varchar || type.kind == Kind::character) {
      require(header.precision - 1 < max_length, "an impossible length of text");
      type.precision = static_cast<int>(header.precision);
    }
    return type;
  }

  static void check_members(const WireColumn& column) {
    const Kind kind = column.type.kind;
    const std::size_t count = column.members.size();
    const std::size_t expected = kind == Kind::map ? 2 : kind == Kind::array ? 1 : 0;
    require(kind >= Kind::structure ? count > 0 : count == expected, "a type with the wrong number of members");
    if (kind != Kind::union_type) return;
    const WireColumn& tags = column.members[0];
    require(tags.type.kind == Kind::tinyint, "a union with no tag");
    const ColumnView unions{.validity = column.validity};
    const ColumnView chosen{.data = tags.values, .validity = tags.validity};
    for (std::size_t row = 0; row < column.rows; ++row) {
      require(unions.is_null(row) || (!chosen.is_null(row) && chosen.get<std::uint64_t>(row) < count - 1),
              "a union with a wrong tag");
    }
  }

  std::string_view rest_;
};

}  // namespace

void MessageWriter::begin(MessageKind kind, std::size_t rows) {
  header_ = {.kind = kind, .rows = static_cast<std::uint32_t>(rows)};
  bytes_.clear();
  extend(sizeof header_);
}

void MessageWriter::add(const Type& type, const ColumnView& column, std::size_t rows) {
  ++header_.columns;
  write(type, "", column, rows);
}

void MessageWriter::add(const Type& type, const std::optional<Value>& value) {
  ColumnBuilder column(type);
  if (value) column.add(*value);
  add(type, column.view(), column.size());
}

void MessageWriter::add(const Pairs& pairs) {
  const Type type{.kind = Kind::string};
  ColumnBuilder column(type);
  for (const auto& [name, value] : pairs) {
    column.add(std::string_view(name));
    column.add(std::string_view(value));
  }
  add(type, column.view(), column.size());
}

std::string_view MessageWriter::finish(std::uint32_t instance) {
  header_.instance = instance;
  header_.bytes = bytes_.size() - sizeof header_;
  std::memcpy(bytes_.data(), &header_, sizeof header_);
  return bytes_.view();
}

char* MessageWriter::extend(std::size_t size) {
  if (bytes_.size() + size > max_message_bytes) {
    throw Error("the arguments of one call take more than {} GiB", max_message_bytes >> 30);
  }
  char* start = bytes_.room(padded(size) + 1);
  std::memset(start + size, 0, sizeof(std::uint64_t));
  bytes_.advance_to(start + padded(size));
  return start;
}

void MessageWriter::write(const Type& type, std::string_view name, const ColumnView& column, std::size_t rows) {
  const auto append = [&](const void* data, std::size_t size) {
    if (size > 0) std::memcpy(extend(size), data, size);
  };
  const ColumnHeader header{.kind = std::to_underlying(type.kind),
                            .precision = static_cast<std::uint32_t>(type.precision),
                            .scale = static_cast<std::uint32_t>(type.scale),
                            .members = static_cast<std::uint32_t>(column.members.size()),
                            .rows = static_cast<std::uint32_t>(rows),
                            .flags = column.validity != nullptr ? has_nulls : 0,
                            .name_bytes = name.size()};
  const std::size_t flags_place = bytes_.size() + offsetof(ColumnHeader, flags);
  append(&header, sizeof header);
  append(name.data(), name.size());
  if (column.validity != nullptr) append(column.validity, validity_bytes(rows));
  if (terminates_ && type.is_text() && write_terminated(column, rows)) {
    bytes_.data()[flags_place] |= is_terminated;
    return;
  }
  const Storage storage = storage_of(type.kind);
  if (storage < Storage::bytes) append(column.data, rows * functions::width_of(storage));
  if (storage == Storage::bytes) write_strings(column, rows);
  if (storage == Storage::list) {
    auto* offsets = reinterpret_cast<std::uint32_t*>(extend(offset_bytes(rows)));
    offsets[0] = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      offsets[row + 1] = offsets[row] + static_cast<std::uint32_t>(column.get<ListEntry>(row).size);
    }
    rows = offsets[rows];
  }
  const std::size_t tags = type.kind == Kind::union_type ? 1 : 0;
  if (tags > 0) write({.kind = Kind::tinyint}, "", column.members[0], rows);
  for (std::size_t i = 0; i < type.members.size(); ++i) {
    write(type.members[i], type.kind == Kind::structure ? type.names[i] : "", column.members[tags + i], rows);
  }
}

void MessageWriter::write_strings(const ColumnView& column, std::size_t rows) {
  const auto* entries = static_cast<const StringEntry*>(column.data);
  auto* offsets = reinterpret_cast<std::uint32_t*>(extend(offset_bytes(rows)));
  std::size_t total = offsets[0] = 0;
  for (std::size_t row = 0; row < rows; ++row) {
    if (!column.is_null(row)) total += entries[row].size;
    offsets[row + 1] = static_cast<std::uint32_t>(total);
  }
  char* place = extend(total);
  for (std::size_t row = 0; row < rows; ++row) {
    if (column.is_null(row)) continue;
    const StringEntry& entry = entries[row];
    if (entry.size <= StringEntry::inline_bytes) {
      std::memcpy(place, entry.bytes.data(), StringEntry::inline_bytes);
    } else {
      std::memcpy(place, entry.address(), entry.size);
    }
    place += entry.size;
  }
  std::memset(place, 0, sizeof(std::uint64_t));
}

bool MessageWriter::write_terminated(const ColumnView& column, std::size_t rows) {
  const auto text = [&](std::size_t row) { return column.is_null(row) ? "" : column.get<std::string_view>(row); };
  std::uint64_t total = rows;
  for (std::size_t row = 0; row < rows; ++row) total += text(row).size();
  char* const start = extend(sizeof total + total);
  std::memcpy(start, &total, sizeof total);
  char* place = start + sizeof total;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::string_view value = text(row);
    if (value.contains('\0')) {
      bytes_.advance_to(start);
      return false;
    }
    place = std::ranges::copy(value, place).out;
    *place++ = '\0';
  }
  return true;
}

void WireColumn::append_to(ColumnBuilder& out, std::size_t first, std::size_t end) const {
  const ColumnView view{.data = values, .validity = validity};
  const auto each = [&](auto add_row) {
    for (std::size_t row = first; row < end; ++row) view.is_null(row) ? out.add_null() : add_row(row);
  };
  const auto add_members = [&](std::size_t from, std::size_t to) {
    for (std::size_t i = 0; i < members.size(); ++i) members[i].append_to(out.member(i), from, to);
  };
  switch (storage_of(type.kind)) {
    case Storage::boolean:
      return each([&](std::size_t row) { out.add(values[row] != 0); });
    case Storage::int64:
    case Storage::float64:
      return each([&](std::size_t row) { out.add(view.get<std::int64_t>(row)); });
    case Storage::int128:
      return each([&](std::size_t row) { out.add(view.get<Int128>(row)); });
    case Storage::bytes:
      return each([&](std::size_t row) { out.add(bytes(row)); });
    case Storage::list:
      return each([&](std::size_t row) {
        add_members(offsets[row], offsets[row + 1]);
        out.end_list();
      });
    case Storage::record:
      return each([&](std::size_t row) {
        add_members(row, row + 1);
        out.end_record();
      });
  }
}

Value WireColumn::value(std::size_t row) const {
  require(row < rows, "too few rows");
  ColumnBuilder one(type);
  append_to(one, row, row + 1);
  const ColumnView view = one.view();
  return functions::Cell{&view, 0}.value();
}

Pairs WireColumn::pairs() const {
  require(storage_of(type.kind) == Storage::bytes && rows % 2 == 0, "something else where pairs belong");
  Pairs result;
  for (std::size_t row = 0; row < rows; row += 2) result.emplace_back(bytes(row), bytes(row + 1));
  return result;
}

std::vector<WireColumn> read_columns(std::string_view body, std::size_t count) {
  Reader reader(body);
  std::vector<WireColumn> columns;
  for (std::string name; columns.size() < count;) columns.push_back(reader.column(0, name));
  require(reader.at_end(), "a message with bytes left over");
  return columns;
}

}  // namespace rowpipe::hosts
