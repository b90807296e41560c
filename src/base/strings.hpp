#pragma once

#include <algorithm>
#include <cstdint>
#include <format>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rowpipe {

std::string vformatted(std::string_view pattern, std::format_args arguments);

/// std::format, compiled once: calling that directly adds seconds to each source file's build.
template <class... Args>
std::string formatted(std::format_string<const Args&...> pattern, const Args&... arguments) {
  return vformatted(pattern.get(), std::make_format_args(arguments...));
}

/// These three change or ignore ASCII letters and blanks only.
std::string to_lower(std::string_view text);
std::string to_upper(std::string_view text);
std::string_view trim(std::string_view text);

/// The text up to its first LF, or all of it.
inline std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }
/// Also removes that line, and its LF, from the text.
inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = first_line(text);
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// Keeps empty pieces, so the result is never empty.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> pieces, std::string_view separator);

/// Data as a message quotes it: control bytes spelled out, and cut after `limit` bytes.
std::string printable(std::string_view bytes, std::size_t limit = 120);

/// "1 row", "2 rows".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace rowpipe
