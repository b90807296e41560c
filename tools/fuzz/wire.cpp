// The input is the body of a host's reply, with one column.
#include "hosts/wire.hpp"

#include "target.hpp"

namespace rowpipe::fuzz {
namespace {

void try_column(const hosts::WireColumn& column, bool terminated) {
  functions::ColumnBuilder built(column.type);
  column.append_to(built, 0, column.rows);
  promise(built.size() == column.rows, "each row is added");
  hosts::MessageWriter writer;
  if (terminated) writer.prefer_terminated_text();
  writer.begin(hosts::MessageKind::call, column.rows);
  writer.add(column.type, built.view(), column.rows);
  std::vector<hosts::WireColumn> again;
  const std::string_view body = writer.finish(0).substr(sizeof(hosts::MessageHeader));
  promise(!is_refused([&] { again = hosts::read_columns(body, 1); }), "what we write can be read");
  promise(again[0].type == column.type && again[0].rows == column.rows, "a column keeps its type and size");
  const Column result{.type = column.type};
  for (std::size_t row = 0; row < column.rows; ++row) {
    const std::string field = encoded(column.value(row), result);
    promise(encoded(again[0].value(row), result) == field, "a value survives a message", field);
  }
}

}  // namespace

void try_input(std::string_view input) {
  is_refused([&] {
    const hosts::WireColumn column = hosts::read_columns(input, 1).at(0);
    for (const bool terminated : {false, true}) try_column(column, terminated);
    column.pairs();
  });
}

}  // namespace rowpipe::fuzz
