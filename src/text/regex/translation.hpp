#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace rowpipe {

/// The texts that a translation will be matched against. Most are ASCII lines, which allow a faster pattern.
enum class Subjects : std::uint8_t { ascii_lines, utf8 };

/// PCRE2 looks only so far behind, so a repetition there that has no bound gets this one.
inline constexpr std::size_t longest_repetition_behind = 16000;

/// A Java pattern in PCRE2's syntax. It leaves nothing to PCRE2's own idea of case, classes or line ends. It needs
/// the options DOTALL and DOLLAR_ENDONLY, and NOTEOL on a search that does not start where the last match ended.
struct Translation {
  std::string pattern;
  std::size_t groups = 0;
  std::map<std::string, std::size_t, std::less<>> named_groups;
  /// Set if the pattern matches just this text, which is not empty, and has no groups.
  std::optional<std::string> plain_text;
  bool uses_last_match = false;  ///< It has \G.
  /// An assertion within a look-behind may see past its end, which PCRE2's JIT takes for the end of the text.
  bool needs_interpreter = false;
  /// In characters. A longer text might get a wrong answer.
  std::size_t longest_subject = std::numeric_limits<std::size_t>::max();
};

/// Throws if Java would refuse the pattern.
Translation translate_pattern(std::string_view java_pattern, Subjects subjects);

}  // namespace rowpipe
