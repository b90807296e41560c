#pragma once

#include <sys/uio.h>

#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "rowpipe_function.h"

/// The host's side of docs/function-protocol.md.
namespace rowpipe::native {

constexpr std::size_t largest_message = std::size_t{1} << 30;

enum class Kind : std::uint8_t { done = 0, describe = 1, open = 2, call = 3, close = 6, failure = 8 };

/// What ends a request. It is no std::exception, so that none of the user's is caught in its place.
struct Failure {
  std::string cause;
  std::int64_t row = ROWPIPE_NO_ROW;
};

/// The bytes of one value, or 0 if the type has offsets or only members.
std::size_t value_width(std::uint32_t type);
bool has_bytes(std::uint32_t type);
bool has_offsets(std::uint32_t type);

/// A request. Its columns point into it, until the next is received.
class Request {
public:
  /// False at the end of the connection.
  bool receive(int socket);

  Kind kind = Kind::done;
  std::uint32_t instance = 0;
  std::uint32_t rows = 0;
  std::span<rowpipe_column> columns;

private:
  char* take(std::size_t bytes);
  std::span<rowpipe_column> take_columns(std::size_t count);

  std::vector<std::uint64_t> words_;
  std::size_t position_ = 0;
  std::deque<std::vector<rowpipe_column>> lists_;
  std::deque<std::string> names_;
};

/// The value of a name in a column of pairs, or nothing.
std::string_view value_of(const rowpipe_column& pairs, std::string_view name);

class Reply {
public:
  /// The column's memory must last until it is sent.
  void add(const rowpipe_column& column);
  void add_strings(std::initializer_list<std::string_view> strings);
  void send(int socket, Kind kind, std::uint32_t instance, std::uint32_t rows);

private:
  void add_pieces(const rowpipe_column& column);
  void refer(const void* data, std::size_t bytes);
  char* keep(std::string bytes) { return kept_.emplace_back(std::move(bytes)).data(); }

  std::vector<iovec> pieces_{1};
  std::deque<std::string> kept_;
  std::uint32_t columns_ = 0;
  std::uint64_t bytes_ = 0;
};

}  // namespace rowpipe::native
