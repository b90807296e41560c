#pragma once

#include <random>
#include <utility>

#include "functions/column.hpp"

namespace rowpipe {

/// Seeded types and values.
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

}  // namespace rowpipe
