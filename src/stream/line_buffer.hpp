#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/buffer.hpp"

namespace rowpipe {

/// Turns bytes, as they arrive, into blocks of whole lines. LF, CRLF and a lone CR each end a line, and become LF.
class LineBuffer {
public:
  /// `subject` names the source if one of its lines is too long.
  explicit LineBuffer(std::string subject) : subject_(std::move(subject)) {}

  /// Where the next bytes go. It ends the life of the last block.
  std::span<char> room();
  /// Takes `count` bytes that were put in room(), and returns the lines that they complete, which may be none.
  std::string_view add(std::size_t count);
  /// At the end of the input: a last line that lacked its end, or nothing. Another input may follow.
  std::string_view finish();
  /// Whether the lines so far were the very bytes that came.
  bool verbatim() const { return verbatim_; }

private:
  std::size_t normalise_line_ends(char* bytes, std::size_t count);

  std::string subject_;
  Buffer bytes_;
  std::size_t handed_out_ = 0;
  bool after_cr_ = false;
  bool verbatim_ = true;
};

}  // namespace rowpipe
