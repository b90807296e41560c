#include "hosts/connection.hpp"

#include <sys/socket.h>
#include <sys/time.h>

#include "base/error.hpp"
#include "hosts/host_process.hpp"

namespace rowpipe::hosts {
namespace {

constexpr timeval nap{.tv_sec = 0, .tv_usec = 50'000};
constexpr int naps_after_stop = 10;

}  // namespace

Connection::Connection(std::shared_ptr<HostProcess> process)
    : process_(std::move(process)), socket_(process_->connect()) {
  constexpr int buffer_bytes = 1 << 20;
  ::setsockopt(socket_.descriptor(), SOL_SOCKET, SO_SNDBUF, &buffer_bytes, sizeof buffer_bytes);
  for (const int way : {SO_SNDTIMEO, SO_RCVTIMEO})
    ::setsockopt(socket_.descriptor(), SOL_SOCKET, way, &nap, sizeof nap);
}

template <class Transfer>
void Connection::transfer(std::size_t size, const std::stop_token& stop, Transfer some) {
  int naps = 0;
  for (std::size_t done = 0; done < size;) {
    const ssize_t moved = some(done, size - done);
    if (moved > 0) {
      done += static_cast<std::size_t>(moved);
    } else if (moved == 0 || (errno != EAGAIN && errno != EINTR) || process_->has_ended()) {
      throw Error("{}", process_->post_mortem());
    } else if (stop.stop_requested() && ++naps > naps_after_stop) {
      process_->retire();
      throw Error("it was interrupted");
    }
  }
}

void Connection::send(std::string_view message, const std::stop_token& stop) {
  if (mid_request_.exchange(true)) throw Error("another function has broken the host that it shares");
  transfer(message.size(), stop, [&](std::size_t done, std::size_t left) {
    return ::send(socket_.descriptor(), message.data() + done, left, MSG_NOSIGNAL);
  });
}

Reply Connection::receive(Buffer& body, const std::stop_token& stop) {
  const auto read = [&](void* to, std::size_t size) {
    transfer(size, stop, [&](std::size_t done, std::size_t left) {
      return ::recv(socket_.descriptor(), static_cast<char*>(to) + done, left, 0);
    });
  };
  Reply reply;
  read(&reply.header, sizeof reply.header);
  if (reply.header.bytes > max_message_bytes) {
    throw Error("its results for one batch take more than {} GiB", max_message_bytes >> 30);
  }
  body.clear();
  char* place = body.room(reply.header.bytes);
  read(place, reply.header.bytes);
  reply.columns = read_columns({place, reply.header.bytes}, reply.header.columns);
  mid_request_ = reply.header.kind == MessageKind::rows;
  return reply;
}

}  // namespace rowpipe::hosts
