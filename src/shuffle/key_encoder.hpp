#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/error.hpp"
#include "plan/plan.hpp"
#include "stream/field_index.hpp"

namespace rowpipe {

/// How a shuffle's keys are made. Columns are fields of the input's layout.
struct KeyRecipe {
  enum class Hash : std::uint8_t { none, even, hive, hadoop };

  std::vector<plan::SortKey> sort;
  /// With no hash, rows that agree on this many of the first sort keys must share a part.
  std::size_t grouped = 0;
  /// With one, each key begins with the number of the part that `distribute` hashes to.
  Hash hash = Hash::none;
  std::vector<plan::SortKey> distribute;
  std::size_t parts = 1;
  std::optional<plan::PairKeys> pairs;  ///< If it is set, a PairKeyEncoder makes the keys.
};

inline constexpr std::uint32_t part_prefix_bytes = 2;

/// The bytes that the keys of a hashed part begin with.
inline char* write_part_prefix(char* out, std::size_t part) {
  out[0] = static_cast<char>(part >> 8U);
  out[1] = static_cast<char>(part);
  return out + part_prefix_bytes;
}

inline void append_part_prefix(Buffer& out, std::size_t part) {
  out.advance_to(write_part_prefix(out.room(part_prefix_bytes), part));
}

/// Throws if a block's keys are too long for their offsets.
void check_key_bytes(const Buffer& keys);

/// A key that is to be sorted as a number is none.
class MalformedKey : public Error {
public:
  MalformedKey(std::size_t row_in_block, std::string_view column, std::string_view field)
      : Error("column {} holds \"{}\", which cannot be sorted as a number", column, printable(field)),
        row(row_in_block) {}

  std::size_t row;
};

/// Writes each row's sort keys as bytes that order as the values do.
class KeyEncoder {
public:
  struct Key {
    std::uint32_t start;
    std::uint32_t size;
    std::uint32_t group_size;
  };

  explicit KeyEncoder(const KeyRecipe& recipe) : recipe_(recipe) {}

  /// A key for each row of the block, placed in bytes(), until the next call.
  std::span<const Key> encode(const FieldIndex& index);
  const char* bytes() const { return bytes_.data(); }

private:
  /// Whether its raw bytes can stand in a key.
  bool is_plain(std::string_view field) const { return lacks_low_bytes_ && (!escape_ || !field.contains(*escape_)); }
  void append_part(const FieldIndex& index, std::size_t row);
  void append_field(const FieldIndex& index, std::size_t row, const plan::SortKey& key);
  bool append_converted(const FieldIndex& index, std::size_t row, const plan::SortKey& key);

  const KeyRecipe& recipe_;
  bool lacks_low_bytes_ = false;  ///< No field of this block has a byte 0 or 1.
  std::optional<char> escape_;    ///< If this block has one.
  std::vector<Key> keys_;
  Buffer bytes_;
};

}  // namespace rowpipe
