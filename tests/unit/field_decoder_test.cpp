#include "functions/field_decoder.hpp"

#include <array>
#include <catch2/catch_test_macros.hpp>

#include "codec/field_codec.hpp"
#include "maker.hpp"

namespace rowpipe::functions {

TEST_CASE("a field becomes the same value in a column as alone") {
  constexpr auto pieces = std::to_array<std::string_view>(
      {"\2", "\2", "\3", "\3", "\4", "\5", "1", "07", "a", "b", "true", "\\N", "\\", "2026-01-02", "1.5"});
  TextFormat escaped;
  escaped.escaping = TextFormat::Escaping::serde;
  const std::array formats{TextFormat{}, escaped, TextFormat::lossless(), TextFormat::from_script(),
                           TextFormat::plain()};
  Maker maker(1);
  for (int round = 0; round < 20'000; ++round) {
    const Type type = round % 4 == 0 ? Type{.kind = Kind::map, .members = {{}, maker.type()}} : maker.type();
    const TextFormat& format = formats[maker.below(formats.size())];
    Buffer field(1);
    for (std::size_t left = maker.below(round % 100 == 0 ? 400 : 12); left > 0; --left) {
      field.append(pieces[maker.below(pieces.size())]);
    }
    ColumnBuilder column(type);
    const bool present = FieldDecoder(type, format).add(field.view(), column);
    const ColumnView view = column.view();
    const Value expected = decode_field(field.view(), type, format);
    CAPTURE(round);
    REQUIRE(Cell{&view, 0}.value() == expected);
    REQUIRE(present == !expected.is_null());
  }
}

}  // namespace rowpipe::functions
