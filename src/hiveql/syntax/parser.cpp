#include "hiveql/syntax/parser.hpp"

#include "hiveql/syntax/definitions.hpp"
#include "hiveql/syntax/grammar.hpp"
#include "hiveql/syntax/statement.hpp"

namespace rowpipe {
namespace grammar {
namespace {

std::variant<ast::TableTarget, ast::DirectoryTarget> insert_target(Cursor& in) {
  in.expect("insert");
  if (const bool local = in.accept("overwrite local directory"); local || in.accept("overwrite directory")) {
    ast::DirectoryTarget directory{path(in)};
    directory.path.local = local;
    storage(in, directory.storage);
    return directory;
  }
  if (!in.at_any({"into", "overwrite"})) in.fail("INTO or OVERWRITE");
  ast::TableTarget target{.overwrite = in.take().is("overwrite")};
  in.accept("table");
  target.table = in.table_name();
  target.partition = partition_spec(in);
  target.if_not_exists = target.overwrite && in.accept("if not exists");
  if (in.at("(") && !in.peek().opens_query) target.columns = in.parenthesized_names();
  return target;
}

ast::Statement query_or_insert(Cursor& in) {
  std::vector<ast::NamedQuery> with = with_clause(in);
  const auto from = in.accept("from") ? from_clause(in) : nullptr;
  if (!in.at("insert")) return query_after(in, std::move(with), from);
  ast::Insert insert{.with = std::move(with)};
  while (in.at("insert") && (from || insert.branches.empty())) {
    insert.branches.push_back({insert_target(in), from ? query_after(in, {}, from) : query(in)});
  }
  return insert;
}

ast::Load load(Cursor& in) {
  const bool local = in.accept("local");
  in.expect("inpath");
  ast::Load read{path(in), local, in.accept("overwrite")};
  read.path.local = local;
  in.expect("into table");
  read.table = in.table_name();
  read.partition = partition_spec(in);
  in.refuse("inputformat", "LOAD DATA with INPUTFORMAT");
  return read;
}

ast::Analyze analyze(Cursor& in) {
  ast::Analyze read{in.table_name(), partition_spec(in)};
  in.expect("compute statistics");
  if (in.accept("for columns") && in.at_name()) in.list([](Cursor& cursor) { return cursor.name(); });
  in.accept("noscan");
  return read;
}

ast::Statement show(Cursor& in) {
  using Detail = ast::DescribeTable::Detail;
  if (in.accept_any({"columns in", "columns from"})) {
    ast::DescribeTable columns{Detail::names, in.table_name()};
    if (in.accept_any({"in", "from"})) columns.table.database = in.name("a database name").text;
    return columns;
  }
  if (in.accept("tblproperties")) {
    ast::DescribeTable properties{Detail::properties, in.table_name()};
    if (in.accept("(")) {
      properties.only = in.string();
      in.expect(")");
    }
    return properties;
  }
  if (in.accept("partitions")) return ast::DescribeTable{Detail::partitions, in.table_name(), partition_spec(in)};
  if (in.accept("create table")) return ast::DescribeTable{Detail::definition, in.table_name()};
  if (std::optional<ast::ShowFunctions> functions = show_functions(in)) return std::move(*functions);
  ast::Show read;
  if (in.at_any({"tables", "views"})) {
    read.what = in.take().is("tables") ? ast::Show::What::tables : ast::Show::What::views;
    if (in.accept_any({"in", "from"})) read.database = in.name("a database name");
  } else if (!in.accept_any({"databases", "schemas"})) {
    if (in.at(Token::Kind::word)) in.refuse(in.peek().text, "SHOW " + to_upper(in.peek().text));
    in.fail("DATABASES, TABLES, VIEWS, PARTITIONS, COLUMNS, CREATE TABLE, TBLPROPERTIES or FUNCTIONS");
  }
  read.pattern = show_pattern(in);
  return read;
}

ast::Statement describe(Cursor& in) {
  if (in.accept("function")) {
    const bool extended = in.accept("extended");
    if (in.at(Token::Kind::end)) in.fail("a function's name");
    ast::Name name{in.position(), to_lower(in.take().text)};
    if (in.accept(".")) name.text += "." + in.any_word().text;
    return ast::DescribeFunction{std::move(name), extended};
  }
  if (in.accept_any({"database", "schema"})) {
    in.accept("extended");
    return ast::DescribeDatabase{in.name("a database name")};
  }
  using Detail = ast::DescribeTable::Detail;
  ast::DescribeTable table{.detail = in.accept_any({"extended", "formatted"}) ? Detail::everything : Detail::columns};
  if (in.peek(1).is(".")) table.path = in.quoted_as_written(2);
  table.table = in.table_name();
  table.partition = partition_spec(in);
  if (in.at_name()) table.only = in.name().text;
  return table;
}

ast::Explain explain(Cursor& in) {
  in.accept("extended");
  for (const std::string_view mode : {"formatted", "dependency", "authorization", "analyze", "vectorization", "cbo",
                                      "ast", "locks", "logical", "ddl"}) {
    in.refuse(mode, "EXPLAIN " + to_upper(mode));
  }
  const Position position = in.position();
  ast::Statement subject = in.accept("create") ? create(in) : query_or_insert(in);
  if (auto* query = std::get_if<ast::QueryPtr>(&subject)) return {std::move(*query)};
  if (auto* insert = std::get_if<ast::Insert>(&subject)) return {std::move(*insert)};
  if (auto* table = std::get_if<ast::CreateTable>(&subject); table != nullptr && table->query) {
    return {std::move(*table)};
  }
  throw ErrorAt(position, "EXPLAIN takes a query, an INSERT or CREATE TABLE AS");
}

ast::Statement statement(Cursor& in) {
  if (in.at_any({"select", "from", "with", "insert", "map", "reduce", "values", "("})) return query_or_insert(in);
  if (in.accept("create")) return create(in);
  if (in.accept("drop")) return drop(in);
  if (in.accept("alter")) return alter(in);
  if (in.accept("msck")) return check_partitions(in);
  if (in.accept("load data")) return load(in);
  if (in.accept("use")) return ast::Use{in.name("a database name")};
  if (in.accept_any({"truncate table", "truncate"})) return ast::Truncate{in.table_name(), partition_spec(in)};
  if (in.accept("analyze table")) return analyze(in);
  if (in.accept_any({"reload functions", "reload function"})) return ast::ReloadFunctions{};
  if (in.accept("show")) return show(in);
  if (in.accept_any({"describe", "desc"})) return describe(in);
  if (in.accept("explain")) return explain(in);
  for (const std::string_view phrase : {"update", "delete", "merge", "grant", "revoke", "export", "import", "lock",
                                        "unlock", "start transaction", "commit", "rollback"}) {
    in.refuse(phrase, to_upper(phrase));
  }
  in.fail("a statement, such as SELECT, CREATE or SET,");
}

template <class Result>
Result read_all(SourceText source, Result (&rule)(Cursor&)) {
  Cursor in(std::move(source));  // NOLINT(misc-const-correctness): the rule moves it on
  Result result = rule(in);
  in.expect_end();
  return result;
}

}  // namespace
}  // namespace grammar

ast::Statement parse_statement(SourceText source) { return grammar::read_all(std::move(source), grammar::statement); }

ast::QueryPtr parse_query(SourceText source) { return grammar::read_all(std::move(source), grammar::query); }

Type parse_type(std::string_view text) { return grammar::read_all({.text = std::string(text)}, grammar::type); }

}  // namespace rowpipe
