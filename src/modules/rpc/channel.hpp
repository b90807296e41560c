#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

namespace grpc {
class Channel;
}

namespace rowpipe::rpc {

/// Plain-text gRPC to one service, with messages as bytes. It connects on first use, and any thread may call.
class Channel {
public:
  /// `address` is HOST:PORT, and `timeout` is for each call.
  Channel(const std::string& address, std::chrono::milliseconds timeout);

  /// The replies, in order. Up to `in_flight` calls are open at once. The first failure ends the rest and is thrown.
  std::vector<std::string> call(const std::string& method, std::span<const std::string> requests, std::size_t in_flight,
                                const std::stop_token& stop) const;

private:
  std::shared_ptr<grpc::Channel> channel_;
  std::chrono::milliseconds timeout_;
};

}  // namespace rowpipe::rpc
