#pragma once

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/unknown_field_set.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"

/// Protobuf messages by their fields' numbers, which spares the build a code generator.
namespace rowpipe::rpc {

using Message = google::protobuf::UnknownFieldSet;
using Field = google::protobuf::UnknownField;

inline std::string serialized(const Message& message) {
  std::string bytes;
  if (!message.SerializeToString(&bytes)) throw Error("a request is too large");
  return bytes;
}

class ParsedMessage {
public:
  explicit ParsedMessage(std::string_view bytes) { require(fields_.ParseFromString(bytes)); }

  /// The strings or inner messages of a field. They last as long as this does.
  std::vector<std::string_view> texts(int number) const {
    std::vector<std::string_view> found;
    for (int index = 0; index < fields_.field_count(); ++index) {
      const Field& field = fields_.field(index);
      if (field.number() != number) continue;
      require(field.type() == Field::TYPE_LENGTH_DELIMITED);
      found.push_back(field.length_delimited());
    }
    return found;
  }

  /// The bits of a field's numbers, packed or not.
  std::vector<std::uint64_t> numbers(int number, Field::Type type = Field::TYPE_VARINT) const {
    std::vector<std::uint64_t> found;
    for (int index = 0; index < fields_.field_count(); ++index) {
      const Field& field = fields_.field(index);
      if (field.number() != number) continue;
      if (field.type() == Field::TYPE_LENGTH_DELIMITED) {
        unpack(field.length_delimited(), type, found);
        continue;
      }
      require(field.type() == type);
      found.push_back(type == Field::TYPE_VARINT    ? field.varint()
                      : type == Field::TYPE_FIXED32 ? field.fixed32()
                                                    : field.fixed64());
    }
    return found;
  }

  /// An int32, enum or bool that is not repeated, or 0 if it is absent.
  std::int32_t integer(int number) const {
    const std::vector<std::uint64_t> found = numbers(number);
    return found.empty() ? 0 : static_cast<std::int32_t>(found.back());
  }

private:
  static void require(bool holds) {
    if (!holds) throw Error("its reply is not a message of Doris's function service");
  }

  static void unpack(std::string_view bytes, Field::Type type, std::vector<std::uint64_t>& into) {
    google::protobuf::io::CodedInputStream in(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                              static_cast<int>(bytes.size()));
    while (in.BytesUntilLimit() > 0) {
      std::uint64_t wide = 0;
      std::uint32_t narrow = 0;
      require(type == Field::TYPE_VARINT    ? in.ReadVarint64(&wide)
              : type == Field::TYPE_FIXED32 ? in.ReadLittleEndian32(&narrow)
                                            : in.ReadLittleEndian64(&wide));
      into.push_back(wide | narrow);
    }
  }

  Message fields_;
};

}  // namespace rowpipe::rpc
