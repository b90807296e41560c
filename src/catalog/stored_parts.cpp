#include "catalog/stored_parts.hpp"

#include "base/error.hpp"
#include "base/secrets.hpp"

namespace rowpipe::stored {
namespace {

constexpr Names<Kind, 21> type_kinds{{
    {Kind::null, "void"},
    {Kind::boolean, "boolean"},
    {Kind::tinyint, "tinyint"},
    {Kind::smallint, "smallint"},
    {Kind::integer, "int"},
    {Kind::bigint, "bigint"},
    {Kind::float32, "float"},
    {Kind::float64, "double"},
    {Kind::decimal, "decimal"},
    {Kind::string, "string"},
    {Kind::varchar, "varchar"},
    {Kind::character, "char"},
    {Kind::binary, "binary"},
    {Kind::date, "date"},
    {Kind::timestamp, "timestamp"},
    {Kind::interval_year_month, "interval_year_month"},
    {Kind::interval_day_time, "interval_day_time"},
    {Kind::array, "array"},
    {Kind::map, "map"},
    {Kind::structure, "struct"},
    {Kind::union_type, "uniontype"},
}};

}  // namespace

void throw_unknown(std::string_view feature) {
  throw Error("the catalog describes this with \"{}\", which needs a later release of rowpipe", feature);
}

void ColumnWriter::write(std::string_view role, std::string_view name, const Type& type, std::string_view comment) {
  store.run(formatted("INSERT INTO {} VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", table),
            {object, role, position++, name, name_of(type_kinds, type.kind), type.precision, type.scale,
             std::ssize(type.members), comment});
  for (std::size_t index = 0; index < type.members.size(); ++index) {
    write(role, type.kind == Kind::structure ? type.names[index] : "", type.members[index]);
  }
}

std::vector<Sqlite::Row> column_rows(Sqlite& store, std::int64_t object, std::string_view table) {
  return store.run(
      formatted("SELECT name, type, precision, scale, member_count, comment, role FROM {} WHERE object = ? "
                "ORDER BY position",
                table),
      {object});
}

Column take_column(std::span<const Sqlite::Row>& rows) {
  if (rows.empty()) throw Error("the catalog is damaged: a type lacks its members");
  const Sqlite::Row& row = rows.front();
  rows = rows.subspan(1);
  Column column{row[0].text,
                {value_of(type_kinds, row[1].text), static_cast<int>(row[2].number), static_cast<int>(row[3].number)}};
  for (std::int64_t left = row[4].number; left > 0; --left) {
    Column member = take_column(rows);
    column.type.members.push_back(std::move(member.type));
    if (column.type.kind == Kind::structure) column.type.names.push_back(std::move(member.name));
  }
  return column;
}

void refuse_credential(std::string_view name, std::string_view value) {
  if (is_secret(name) || without_secrets(value) != value) {
    throw Error("the property {} holds a credential, and the catalog keeps none\n  hint: give it with SET",
                printable(name));
  }
}

std::int64_t new_object(Sqlite& store) { return store.run("SELECT last_insert_rowid()")[0][0].number; }

}  // namespace rowpipe::stored
