#include "pairs/respell.hpp"

#include "codec/scalar_text.hpp"
#include "codec/utf8.hpp"
#include "pairs/pair_index.hpp"
#include "pairs/typed_bytes.hpp"
#include "stream/byte_search.hpp"
#include "stream/relay.hpp"

namespace rowpipe {
namespace {

using Format = plan::PairFormat::Kind;

/// The Java class that a key or a value would have, which decides how it is written.
enum class Holds : std::uint8_t { text, number, bytes, typed, nothing };

Holds key_class(Format format) {
  if (format == Format::typed_bytes) return Holds::typed;
  if (format == Format::raw_bytes) return Holds::bytes;
  return format == Format::offsets ? Holds::number : Holds::text;
}

Holds value_class(Format format) {
  if (format == Format::key_only) return Holds::nothing;
  return format == Format::offsets ? Holds::text : key_class(format);
}

/// As Hadoop's Text writes it: one byte up to 127, or else a byte that says how many follow.
void append_text_length(Buffer& out, std::size_t length) {
  constexpr std::size_t most_in_one_byte = 127;
  const std::size_t size = length <= most_in_one_byte ? 1 : (static_cast<std::size_t>(std::bit_width(length)) + 7) / 8;
  if (length > most_in_one_byte) out.append(static_cast<char>(0x90 - size));
  for (std::size_t left = size; left > 0; --left) out.append(static_cast<char>(length >> (8 * (left - 1))));
}

void append_binary(Buffer& out, std::string_view bytes, Holds holds, bool typed) {
  const auto begin = [&](TypeCode code) {
    if (typed) out.append(static_cast<char>(code));
  };
  if (holds == Holds::number) {
    begin(TypeCode::int64);
    append_big_endian(out, parse_integer(bytes, Kind::bigint).value_or(0));
  } else if (typed && holds != Holds::typed) {
    begin(holds == Holds::text ? TypeCode::string : TypeCode::bytes);
    append_sized(out, bytes);
  } else {
    if (holds == Holds::text) append_text_length(out, bytes.size());
    out.append(bytes);
  }
}

class RespellingSource : public Relay {
public:
  RespellingSource(std::unique_ptr<RowSource> input, plan::Respell step)
      : Relay(std::move(input)), step_(std::move(step)), index_(step_.from) {}

  std::string_view next() override {
    std::string_view block = input().next();
    while (step_.to.kind == Format::nothing && !block.empty()) block = input().next();
    if (block.empty()) return block;
    const bool text_to_text = (step_.from.kind == Format::text || step_.from.kind == Format::offsets) &&
                              (step_.to.kind == Format::text || step_.to.kind == Format::printed);
    const std::string& separator = step_.to.separator;
    const bool same_byte = step_.from.separator == separator && separator.size() == 1;
    if (text_to_text && same_byte &&
        count_lines_with_fields(block, separator[0], step_.from.key_fields + 1, SIZE_MAX)) {
      return block;
    }
    index_.scan(block);
    out_.clear();
    if (!text_to_text) {
      convert();
    } else if (same_byte) {
      add_separators(separator[0]);
    } else {
      swap_separators(block.size());
    }
    return out_.view();
  }

private:
  /// To the lines that are all key.
  void add_separators(char separator) {
    const Rows rows = index_.rows();
    char* out = out_.room(rows.all().size() + rows.count);
    for (std::size_t row = 0; row < rows.count; ++row) {
      const std::size_t size = rows[row].size() - 1;
      const bool lacking = index_.key(row).size() == size;
      out = copy_padded(out, rows[row].data(), size);
      *out = separator;
      out += lacking ? 1 : 0;
      *out++ = '\n';
    }
    out_.advance_to(out);
  }

  void swap_separators(std::size_t block_size) {
    Buffer& separator = unescaped_;
    separator.clear();
    separator.append(step_.to.separator);
    const std::string_view between = separator.view();
    char* out = out_.room(block_size + (index_.rows().count * between.size()));
    for (std::size_t row = 0; row < index_.rows().count; ++row) {
      for (const std::string_view piece : {index_.key(row), between, index_.value(row)}) {
        out = copy_padded(out, piece.data(), piece.size());
      }
      *out++ = '\n';
    }
    out_.advance_to(out);
  }

  void convert() {
    const Format to = step_.to.kind;
    const Holds value_holds = value_class(step_.from.kind);
    const bool with_key = to != Format::value_only;
    const bool with_value = to != Format::key_only && (to != Format::printed || value_holds != Holds::nothing);
    for (std::size_t row = 0; row < index_.rows().count; ++row) {
      if (with_key) append(index_.key(row), key_class(step_.from.kind));
      if (with_key && with_value) out_.append(step_.to.separator);
      if (with_value) append(index_.value(row), value_holds);
      out_.append('\n');
    }
  }

  void append(std::string_view field, Holds holds) {
    std::string_view bytes = is_binary(step_.from) ? unescaped(field, unescaped_) : field;
    if (is_binary(step_.to)) {
      if (step_.to.kind == Format::typed_bytes && holds == Holds::text && !is_utf8(bytes)) {
        mended_.clear();
        append_valid_utf8(mended_, bytes);
        bytes = mended_.view();
      }
      converted_.clear();
      append_binary(converted_, bytes, holds, step_.to.kind == Format::typed_bytes);
      append_escaped(out_, converted_.view());
    } else if (step_.to.kind == Format::printed && holds == Holds::typed) {
      print_typed(out_, bytes);
    } else if (step_.to.kind == Format::printed && holds == Holds::bytes) {
      print_hex(out_, bytes, " ");
    } else {
      out_.append(holds == Holds::nothing ? "(null)" : bytes);
    }
  }

  plan::Respell step_;
  PairIndex index_;
  Buffer out_;
  Buffer unescaped_;
  Buffer mended_;
  Buffer converted_;
};

}  // namespace

Stream respell(Stream stream, const plan::Respell& step) {
  stream.open = [open = std::move(stream.open), step](std::size_t part) {
    return std::make_unique<RespellingSource>(open(part), step);
  };
  return stream;
}

}  // namespace rowpipe
