// The input is what a script wrote, which is read as Hadoop's typed bytes and as Hive's.
#include "pairs/typed_bytes.hpp"

#include "pairs/typed_rows.hpp"
#include "target.hpp"

namespace rowpipe::fuzz {
namespace {

std::optional<std::size_t> measure_bytewise(std::string_view bytes, bool hive) {
  TypedScanner scanner(hive);
  std::optional<std::size_t> size;
  for (std::size_t arrived = 0; !size && arrived <= bytes.size(); ++arrived)
    size = scanner.measure(bytes.substr(0, arrived));
  return size;
}

void try_as_field(std::string_view value, const Column& column) {
  Buffer field;
  Buffer sent;
  Buffer scratch;
  append_field_of_typed(field, value, column);
  promise(field.view().find_first_of("\t\r\n") == std::string_view::npos, "a field has no delimiter", field.view());
  append_typed_field(sent, field.view(), column.type, scratch);
  promise(TypedScanner(true).measure(sent.view()) == sent.size(), "a field is sent as one value", sent.view());
  if (code_of(value) == TypeCode::string && column.type.kind == Kind::string) {
    promise(sent.view() == value, "a string comes back unchanged", sent.view());
  }
}

void try_values(std::string_view bytes, bool hive) {
  for (TypedScanner scanner(hive); const auto size = scanner.measure(bytes); bytes.remove_prefix(*size)) {
    promise(measure_bytewise(bytes, hive) == size, "a value's size does not depend on how it arrives");
    const std::string_view value = bytes.substr(0, *size);
    if (!hive) {
      Buffer printed;
      print_typed(printed, value);
    } else if (code_of(value) != TypeCode::end_of_row) {
      using enum Kind;
      for (const Kind kind : {boolean, tinyint, smallint, integer, bigint, float32, float64, string, binary}) {
        try_as_field(value, {.type = {.kind = kind}});
      }
    }
  }
}

}  // namespace

void try_input(std::string_view input) {
  for (const bool hive : {false, true}) is_refused([&] { try_values(input, hive); });
}

}  // namespace rowpipe::fuzz
