#include <algorithm>
#include <ranges>

#include "catalog/file_formats.hpp"
#include "hiveql/session/definition.hpp"
#include "hiveql/syntax/lexer.hpp"
#include "places/path.hpp"

namespace rowpipe::session {
namespace {

std::string quoted_name(std::string_view name) {
  std::string text = "`";
  for (const char byte : name) text.append(byte == '`' ? 2 : 1, byte);
  return text + '`';
}

/// `${` is spelled so that it is not taken for a variable.
std::string quoted_string(std::string_view value) {
  std::string text = "'";
  for (const char byte : value) {
    if (byte == '\'' || byte == '\\') {
      text += {'\\', byte};
    } else if (byte == '\t' || byte == '\n') {
      text += byte == '\t' ? "\\t" : "\\n";
    } else if (static_cast<unsigned char>(byte) < ' ' || (byte == '{' && text.ends_with('$'))) {
      text += formatted("\\u{:04X}", static_cast<unsigned>(byte));
    } else {
      text += byte;
    }
  }
  return text + '\'';
}

Type with_quoted_fields(Type type) {
  for (std::string& name : type.names) {
    if (!std::ranges::all_of(name, is_word_byte) || is_digit(name[0])) name = quoted_name(name);
  }
  for (Type& member : type.members) member = with_quoted_fields(std::move(member));
  return type;
}

std::string block(const std::vector<std::string>& items) { return "\n  " + join(items, ", \n  ") + ")\n"; }

std::string column_list(const Table& table, std::size_t first, std::size_t count) {
  std::vector<std::string> items;
  for (const auto [column, comment] :
       std::views::zip(table.schema, table.comments) | std::views::drop(first) | std::views::take(count)) {
    std::string& item = items.emplace_back(quoted_name(column.name));
    if (table.kind != Table::Kind::view) item += " " + to_string(with_quoted_fields(column.type));
    if (std::ranges::contains(table.not_null, column.name)) item += " NOT NULL";
    if (!comment.empty()) item += " COMMENT " + quoted_string(comment);
  }
  return block(items);
}

std::string property_list(std::string_view opening, const Properties& properties) {
  std::vector<std::string> items;
  for (const auto& [name, value] : properties) items.push_back(quoted_string(name) + "=" + quoted_string(value));
  return items.empty() ? "" : formatted("{}{}", opening, block(items));
}

std::string bucket_clause(const Table& table) {
  if (table.bucket_count == 0) return "";
  std::string text =
      "CLUSTERED BY ( " + block({std::from_range, table.bucket_columns | std::views::transform(quoted_name)});
  std::vector<std::string> order;
  order.reserve(table.sort_columns.size());
  for (const auto& [name, descending] : table.sort_columns) {
    order.push_back(quoted_name(name) + (descending ? " DESC" : " ASC"));
  }
  if (!order.empty()) text += "SORTED BY ( " + block(order);
  return text + formatted("INTO {} BUCKETS\n", table.bucket_count);
}

std::string storage_clauses(const Table& table) {
  const FileFormatClasses& format = format_of_serde(table.serde.name);
  return formatted(
      "ROW FORMAT SERDE \n  '{}' \n{}STORED AS INPUTFORMAT \n  '{}' \nOUTPUTFORMAT \n  '{}'\nLOCATION\n  {}\n",
      table.serde.name, property_list("WITH SERDEPROPERTIES ( ", table.serde.properties), format.input, format.output,
      quoted_string(location_text(table.location)));
}

}  // namespace

std::string location_text(const std::string& location) {
  return places::is_url(location) ? location : "file:" + location;
}

std::string definition_text(const Table& table, const ast::TableName& name) {
  const bool view = table.kind == Table::Kind::view;
  const std::size_t data_columns = table.data_schema().size();
  std::string text = formatted("CREATE {}{}{} {}{}({}", table.temporary ? "TEMPORARY " : "",
                               table.kind == Table::Kind::external ? "EXTERNAL " : "", view ? "VIEW" : "TABLE",
                               name.database.empty() ? "" : quoted_name(table.database) + ".", quoted_name(table.name),
                               column_list(table, 0, data_columns));
  Properties properties = table.properties;
  properties.erase("EXTERNAL");
  if (const auto comment = properties.extract("comment"))
    text += formatted("COMMENT {}\n", quoted_string(comment.mapped()));
  if (table.partition_columns > 0)
    text += "PARTITIONED BY ( " + column_list(table, data_columns, table.partition_columns);
  if (!view) text += bucket_clause(table) + storage_clauses(table);
  text += property_list("TBLPROPERTIES (", properties);
  if (view) text += "AS " + table.view_text;
  return std::string(trim(text));
}

}  // namespace rowpipe::session
