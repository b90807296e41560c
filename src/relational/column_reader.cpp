#include "relational/column_reader.hpp"

#include "codec/field_codec.hpp"
#include "codec/scalar_text.hpp"
#include "functions/field_decoder.hpp"
#include "relational/vectors.hpp"

namespace rowpipe::relational {

ColumnReader::ColumnReader(const FieldIndex& index, std::size_t field)
    : index_(index),
      field_(field),
      column_(index.layout().schema[field]),
      format_(index.layout().format),
      builder_(column_.type) {}

void ColumnReader::read(std::size_t first_row, std::size_t rows, duckdb_vector vector) {
  if (has_escapes(first_row, rows)) {
    read_values(first_row, rows, vector);
    return;
  }
  const Type& type = column_.type;
  const auto plain = [&](auto parse) {
    read_plain<typename decltype(parse(""))::value_type>(first_row, rows, vector, parse);
  };
  if (type.is_integral()) {
    plain([kind = type.kind](std::string_view text) { return parse_integer(text, kind); });
  } else if (type.kind == Kind::string) {
    plain([](std::string_view text) { return std::optional(functions::StringEntry::of_padded(text)); });
  } else if (type.kind == Kind::float64) {
    plain([](std::string_view text) { return parse_double(text); });
  } else if (type.kind == Kind::decimal) {
    plain([&](std::string_view text) { return parse_decimal(text, type.precision, type.scale); });
  } else if (type.kind == Kind::date) {
    plain([](std::string_view text) { return parse_date(text); });
  } else if (type.kind == Kind::timestamp) {
    plain([](std::string_view text) { return parse_timestamp(text); });
  } else {
    read_values(first_row, rows, vector);
  }
}

template <class T, class Parse>
void ColumnReader::read_plain(std::size_t first_row, std::size_t rows, duckdb_vector vector, Parse parse) {
  auto* data = static_cast<char*>(api().duckdb_vector_get_data(vector));
  for (std::size_t row = 0; row < rows; ++row) {
    const std::string_view text = index_.field(first_row + row, field_);
    if (!is_null_field(text, format_)) [[likely]] {
      if (const std::optional<T> value = parse(text)) [[likely]] {
        std::memcpy(data + (row * sizeof(T)), &*value, sizeof(T));
        continue;
      }
      report(text);
    }
    std::memset(data + (row * sizeof(T)), 0, sizeof(T));
    set_null(vector, row);
  }
}

void ColumnReader::read_values(std::size_t first_row, std::size_t rows, duckdb_vector vector) {
  const functions::FieldDecoder decoder(column_.type, format_);
  builder_.clear();
  for (std::size_t row = 0; row < rows; ++row) {
    const std::string_view text = index_.field(first_row + row, field_);
    if (!decoder.add(text, builder_) && !is_null_field(text, format_)) report(text);
  }
  copy_into(vector, builder_);
}

bool ColumnReader::has_escapes(std::size_t first_row, std::size_t rows) const {
  if (format_.escaping == TextFormat::Escaping::none) return false;
  const char escape = format_.escaping == TextFormat::Escaping::serde ? format_.escape : '\\';
  if (!index_.text().contains(escape)) return false;
  for (std::size_t row = first_row; row < first_row + rows; ++row) {
    const std::string_view text = index_.field(row, field_);
    if (text.contains(escape) && !is_null_field(text, format_)) return true;
  }
  return false;
}

void ColumnReader::report(std::string_view text) const {
  if (const auto& audit = index_.layout().audit) audit->unparsable(column_, text);
}

}  // namespace rowpipe::relational
