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
    const std::string body(writer.finish(0).substr(sizeof(MessageHeader)));

    const WireColumn read = read_columns(body, 1).at(0);
    REQUIRE(read.type == type);
    REQUIRE(read.rows == values.size());
    for (std::size_t row = 0; row < read.rows; ++row) REQUIRE(read.value(row) == values[row]);

    REQUIRE_THROWS_AS(read_columns(std::string_view(body).substr(0, maker.below(body.size())), 1), Error);
  }
}

TEST_CASE("a value that its type cannot hold is refused") {
  const Value huge{Int128{1} << 126};
  for (const auto& [type, value] : std::vector<std::pair<Type, Value>>{
           {{.kind = Kind::null}, {true}},
           {{.kind = Kind::tinyint}, {std::int64_t{128}}},
           {{.kind = Kind::date}, {std::int64_t{1} << 62}},
           {{.kind = Kind::decimal, .precision = 3}, {Int128{-1000}}},
           {{.kind = Kind::timestamp}, huge},
           {{.kind = Kind::array, .members = {{.kind = Kind::interval_day_time}}}, {Value::List{{}, huge}}}}) {
    MessageWriter writer;
    writer.begin(MessageKind::done);
    writer.add(type, value);
    CHECK_THROWS_AS(read_columns(writer.finish(0).substr(sizeof(MessageHeader)), 1), Error);
  }
}

}  // namespace rowpipe::hosts
