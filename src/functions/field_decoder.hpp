#pragma once

#include <string_view>

#include "codec/text_format.hpp"
#include "functions/column.hpp"

namespace rowpipe::functions {

/// Adds what decode_field() gives to a column, with no Value built for the usual types. The type and the format
/// outlive it.
class FieldDecoder {
public:
  FieldDecoder(const Type& type, const TextFormat& format);

  /// Returns false if it added NULL.
  bool add(std::string_view field, ColumnBuilder& out) const;

private:
  bool add_plain(std::string_view text, const Type& type, std::size_t level, ColumnBuilder& out) const;
  bool add_member(std::string_view text, const Type& type, std::size_t level, ColumnBuilder& out) const;
  void add_map(std::string_view text, const Type& type, std::size_t level, ColumnBuilder& out) const;

  const Type& type_;
  const TextFormat& format_;
  bool direct_;  ///< Fields with no escapes need no Value.
};

}  // namespace rowpipe::functions
