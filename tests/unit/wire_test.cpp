#include "hosts/wire.hpp"

#include <catch2/catch_test_macros.hpp>

#include "base/error.hpp"
#include "maker.hpp"

namespace rowpipe::hosts {

TEST_CASE("a column of any type survives a message, and one that is cut short is refused") {
  for (unsigned seed = 0; seed < 300; ++seed) {
    Maker maker(seed);
    const Type type = maker.type();
    functions::ColumnBuilder column(type);
    std::vector<Value> values;
    for (std::size_t left = maker.below(150); left > 0; --left) column.add(values.emplace_back(maker.value(type)));
    MessageWriter writer;
    writer.begin(MessageKind::call);
    writer.add(type, column.view(), values.size());
    std::string body(writer.finish(0).substr(sizeof(MessageHeader)));

    const WireColumn read = read_columns(body, 1).at(0);
    REQUIRE(read.type == type);
    REQUIRE(read.rows == values.size());
    for (std::size_t row = 0; row < read.rows; ++row) REQUIRE(read.value(row) == values[row]);

    REQUIRE_THROWS_AS(read_columns(std::string_view(body).substr(0, maker.below(body.size())), 1), Error);
  }
}

}  // namespace rowpipe::hosts
