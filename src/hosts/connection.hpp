#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <stop_token>

#include "base/file.hpp"
#include "hosts/wire.hpp"

namespace rowpipe::hosts {

class HostProcess;

struct Reply {
  MessageHeader header;
  std::vector<WireColumn> columns;
};

/// A socket to a host. What goes wrong is thrown as an Error, to follow the name of the function.
class Connection {
public:
  explicit Connection(std::shared_ptr<HostProcess> process);

  /// After a stop, these two wait a moment more, so that a host which is merely busy can serve later queries.
  void send(std::string_view message, const std::stop_token& stop);
  /// The reply refers to `body`.
  Reply receive(Buffer& body, const std::stop_token& stop);

  /// Held from a request to its reply, as instances share connections.
  std::mutex& turn() { return turn_; }
  std::uint32_t new_instance() { return ++instances_; }
  HostProcess& process() const { return *process_; }
  /// Whether every request has had its whole answer.
  bool is_idle() const { return !mid_request_; }

private:
  template <class Transfer>
  void transfer(std::size_t size, const std::stop_token& stop, Transfer some);

  std::shared_ptr<HostProcess> process_;
  File socket_;
  std::mutex turn_;
  std::atomic<std::uint32_t> instances_ = 0;
  std::atomic<bool> mid_request_ = false;
};

}  // namespace rowpipe::hosts
