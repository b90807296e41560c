#include "hosts/wire.hpp"

#include <catch2/catch_test_macros.hpp>
#include <random>

#include "base/error.hpp"

namespace rowpipe::hosts {
namespace {

class Maker {
public:
  explicit Maker(unsigned seed) : random_(seed) {}

  std::size_t below(std::size_t end) { return random_() % end; }

  Type type(int depth = 0) {
    Type made{.kind = static_cast<Kind>(below(std::to_underlying(depth < 3 ? Kind::union_type : Kind::timestamp) + 1))};
    if (made.kind == Kind::decimal || made.kind == Kind::varchar || made.kind == Kind::character) made.precision = 20;
    const std::size_t members = made.kind == Kind::array ? 1 : made.is_nested() ? 2 : 0;
    for (std::size_t i = 0; i < members; ++i) made.members.push_back(type(depth + 1));
    if (made.kind == Kind::structure) made.names = {"a", "second field"};
    return made;
  }

  Value value(const Type& type) {
    using enum functions::Storage;
    if (type.kind == Kind::null || below(5) == 0) return {};
    const functions::Storage storage = functions::storage_of(type.kind);
    if (storage == boolean) return {below(2) == 0};
    if (storage == int64) return {static_cast<std::int64_t>(below(100))};
    if (storage == float64) return {static_cast<double>(below(100)) / 4};
    if (storage == int128) return {Int128{below(1000)} << 55};
    if (storage == bytes) return {std::string(below(30), static_cast<char>(below(256)))};
    if (type.kind == Kind::union_type) {
      const std::size_t tag = below(2);
      return {Value::List{{static_cast<std::int64_t>(tag)}, value(type.members[tag])}};
    }
    Value::List members;
    for (std::size_t left = storage == list ? below(4) : 1; left > 0; --left) {
      for (const Type& member : type.members) members.push_back(value(member));
    }
    return {members};
  }

private:
  std::mt19937 random_;
};

}  // namespace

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
