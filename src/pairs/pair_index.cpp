#include "pairs/pair_index.hpp"

#include <span>

#include "codec/field_codec.hpp"
#include "stream/byte_search.hpp"
#include "stream/stream.hpp"

namespace rowpipe {

const TextFormat& escaped_format() {
  static const TextFormat format = TextFormat::lossless();
  return format;
}

void append_escaped(Buffer& out, std::string_view bytes) {
  static const Column column;
  encode_text_field(out, bytes, escaped_format(), {.column = column});
}

std::string_view unescaped(std::string_view field, Buffer& scratch) {
  return unescaped(field, escaped_format(), scratch);
}

PairIndex::PairIndex(const plan::PairFormat& format)
    : separator_(format.kind == plan::PairFormat::Kind::key_only ? "\n" : format.separator),
      key_fields_(format.key_fields) {}

void PairIndex::scan(std::string_view lines) {
  const std::size_t count = count_lines(lines);
  starts_.resize(count + 1);
  key_ends_.resize(count + 1);
  rows_ = {.text = lines.data(), .starts = starts_.data(), .count = count};
  // In long lines, two searches cost less than finding every separator.
  constexpr std::size_t long_line = 256;
  const bool short_lines = lines.size() / long_line < count;
  separator_.size() == 1 && short_lines ? cut_at_byte(lines) : cut_at_text(lines);
}

void PairIndex::cut_at_byte(std::string_view lines) {
  std::uint32_t* const starts = starts_.data();
  std::uint32_t* const key_ends = key_ends_.data();
  const std::size_t key_fields = key_fields_;
  std::size_t row = 0;
  std::size_t fields = 0;
  // In slices, so that one huge row does not reserve four times its size.
  for (std::size_t offset = 0; offset < lines.size(); offset += 2 * block_bytes) {
    const std::string_view slice = lines.substr(offset, 2 * block_bytes);
    auto* const found = reinterpret_cast<std::uint32_t*>(found_.room((slice.size() + padding) * sizeof(std::uint32_t)));
    const std::size_t count = find_delimiters(slice, separator_[0], static_cast<std::uint32_t>(offset), found).count;
    for (const std::uint32_t after : std::span(found, count)) {
      if (fields++ < key_fields) key_ends[row] = after - 1;
      if (lines[after - 1] != '\n') continue;
      starts[++row] = after;
      fields = 0;
    }
  }
}

void PairIndex::cut_at_text(std::string_view lines) {
  for (std::size_t row = 0; row < rows_.count; ++row) {
    const std::string_view before_end = lines.substr(0, lines.find('\n', starts_[row]));
    std::size_t cut = before_end.find(separator_, starts_[row]);
    for (std::size_t field = 1; field < key_fields_ && cut != std::string_view::npos; ++field) {
      cut = before_end.find(separator_, cut + separator_.size());
    }
    key_ends_[row] = static_cast<std::uint32_t>(std::min(cut, before_end.size()));
    starts_[row + 1] = static_cast<std::uint32_t>(before_end.size() + 1);
  }
}

}  // namespace rowpipe
