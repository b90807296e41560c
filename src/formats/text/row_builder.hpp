#pragma once

#include <array>

#include "codec/field_codec.hpp"
#include "codec/scalar_text.hpp"
#include "formats/storage.hpp"
#include "formats/text/byte_set.hpp"

namespace rowpipe {

/// Makes such lines, a field at a time. All text that it is given is followed by `padding`.
class RowBuilder {
public:
  explicit RowBuilder(Layout layout);

  /// Of the next field.
  const Type& type() const { return column().type; }

  void add_null() { add_bytes(null_text_.view()); }
  /// Text as it is written for the field's type.
  void add_text(std::string_view text) {
    if (escapes_more_ || special_.occurs_in(text)) [[unlikely]] {
      encode_text_field(lines_, text, layout_.format, place());
      end_field();
      return;
    }
    add_bytes(text);
  }
  /// Any text of a scalar, which gives NULL unless it is of the field's type.
  void add_scalar(std::string_view text) {
    if (type().kind == Kind::string || is_canonical(text, type())) {
      add_text(text);
    } else {
      add_read(decode_scalar(text, type()), text);
    }
  }
  void add_value(const Value& value);
  /// What was read from text that does not spell NULL.
  void add_read(const Value& value, std::string_view text);

  /// Notes a line whose fields are not as many as the table's columns.
  void check_width(std::string_view line, std::size_t fields, std::size_t columns) {
    if (fields == columns) return;
    Ragged& ragged = ragged_[fields < columns ? 0 : 1];
    if (ragged.rows++ == 0) ragged = {.rows = 1, .first_line = line, .fields = fields, .columns = columns};
  }
  /// Tells the audit of those lines, while they are still there.
  void end_block();

  void end_row() {
    if (position_ == 0) end_field();
    lines_.data()[lines_.size() - 1] = '\n';
    position_ = 0;
    ++rows_;
  }

  std::string_view lines() const { return lines_.view(); }
  void clear() { lines_.clear(); }

private:
  struct Ragged {
    std::uint64_t rows = 0;
    std::string_view first_line;
    std::size_t fields = 0;
    std::size_t columns = 0;
  };

  /// Fields past the layout's last column are like it.
  const Column& column() const { return layout_.schema[std::min(position_, last_)]; }
  FieldPlace place() const { return {.column = column(), .last = position_ == last_, .row = rows_ + 1}; }

  void add_bytes(std::string_view bytes) {
    char* const end = copy_padded(lines_.room(bytes.size() + 1), bytes.data(), bytes.size());
    *end = layout_.format.field_separator;
    lines_.advance_to(end + 1);
    ++position_;
  }
  void end_field() {
    lines_.append(layout_.format.field_separator);
    ++position_;
  }

  Layout layout_;
  std::size_t last_;
  ByteSet special_;
  bool escapes_more_;  ///< Than the bytes in `special_`.
  Buffer null_text_{padding};
  Buffer lines_;
  std::array<Ragged, 2> ragged_;  ///< The short and the long.
  std::size_t position_ = 0;
  std::uint64_t rows_ = 0;
};

}  // namespace rowpipe
