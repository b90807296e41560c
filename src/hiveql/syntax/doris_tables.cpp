#include <algorithm>

#include "hiveql/syntax/definitions.hpp"

namespace rowpipe::grammar {
namespace {

/// Doris keeps one row for each such key.
void refuse_merging_key(const Cursor& in, std::size_t ahead) {
  const Token& word = in.peek(ahead);
  if ((word.is("unique") || word.is("aggregate")) && in.peek(ahead + 1).is("key")) {
    throw ErrorAt({in.position().source, word.offset},
                  "{} KEY is not supported: rows with equal keys would not be merged\n"
                  "  hint: use DUPLICATE KEY, and GROUP BY in queries",
                  to_upper(word.text));
  }
}

/// These only say how Doris lays rows out, so the names just have to be right.
void key_columns(Cursor& in, const ast::CreateTable& table) {
  for (const ast::Name& name : in.parenthesized_names()) {
    const auto is_named = [&](const ast::ColumnDefinition& one) { return one.column.name == name.text; };
    if (!table.columns.empty() && std::ranges::none_of(table.columns, is_named)) {
      throw ErrorAt(name.position, "the table has no column {}", name.text);
    }
  }
}

void distribution(Cursor& in, const ast::CreateTable& table) {
  if (in.accept("hash")) {
    key_columns(in, table);
  } else if (!in.accept("random")) {
    in.fail("HASH or RANDOM");
  }
  if (in.accept("buckets") && !in.accept("auto")) in.whole_number();
}

}  // namespace

bool at_doris_columns(const Cursor& in) {
  bool found = false;
  for (std::size_t ahead = 0, depth = 0; in.peek(ahead).kind != Token::Kind::end; ++ahead) {
    const Token& token = in.peek(ahead);
    if (token.is("(")) ++depth;
    if (token.is(")")) --depth;
    if (depth > 0) continue;
    if (token.is("as")) break;
    refuse_merging_key(in, ahead);
    found |= token.is("engine") || token.is("duplicate") || token.is("distributed") || token.is("properties");
  }
  return found;
}

bool doris_clause(Cursor& in, ast::CreateTable& table) {
  refuse_merging_key(in, 0);
  if (in.at_any({"partition by", "auto partition by"})) {
    throw ErrorAt(in.position(), "PARTITION BY is not supported\n  hint: leave it out, or use Hive's PARTITIONED BY");
  }
  if (in.accept("engine")) {
    in.accept("=");
    if (!in.accept("olap")) in.fail("OLAP, the only engine that is supported,");
  } else if (in.accept("duplicate key")) {
    key_columns(in, table);
  } else if (in.accept("distributed by")) {
    distribution(in, table);
  } else if (in.accept("properties")) {
    table.properties.merge(properties(in));
  } else {
    return false;
  }
  return true;
}

}  // namespace rowpipe::grammar
