#include "formats/text/row_builder.hpp"

namespace rowpipe {

RowBuilder::RowBuilder(Layout layout)
    : layout_(std::move(layout)),
      last_(layout_.schema.size() - 1),
      special_(layout_.format.field_separator, layout_.format.escaping == TextFormat::Escaping::none ? '\n' : '\\',
               '\n'),
      escapes_more_(layout_.format.escaping == TextFormat::Escaping::serde) {
  encode_field(null_text_, Value{}, layout_.format, place());
}

void RowBuilder::end_block() {
  for (const auto& [rows, first_line, fields, columns] : std::exchange(ragged_, {})) {
    if (rows > 0 && layout_.audit) layout_.audit->ragged(rows, first_line, fields, columns);
  }
}

void RowBuilder::add_read(const Value& value, std::string_view text) {
  if (value.is_null() && layout_.audit) layout_.audit->unparsable(column(), text);
  add_value(value);
}

void RowBuilder::add_value(const Value& value) {
  encode_field(lines_, value, layout_.format, place());
  end_field();
}

}  // namespace rowpipe
