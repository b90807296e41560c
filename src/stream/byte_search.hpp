#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

/// Vector scans, for the widest instructions that the processor has. `text` must be followed by `padding`.
namespace rowpipe {

struct Delimiters {
  std::size_t count = 0;      ///< Separators and line ends.
  std::size_t line_ends = 0;  ///< How many of them are LF.
};

/// For each `separator` and LF in `text`, stores `base` plus the offset of the byte after it.
/// `out` needs room for `text.size() + padding` entries.
Delimiters find_delimiters(std::string_view text, char separator, std::uint32_t base, std::uint32_t* out);

/// How many lines there are, if each has from `least` to `most` fields. It costs less than finding the fields.
std::optional<std::size_t> count_lines_with_fields(std::string_view lines, char separator, std::size_t least,
                                                   std::size_t most);

/// Copies `text` to `out`, with `to` for each `from`. `out` needs `padding`, and may be the text itself.
void replace_byte(std::string_view text, char from, char to, char* out);

std::size_t count_bytes(std::string_view text, char byte);
inline std::size_t count_lines(std::string_view text) { return count_bytes(text, '\n'); }

}  // namespace rowpipe
