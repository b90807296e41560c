#include <algorithm>

#include "hiveql/syntax/definitions.hpp"
#include "hiveql/syntax/grammar.hpp"

namespace rowpipe::grammar {
namespace {

using Role = plan::UserFunction::Role;
using Scope = ast::FunctionName::Scope;

/// Whether the word comes next, once any of the others are passed.
bool leads_to(const Cursor& in, std::initializer_list<std::string_view> others, std::string_view word) {
  std::size_t ahead = 0;
  while (std::ranges::any_of(others, [&](std::string_view other) { return in.peek(ahead).is(other); })) ++ahead;
  return in.peek(ahead).is(word);
}

Scope function_scope(Cursor& in) {
  if (in.accept("temporary")) return Scope::temporary;
  return in.accept("global") ? Scope::global : Scope::database;
}

ast::FunctionName function_name(Cursor& in, Scope scope) {
  if (!in.at_name()) in.fail("a function's name");
  const ast::TableName name = in.table_name();
  if (name.name.empty() || name.name.contains('.')) throw ErrorAt(name.position, "a function's name has no dot");
  if (scope != Scope::database && !name.database.empty()) {
    throw ErrorAt(name.position, "a {} function belongs to no database",
                  scope == Scope::global ? "global" : "temporary");
  }
  return {.position = name.position, .scope = scope, .database = name.database, .name = name.name};
}

plan::Signature parameters(Cursor& in) {
  plan::Signature signature;
  in.expect("(");
  if (in.accept(")")) return signature;
  for (bool more = true; more; more = !signature.variadic && in.accept(",")) {
    signature.parameters.push_back(doris_type(in));
    signature.variadic = in.accept_any({", . . .", ". . ."});
  }
  in.expect(")");
  return signature;
}

std::pair<std::string, ast::Path> resource(Cursor& in) {
  if (!in.at_any({"jar", "file", "archive"})) in.fail("JAR, FILE or ARCHIVE");
  return {in.take().text, path(in)};
}

void hive_form(Cursor& in, ast::CreateFunction& create) {
  if (!in.accept("as")) in.fail("AS and a class, or a list of types,");
  create.class_name = in.string("a class name in quotes");
  if (in.accept("using")) create.resources = in.list(resource);
}

void doris_form(Cursor& in, ast::CreateFunction& create) {
  plan::Signature& signature = create.signature.emplace(parameters(in));
  in.accept("returns");
  signature.result = doris_type(in);
  // Partial results are the function's own bytes, whatever type they are said to have.
  if (create.role == Role::aggregate && in.accept("intermediate")) doris_type(in);
  in.expect("properties");
  const Position position = in.position();
  for (const auto& [name, value] : properties(in)) {
    if (!create.properties.emplace(to_lower(name), value).second) {
      throw ErrorAt(position, "the property {} is given twice", printable(name));
    }
  }
  if (in.accept("as")) {
    if (!in.at(Token::Kind::code) || trim(in.peek().text).empty()) in.fail("code between $$ and $$");
    create.source = in.take().text;
  }
}

}  // namespace

std::optional<ast::CreateFunction> create_function(Cursor& in) {
  if (!leads_to(in, {"temporary", "global", "aggregate", "tables"}, "function")) return std::nullopt;
  const Scope scope = function_scope(in);
  ast::CreateFunction create;
  if (in.at_any({"aggregate", "tables"})) create.role = in.take().is("tables") ? Role::table : Role::aggregate;
  in.expect("function");
  create.if_not_exists = in.accept("if not exists");
  create.function = function_name(in, scope);
  if (in.at("(") || create.role != Role::scalar) {
    doris_form(in, create);
  } else {
    hive_form(in, create);
  }
  return create;
}

std::optional<ast::DropFunction> drop_function(Cursor& in) {
  if (!leads_to(in, {"temporary", "global"}, "function")) return std::nullopt;
  const Scope scope = function_scope(in);
  in.expect("function");
  const bool if_exists = in.accept("if exists");
  ast::DropFunction drop{.function = function_name(in, scope), .if_exists = if_exists};
  if (in.at("(")) drop.overload = parameters(in);
  return drop;
}

std::optional<ast::ShowFunctions> show_functions(Cursor& in) {
  using Which = ast::ShowFunctions::Which;
  if (!leads_to(in, {"global", "full", "builtin"}, "functions")) return std::nullopt;
  ast::ShowFunctions show{.which = in.accept("global") ? Which::global : Which::all, .full = in.accept("full")};
  if (show.which == Which::all && in.accept("builtin")) show.which = Which::built_in;
  in.expect("functions");
  if (show.which != Which::global && in.accept_any({"in", "from"})) show.database = in.name("a database name");
  if (show.which == Which::all && (show.full || !show.database.text.empty())) show.which = Which::in_database;
  show.pattern = show_pattern(in);
  return show;
}

std::optional<std::string> show_pattern(Cursor& in) {
  if (!in.accept("like") && in.at(Token::Kind::end)) return std::nullopt;
  return in.at_name() ? in.name().text : in.string();
}

}  // namespace rowpipe::grammar
