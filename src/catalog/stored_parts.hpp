#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "catalog/sqlite.hpp"
#include "codec/type.hpp"

/// What stored tables and stored functions share.
namespace rowpipe::stored {

[[noreturn]] void throw_unknown(std::string_view feature);

template <class Enum, std::size_t count>
using Names = std::array<std::pair<Enum, std::string_view>, count>;

template <class Enum, std::size_t count>
std::string_view name_of(const Names<Enum, count>& names, Enum value) {
  return std::ranges::find(names, value, &Names<Enum, count>::value_type::first)->second;
}

template <class Enum, std::size_t count>
Enum value_of(const Names<Enum, count>& names, std::string_view name) {
  const auto* found = std::ranges::find(names, name, &Names<Enum, count>::value_type::second);
  if (found == names.end()) throw_unknown(name);
  return found->first;
}

/// Writes each column, followed by the members of its type, depth first.
struct ColumnWriter {
  Sqlite& store;
  std::int64_t object;
  std::string_view table = "columns";
  std::int64_t position = 0;

  void write(std::string_view role, std::string_view name, const Type& type, std::string_view comment = {});
};

/// The rows that a ColumnWriter wrote. Cell 5 is the comment, and 6 the role.
std::vector<Sqlite::Row> column_rows(Sqlite& store, std::int64_t object, std::string_view table = "columns");
/// Takes a column, with its members, from the front of `rows`.
Column take_column(std::span<const Sqlite::Row>& rows);

void refuse_credential(std::string_view name, std::string_view value);
/// The id of the row just inserted.
std::int64_t new_object(Sqlite& store);

}  // namespace rowpipe::stored
