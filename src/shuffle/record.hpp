#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "base/buffer.hpp"

/// What the shuffle sorts. Keys compare as unsigned bytes, and no key begins with another whole key.
namespace rowpipe {

using UInt128 = unsigned __int128;

/// Ranges of keys are told apart by no more than their first bytes.
inline constexpr std::size_t longest_group = 1024;

/// A head, a key and a row with its line end, side by side at any alignment and followed by `padding`.
struct [[gnu::packed, gnu::may_alias]] Record {
  std::uint32_t key_size;
  std::uint32_t row_size;
  std::uint16_t repeat;      ///< How many times the row occurs here.
  std::uint16_t group_size;  ///< How much of the key decides its part, up to `longest_group`.

  static const Record& at(const char* bytes) { return *reinterpret_cast<const Record*>(bytes); }
  const char* bytes() const { return reinterpret_cast<const char*>(this); }
  std::size_t size() const { return sizeof(Record) + key_size + row_size; }
  std::string_view key() const { return {bytes() + sizeof(Record), key_size}; }
  std::string_view group() const { return {bytes() + sizeof(Record), group_size}; }
  std::string_view row() const { return {bytes() + sizeof(Record) + key_size, row_size}; }
  /// Roughly what it costs to pass it to a script, which pays for each row as well as for each byte.
  std::uint64_t weight() const { return size() + (std::uint64_t{repeat} * (row_size + 32)); }
};

void for_each_record(const Buffer& records, const auto& visit) {
  for (std::size_t at = 0; at < records.size(); at += Record::at(records.data() + at).size()) {
    visit(Record::at(records.data() + at));
  }
}

/// Up to `width` bytes of a padded key, from `depth`, in the top of a number that orders as they do.
inline UInt128 key_window(std::string_view key, std::size_t depth, std::size_t width) {
  static constexpr auto masks = [] {
    std::array<UInt128, sizeof(UInt128) + 1> tops{};
    for (std::size_t size = 1; size < tops.size(); ++size) tops[size] = ~UInt128{0} << (128 - (8 * size));
    return tops;
  }();
  UInt128 bytes = 0;
  std::memcpy(&bytes, key.data() + depth, sizeof bytes);
  return std::byteswap(bytes) & masks[std::min(key.size() - depth, width)];
}

inline std::size_t common_prefix(std::string_view left, std::string_view right) {
  return static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
}

}  // namespace rowpipe
