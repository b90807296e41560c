#include "shuffle/key_encoder.hpp"

#include <xxhash.h>

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "codec/field_codec.hpp"
#include "codec/hive_hash.hpp"
#include "codec/scalar_text.hpp"
#include "shuffle/ordered_bytes.hpp"
#include "shuffle/record.hpp"

namespace rowpipe {
namespace {

bool lacks_low_bytes(const FieldIndex& index) {
  const TextFormat& format = index.layout().format;
  const std::string_view text = index.text();
  const bool ones_separate = format.field_separator == '\x01' && !format.last_field_takes_rest;
  return !text.contains('\0') && (ones_separate || !text.contains('\x01'));
}

void drop_signs_of_zeros(Value& value) {
  if (auto* real = std::get_if<double>(&value.data); real != nullptr && *real == 0) *real = 0;
  if (auto* members = std::get_if<Value::List>(&value.data)) std::ranges::for_each(*members, drop_signs_of_zeros);
}

}  // namespace

void check_key_bytes(const Buffer& keys) {
  if (keys.size() > std::numeric_limits<std::int32_t>::max()) throw Error("a row's sort keys exceed 2 GiB");
}

bool KeyEncoder::append_converted(const FieldIndex& index, std::size_t row, const plan::SortKey& key) {
  const Layout& layout = index.layout();
  const std::string_view field = index.field(row, key.column);
  if (key.numeric_text) {
    if (append_ordered_number(bytes_, field)) return true;
    if (trim(field).empty() || field == R"(\N)") return false;
    throw MalformedKey(row, layout.schema[key.column].name, field);
  }
  const Type& type = layout.schema[key.column].type;
  const Value value = decode_field(field, type, layout.format);
  if (!value.is_null()) append_ordered(bytes_, value, type);
  return !value.is_null();
}

[[gnu::always_inline]] inline void KeyEncoder::append_field(const FieldIndex& index, std::size_t row,
                                                            const plan::SortKey& key) {
  const Layout& layout = index.layout();
  const Type& type = layout.schema[key.column].type;
  const std::string_view field = index.field(row, key.column);
  const std::size_t start = bytes_.size();
  bool present = !is_null_field(field, layout.format);
  const bool plain = present && is_plain(field);
  if (plain && type.kind == Kind::string && !key.numeric_text) {
    bytes_.advance_to(write_ordered_plain_string(bytes_.room(field.size() + 2), field));
  } else if (plain && type.is_integral()) {
    const std::optional<std::int64_t> number = parse_integer(field, type.kind);
    present = number.has_value();
    if (number) bytes_.advance_to(write_ordered_integer(bytes_.room(longest_ordered_integer), *number));
  } else if (present) {
    present = append_converted(index, row, key);
  }
  if (!present) {
    bytes_.append(key.nulls_first ? lowest_mark : highest_mark);
  } else if (key.descending) {
    invert(bytes_, start);
  }
}

void KeyEncoder::append_part(const FieldIndex& index, std::size_t row) {
  const std::size_t start = bytes_.size();
  std::uint32_t hash = 0;
  if (recipe_.hash == KeyRecipe::Hash::hive) {
    const Layout& layout = index.layout();
    std::int32_t folded = 0;
    for (const plan::SortKey& key : recipe_.distribute) {
      const Type& type = layout.schema[key.column].type;
      const std::string_view field = index.field(row, key.column);
      const bool bare = type.kind == Kind::string && !is_null_field(field, layout.format) && is_plain(field);
      const std::int32_t own = bare ? hive_hash(field) : hive_hash(decode_field(field, type, layout.format), type);
      folded = fold_hash(folded, own);
    }
    hash = static_cast<std::uint32_t>(folded) & static_cast<std::uint32_t>(std::numeric_limits<std::int32_t>::max());
  } else {
    const Layout& layout = index.layout();
    for (const plan::SortKey& key : recipe_.distribute) {
      const Type& type = layout.schema[key.column].type;
      if (!type.is_floating() && !type.is_nested()) {
        append_field(index, row, key);
      } else if (Value value = decode_field(index.field(row, key.column), type, layout.format); !value.is_null()) {
        drop_signs_of_zeros(value);  // -0.0 sorts before 0.0, and yet equals it.
        append_ordered(bytes_, value, type);
      }
    }
    hash = static_cast<std::uint32_t>(XXH3_64bits(bytes_.data() + start, bytes_.size() - start));
    bytes_.truncate(start);
  }
  append_part_prefix(bytes_, hash % static_cast<std::uint32_t>(recipe_.parts));
}

std::span<const KeyEncoder::Key> KeyEncoder::encode(const FieldIndex& index) {
  const TextFormat& format = index.layout().format;
  lacks_low_bytes_ = lacks_low_bytes(index);
  escape_ = std::nullopt;
  if (format.escaping != TextFormat::Escaping::none && index.text().contains(escape_of(format))) {
    escape_ = escape_of(format);
  }
  bytes_.clear();
  bytes_.room(0);
  keys_.resize(index.rows());
  const bool hashed = recipe_.hash != KeyRecipe::Hash::none;
  const std::span<const plan::SortKey> sort = recipe_.sort;
  const std::size_t grouped = recipe_.grouped;
  for (std::size_t row = 0; row < index.rows(); ++row) {
    const std::size_t start = bytes_.size();
    std::size_t group_size = 0;
    if (hashed) {
      append_part(index, row);
      group_size = part_prefix_bytes;
    }
    for (std::size_t position = 0; position < sort.size(); ++position) {
      append_field(index, row, sort[position]);
      if (position < grouped) group_size = bytes_.size() - start;
    }
    keys_[row] = {.start = static_cast<std::uint32_t>(start),
                  .size = static_cast<std::uint32_t>(bytes_.size() - start),
                  .group_size = static_cast<std::uint32_t>(std::min(group_size, longest_group))};
  }
  check_key_bytes(bytes_);
  return keys_;
}

}  // namespace rowpipe
