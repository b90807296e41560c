#include "base/error.hpp"
#include "formats/text/byte_set.hpp"
#include "formats/text/csv_dialect.hpp"
#include "formats/text/formats.hpp"
#include "formats/text/text_writer.hpp"

namespace rowpipe {
namespace {

class CsvEncoder {
public:
  CsvEncoder(const plan::Output& output, Schema schema)
      : dialect_(output.storage),
        open_csv_(dialect_.style == CsvDialect::Style::open_csv),
        whole_records_(output.format == TextFormat::plain()),
        schema_(std::move(schema)),
        special_(dialect_.separator[0], dialect_.quote.value_or('\n'), '\\'),
        odd_escape_(dialect_.escape.value_or('\\') != '\\') {}

  const std::string& separator() const { return dialect_.separator; }

  void operator()(Buffer& out, std::span<const std::string_view> fields, std::uint64_t row) const {
    Buffer scratch;
    const std::size_t start = out.size();
    for (std::size_t index = 0; index < fields.size(); ++index) {
      const std::string_view field = fields[index];
      if (index > 0) out.append(dialect_.separator);
      if (!odd_escape_ && !special_.occurs_in(field)) {
        append_plain(out, field);
      } else if (!whole_records_ && is_null_text(field)) {
        out.append(dialect_.null_marker.value_or(""));
      } else {
        append_special(out, field_text(field, scratch), index, row);
      }
    }
    if (out.size() > start || open_csv_) return;
    // A blank line would be no record.
    if (!dialect_.quote) {
      throw Error("row {} would be a blank line, which is not read back as a row\n  hint: use the dialect rfc4180",
                  row);
    }
    out.append(std::string(2, *dialect_.quote));
  }

private:
  void append_plain(Buffer& out, std::string_view text) const {
    const bool quoted = open_csv_ && dialect_.quote;
    if (quoted) out.append(*dialect_.quote);
    out.advance_to(copy_padded(out.room(text.size()), text.data(), text.size()));
    if (quoted) out.append(*dialect_.quote);
  }

  void append_special(Buffer& out, std::string_view text, std::size_t index, std::uint64_t row) const {
    const bool breaks_line = text.contains('\n') || text.contains('\r');
    const bool splits = text.contains(dialect_.separator[0]) &&
                        (std::string(text) + dialect_.separator).find(dialect_.separator) < text.size();
    if (breaks_line && (open_csv_ || !dialect_.quote)) refuse("a line end", text, index, row);
    if (splits && !dialect_.quote && !dialect_.escape) refuse("the separator", text, index, row);
    const bool quoted = dialect_.quote && (open_csv_ || breaks_line || splits || text.contains(*dialect_.quote));
    if (!quoted && !open_csv_) {
      out.append(text);
      return;
    }
    if (quoted) out.append(*dialect_.quote);
    for (const char& byte : text) {
      if (byte == dialect_.quote) {
        out.append(dialect_.writes_escapes ? *dialect_.escape : byte);
      } else if (byte == dialect_.escape || (!quoted && splits && dialect_.is_separator(&byte))) {
        out.append(*dialect_.escape);
      }
      out.append(byte);
    }
    if (quoted) out.append(*dialect_.quote);
  }

  [[noreturn]] void refuse(std::string_view what, std::string_view text, std::size_t index, std::uint64_t row) const {
    throw Error("column {} of row {} holds {}, which would not be read back as part of it\n  value: {}\n  hint: {}",
                whole_records_ ? std::to_string(index + 1) : schema_[index].name, row, what, printable(text),
                whole_records_ ? "--csv quotes such a field" : "store the table as ORC or JSONFILE");
  }

  CsvDialect dialect_;
  bool open_csv_;
  bool whole_records_;
  Schema schema_;
  ByteSet special_;
  bool odd_escape_;  ///< One that `special_` lacks.
};

}  // namespace

FileFormat csv_format(const plan::Output& output, const Schema& schema) {
  const CsvEncoder encoder(output, schema);
  return encoded_format(output, encoder, encoder.separator());
}

}  // namespace rowpipe
