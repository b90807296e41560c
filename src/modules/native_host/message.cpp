#include "message.hpp"

#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstring>

namespace rowpipe::native {
namespace {

struct MessageHeader {
  std::uint32_t kind, instance, rows, columns;
  std::uint64_t bytes;
};

struct ColumnHeader {
  std::uint32_t type, precision, scale, members, rows, has_nulls;
  std::uint64_t name_bytes;
};

bool read_all(int socket, void* data, std::size_t bytes) {
  for (char* at = static_cast<char*>(data); bytes > 0;) {
    const ssize_t count = ::recv(socket, at, bytes, MSG_WAITALL);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    at += count;
    bytes -= count;
  }
  return true;
}

template <class Value>
std::string bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

}  // namespace

std::size_t value_width(std::uint32_t type) {
  if (has_bytes(type) || type >= ROWPIPE_ARRAY) return 0;
  if (type == ROWPIPE_DECIMAL || type == ROWPIPE_TIMESTAMP || type == ROWPIPE_INTERVAL_DAY_TIME) return 16;
  return type <= ROWPIPE_BOOLEAN ? 1 : 8;
}

bool has_bytes(std::uint32_t type) { return type >= ROWPIPE_STRING && type <= ROWPIPE_BINARY; }

bool has_offsets(std::uint32_t type) { return has_bytes(type) || type == ROWPIPE_ARRAY || type == ROWPIPE_MAP; }

bool Request::receive(int socket) {
  MessageHeader header{};
  if (!read_all(socket, &header, sizeof header)) return false;
  words_.resize(std::max(words_.size(), header.bytes / 8 + 1));
  if (!read_all(socket, words_.data(), header.bytes)) return false;
  kind = static_cast<Kind>(header.kind);
  instance = header.instance;
  rows = header.rows;
  position_ = 0;
  lists_.clear();
  names_.clear();
  columns = take_columns(header.columns);
  return true;
}

char* Request::take(std::size_t bytes) {
  char* const start = reinterpret_cast<char*>(words_.data() + position_);
  position_ += (bytes + 7) / 8;
  return start;
}

std::span<rowpipe_column> Request::take_columns(std::size_t count) {
  if (count == 0) return {};
  const std::span<rowpipe_column> list = lists_.emplace_back(count);
  for (rowpipe_column& column : list) {
    ColumnHeader header{};
    std::memcpy(&header, take(sizeof header), sizeof header);
    const std::size_t length = header.rows;
    column = {.type = header.type, .precision = header.precision, .scale = header.scale, .rows = header.rows};
    column.name = names_.emplace_back(take(header.name_bytes), header.name_bytes).c_str();
    if (header.has_nulls != 0) column.validity = reinterpret_cast<std::uint8_t*>(take((length + 7) / 8));
    if (has_offsets(column.type)) column.offsets = reinterpret_cast<std::uint32_t*>(take((length + 1) * 4));
    column.values.bytes = take(has_bytes(column.type) ? column.offsets[length] : length * value_width(column.type));
    column.member_count = header.members;
    column.members = take_columns(header.members).data();
  }
  return list;
}

std::string_view value_of(const rowpipe_column& pairs, std::string_view name) {
  const auto text = [&](std::uint32_t row) {
    return std::string_view(rowpipe_bytes(&pairs, row), rowpipe_length(&pairs, row));
  };
  for (std::uint32_t row = 0; row + 1 < pairs.rows; row += 2) {
    if (text(row) == name) return text(row + 1);
  }
  return {};
}

void Reply::refer(const void* data, std::size_t bytes) {
  static std::uint64_t padding = 0;
  if (bytes > 0) pieces_.push_back({const_cast<void*>(data), bytes});
  if (bytes % 8 != 0) pieces_.push_back({&padding, 8 - bytes % 8});
  bytes_ += (bytes + 7) / 8 * 8;
  if (bytes_ + sizeof(MessageHeader) > largest_message) throw Failure{"the results of one batch are over 1 GiB"};
}

void Reply::add_pieces(const rowpipe_column& column) {
  const std::size_t rows = column.rows;
  const std::string_view name = column.name;
  const ColumnHeader header{column.type,         column.precision, column.scale,
                            column.member_count, column.rows,      column.validity != nullptr ? 1U : 0U,
                            name.size()};
  refer(keep(bytes_of(header)), sizeof header);
  refer(name.data(), name.size());
  if (column.validity != nullptr) refer(column.validity, (rows + 7) / 8);
  if (has_offsets(column.type)) refer(column.offsets, (rows + 1) * 4);
  refer(column.values.bytes, has_bytes(column.type) ? column.offsets[rows] : rows * value_width(column.type));
  for (const rowpipe_column& member : std::span(column.members, column.member_count)) add_pieces(member);
}

void Reply::add(const rowpipe_column& column) {
  ++columns_;
  add_pieces(column);
}

void Reply::add_strings(std::initializer_list<std::string_view> strings) {
  std::string offsets = bytes_of(std::uint32_t{0});
  std::string bytes;
  for (const std::string_view text : strings) offsets += bytes_of(static_cast<std::uint32_t>((bytes += text).size()));
  add({.type = ROWPIPE_STRING,
       .rows = static_cast<std::uint32_t>(strings.size()),
       .name = "",
       .values = {.bytes = keep(std::move(bytes))},
       .offsets = reinterpret_cast<std::uint32_t*>(keep(std::move(offsets)))});
}

void Reply::send(int socket, Kind kind, std::uint32_t instance, std::uint32_t rows) {
  MessageHeader header{static_cast<std::uint32_t>(kind), instance, rows, columns_, bytes_};
  pieces_[0] = {&header, sizeof header};
  for (std::span<iovec> rest = pieces_; !rest.empty();) {
    const msghdr message{.msg_iov = rest.data(), .msg_iovlen = std::min<std::size_t>(rest.size(), IOV_MAX)};
    const ssize_t sent = ::sendmsg(socket, &message, MSG_NOSIGNAL);
    if (sent < 0 && errno == EINTR) continue;
    if (sent < 0) return;  // The next receive ends the host.
    for (std::size_t left = sent; left > 0;) {
      const std::size_t part = std::min(left, rest[0].iov_len);
      rest[0] = {static_cast<char*>(rest[0].iov_base) + part, rest[0].iov_len - part};
      left -= part;
      if (rest[0].iov_len == 0) rest = rest.subspan(1);
    }
  }
}

}  // namespace rowpipe::native
