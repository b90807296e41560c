#include "hiveql/syntax/definitions.hpp"

#include "hiveql/syntax/grammar.hpp"

namespace rowpipe::grammar {
namespace {

bool at_table_constraint(const Cursor& in) {
  return in.at_any({"primary key", "foreign key", "unique (", "check ("}) ||
         (in.at("constraint") && !simple_type(in.peek(1).text));
}

/// SKEWED BY only informs Hive's optimiser. Its folders, if it has any, are read like other subfolders.
void skip_skew(Cursor& in) {
  in.parenthesized_names();
  in.expect("on");
  in.parenthesized_list(expression);
  in.accept("stored as directories");
}

/// After CREATE TABLE AS, they have no types.
ast::ColumnDefinition partition_column(Cursor& in) {
  if (!in.peek(1).is(",") && !in.peek(1).is(")")) return table_column(in);
  return {.position = in.position(), .column = {in.name("a column name").text, {.kind = Kind::null}}};
}

/// Reads a COMMENT, or a list of properties after `keyword`, if either is next.
bool annotation(Cursor& in, std::string_view keyword, ast::Properties& into) {
  if (in.accept("comment")) {
    into["comment"] = in.string();
  } else if (in.accept(keyword)) {
    into.merge(properties(in));
  } else {
    return false;
  }
  return true;
}

bool table_clause(Cursor& in, ast::CreateTable& table) {
  in.refuse("partitioned by spec", "PARTITIONED BY SPEC");
  in.refuse("using", "USING, which Hive writes as STORED AS,");
  if (in.accept("partitioned by")) {
    table.partition_columns = in.parenthesized_list(partition_column);
  } else if (in.accept("clustered by")) {
    table.buckets = buckets(in);
  } else if (in.accept("skewed by")) {
    skip_skew(in);
  } else if (in.at_any({"row format", "stored"})) {
    storage(in, table.storage);
  } else if (in.accept("location")) {
    table.location = path(in);
  } else {
    return doris_clause(in, table) || annotation(in, "tblproperties", table.properties);
  }
  return true;
}

ast::CreateTable create_table(Cursor& in, bool temporary) {
  ast::CreateTable table{.temporary = temporary, .external = in.accept("external")};
  if (!table.external) in.accept("managed");
  if (!in.accept("table")) in.fail("TABLE, VIEW, DATABASE, FUNCTION or TEMPORARY MACRO");
  table.if_not_exists = in.accept("if not exists");
  table.table = in.table_name();
  if (in.accept("like")) {
    table.like = in.table_name();
  } else if (in.at("(")) {
    table.columns = table_columns(in, at_doris_columns(in) ? doris_type : type);
  }
  while (table_clause(in, table)) {
  }
  if (table.like || !table.columns.empty()) {
    if (in.at("as")) throw ErrorAt(in.position(), "CREATE TABLE AS takes its columns from the query, and no others");
  } else {
    if (!in.accept("as")) in.fail("a list of columns, LIKE or AS");
    table.query = query(in);
  }
  return table;
}

ast::ColumnDefinition view_column(Cursor& in) {
  return {.position = in.position(),
          .column = {in.name("a column name").text},
          .comment = in.accept("comment") ? in.string() : ""};
}

ast::CreateView create_view(Cursor& in) {
  ast::CreateView view{.replace = in.accept("or replace")};
  in.expect("view");
  view.if_not_exists = in.accept("if not exists");
  view.view = in.table_name();
  if (in.at("(")) view.columns = in.parenthesized_list(view_column);
  require_distinct_names(view.columns);
  while (annotation(in, "tblproperties", view.properties)) {
  }
  in.refuse("partitioned", "PARTITIONED ON");
  in.expect("as");
  view.text = in.rest();
  view.query = query(in);
  return view;
}

ast::CreateDatabase create_database(Cursor& in) {
  ast::CreateDatabase database{.if_not_exists = in.accept("if not exists")};
  database.name = in.name("a database name");
  while (true) {
    in.refuse("managedlocation", "MANAGEDLOCATION");
    if (in.accept("location")) {
      database.location = path(in);
    } else if (!annotation(in, "with dbproperties", database.properties)) {
      return database;
    }
  }
}

ast::Macro create_macro(Cursor& in) {
  ast::Macro macro{.name = in.name()};
  if (!in.accept("( )")) macro.parameters = in.parenthesized_list(column_definition);
  require_distinct_names(macro.parameters);
  macro.body = expression(in);
  return macro;
}

void refuse_other_objects(const Cursor& in, std::string_view verb) {
  for (const std::string_view object :
       {"alias function", "global alias function", "materialized view", "temporary view", "or replace temporary view",
        "transactional table", "index", "role", "connector", "scheduled query"}) {
    in.refuse(object, formatted("{} {}", verb, to_upper(object)));
  }
}

}  // namespace

ast::Statement create(Cursor& in) {
  refuse_other_objects(in, "CREATE");
  if (std::optional<ast::CreateFunction> function = create_function(in)) return std::move(*function);
  if (in.accept_any({"database", "schema"})) return create_database(in);
  if (in.at_any({"view", "or replace"})) return create_view(in);
  if (in.accept("temporary macro")) return create_macro(in);
  return create_table(in, in.accept("temporary"));
}

ast::Statement drop(Cursor& in) {
  refuse_other_objects(in, "DROP");
  if (std::optional<ast::DropFunction> function = drop_function(in)) return std::move(*function);
  if (in.accept("temporary macro")) {
    const bool if_exists = in.accept("if exists");
    return ast::DropMacro{in.name(), if_exists};
  }
  if (in.accept_any({"database", "schema"})) {
    const bool if_exists = in.accept("if exists");
    ast::DropDatabase database{in.name("a database name"), if_exists, in.accept("cascade")};
    if (!database.cascade) in.accept("restrict");
    return database;
  }
  if (!in.at_any({"table", "view"})) in.fail("TABLE, VIEW, DATABASE, FUNCTION or TEMPORARY MACRO");
  ast::DropTable table{.view = in.take().is("view"), .if_exists = in.accept("if exists")};
  table.table = in.table_name();
  in.accept("purge");
  return table;
}

ast::Path path(Cursor& in) { return {in.position(), in.string("a path in quotes")}; }

void file_format(Cursor& in, ast::Storage& into) {
  into.position = in.position();
  if (in.accept("inputformat")) {
    into.input_format = in.string("a class name in quotes");
    in.expect("outputformat");
    into.output_format = in.string("a class name in quotes");
  } else {
    into.keyword = in.name("a file format").text;
  }
}

void storage(Cursor& in, ast::Storage& into) {
  if (in.at("row format")) into.row_format = row_format(in);
  if (in.accept("stored by")) {
    throw ErrorAt(in.position(), "STORED BY {} is not supported", printable(in.peek().text));
  }
  if (in.accept("stored")) {
    in.expect("as");
    file_format(in, into);
  }
}

ast::PartitionSpec partition_spec(Cursor& in, bool ranges) {
  ast::PartitionSpec spec{.position = in.position()};
  if (!in.accept("partition")) return spec;
  spec.items = in.parenthesized_list([&](Cursor&) {
    ast::PartitionSpec::Item item{.column = in.name("a partition column")};
    if (in.accept_any({"=", "=="})) {
      item.operation = "=";
    } else if (ranges) {
      if (!in.at_any({"<", "<=", ">", ">=", "<>", "!="})) in.fail("a comparison");
      item.operation = in.at("!=") ? "<>" : in.peek().text;
      in.take();
    }
    if (!item.operation.empty()) item.value = expression(in);
    return item;
  });
  return spec;
}

void skip_constraint(Cursor& in) {
  const Position position = in.position();
  bool disabled = false;
  for (std::size_t depth = 0;
       !in.at(Token::Kind::end) && (depth > 0 || !in.at_any({",", ")", "comment", "first", "after"}));) {
    disabled |= in.at_any({"disable", "not enforced"});
    const Token& token = in.take();
    if (token.is("(")) ++depth;
    if (token.is(")")) --depth;
  }
  if (!disabled) throw ErrorAt(position, "enforced constraints and defaults are not supported\n  hint: add DISABLE");
}

ast::ColumnDefinition table_column(Cursor& in, TypeRule read_type) {
  ast::ColumnDefinition column = typed_column(in, read_type);
  column.not_null = !in.at_any({"not null disable", "not null not enforced"}) && in.accept("not null");
  if (column.not_null) {
    while (in.accept_any({"enable", "enforced", "novalidate", "rely", "norely"})) {
    }
  } else {
    in.accept("null");
    if (in.at_any({"default null ,", "default null )", "default null comment"})) in.expect("default null");
  }
  if (in.at_any({"not null", "primary key", "unique", "default", "check", "constraint", "references"})) {
    skip_constraint(in);
  }
  if (in.accept("comment")) column.comment = in.string();
  return column;
}

std::vector<ast::ColumnDefinition> table_columns(Cursor& in, TypeRule read_type) {
  std::vector<ast::ColumnDefinition> columns;
  in.parenthesized_list([&](Cursor&) {
    if (at_table_constraint(in)) {
      skip_constraint(in);
    } else {
      columns.push_back(table_column(in, read_type));
    }
    return true;
  });
  require_distinct_names(columns);
  return columns;
}

ast::Buckets buckets(Cursor& in) {
  constexpr std::uint64_t most = 100'000;
  ast::Buckets read{.columns = in.parenthesized_names()};
  if (in.accept("sorted by")) read.order = sort_items(in);
  in.expect("into");
  const Position position = in.position();
  read.count = in.whole_number();
  if (read.count < 1 || read.count > most) throw ErrorAt(position, "a table has from 1 to {} buckets", most);
  in.expect("buckets");
  return read;
}

}  // namespace rowpipe::grammar
