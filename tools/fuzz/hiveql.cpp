// The input is a script.
#include "hiveql/syntax/parser.hpp"
#include "hiveql/syntax/splitter.hpp"
#include "hiveql/syntax/statement.hpp"
#include "target.hpp"

namespace rowpipe::fuzz {
namespace {

void try_statement(const SourceText& statement) {
  promise(Splitter::code_offset(statement.text) <= statement.text.size(), "code begins within its statement");
  ast::Statement parsed;
  if (is_refused([&] { parsed = parse_statement(statement); })) return;
  if (std::holds_alternative<ast::QueryPtr>(parsed)) {
    promise(!is_refused([&] { parse_query(statement); }), "a query can be a view's text", statement.text);
  }
}

}  // namespace

void try_input(std::string_view input) {
  is_refused([&] {
    Splitter splitter("fuzz.hql");
    for (const std::string_view line : split(input, '\n')) {
      for (const SourceText& statement : splitter.add_line(line)) try_statement(statement);
    }
    if (const auto last = splitter.finish()) try_statement(*last);
  });
}

}  // namespace rowpipe::fuzz
