#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "functions/column.hpp"

/// The messages of docs/function-protocol.md.
namespace rowpipe::hosts {

inline constexpr std::uint64_t max_message_bytes = std::uint64_t{1} << 30;

enum class MessageKind : std::uint32_t {  // NOLINT(performance-enum-size)
  done,
  describe,
  open,
  call,
  fold,
  finish,
  close,
  rows,
  failure,
};

struct MessageHeader {
  MessageKind kind = MessageKind::done;
  std::uint32_t instance = 0;
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  std::uint64_t bytes = 0;
};

using Pairs = std::vector<std::pair<std::string, std::string>>;

/// Throws an Error once a message has grown past the limit.
class MessageWriter {
public:
  /// From now on, text that holds no NUL is sent in the terminated form.
  void prefer_terminated_text() { terminates_ = true; }
  void begin(MessageKind kind, std::size_t rows = 0);
  /// A nested `column` is laid out as a ColumnBuilder's is: its lists follow each other with no gaps.
  void add(const Type& type, const functions::ColumnView& column, std::size_t rows);
  /// With one row if there is a value, and otherwise with none.
  void add(const Type& type, const std::optional<Value>& value);
  void add(const Pairs& pairs);
  /// Valid until the next begin().
  std::string_view finish(std::uint32_t instance);

private:
  void write(const Type& type, std::string_view name, const functions::ColumnView& column, std::size_t rows);
  void write_strings(const functions::ColumnView& column, std::size_t rows);
  /// Writes nothing, and returns false, if a value holds a NUL.
  bool write_terminated(const functions::ColumnView& column, std::size_t rows);
  char* extend(std::size_t size);

  MessageHeader header_;
  Buffer bytes_;
  bool terminates_ = false;
};

/// A column within a received message, whose sizes and offsets have been checked.
struct WireColumn {
  Type type;
  std::size_t rows = 0;
  const std::uint64_t* validity = nullptr;
  const std::uint32_t* offsets = nullptr;
  const char* values = nullptr;
  std::vector<WireColumn> members;
  /// For terminated text, what `offsets` points to. Each range then ends with its NUL.
  std::shared_ptr<const std::vector<std::uint32_t>> found_offsets;

  std::string_view bytes(std::size_t row) const {
    return {values + offsets[row], values + offsets[row + 1] - (found_offsets ? 1 : 0)};
  }
  /// Adds rows to a builder of the same type.
  void append_to(functions::ColumnBuilder& out, std::size_t first, std::size_t end) const;
  Value value(std::size_t row) const;
  Pairs pairs() const;
};

/// `body` begins at a multiple of 8, and outlives the result. Throws an Error if it is malformed.
std::vector<WireColumn> read_columns(std::string_view body, std::size_t count);

}  // namespace rowpipe::hosts
