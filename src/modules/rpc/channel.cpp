#include "modules/rpc/channel.hpp"

#include <grpc/grpc.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <experimental/scope>

#include "base/error.hpp"

namespace rowpipe::rpc {
namespace {

constexpr int most_reply_bytes = 1 << 30;

struct Call {
  grpc::ClientContext context;
  grpc::ByteBuffer reply;
  grpc::Status status;
  std::unique_ptr<grpc::GenericClientAsyncResponseReader> reader;
};

[[noreturn]] void throw_failure(const grpc::Status& status, std::chrono::milliseconds timeout) {
  const std::string cause = printable(status.error_message(), 2000);
  switch (status.error_code()) {
    case grpc::DEADLINE_EXCEEDED:
      throw Error("no reply came in {} ms\n  hint: raise the property timeout_ms, or lower batch_size",
                  timeout.count());
    case grpc::UNAVAILABLE:
      throw Error("the service is unavailable: {}", cause);
    case grpc::UNIMPLEMENTED:
      throw Error("the server does not offer doris.PFunctionService: {}", cause);
    default:
      throw Error("{} (gRPC status {})", cause, static_cast<int>(status.error_code()));
  }
}

std::string bytes_of(const grpc::ByteBuffer& buffer) {
  grpc::Slice whole;
  if (!buffer.DumpToSingleSlice(&whole).ok()) throw Error("the call ended without a reply");
  return {reinterpret_cast<const char*>(whole.begin()), whole.size()};
}

}  // namespace

Channel::Channel(const std::string& address, std::chrono::milliseconds timeout) : timeout_(timeout) {
  // Never undone: gRPC would shut down with its last channel, on a thread that races with the program's end.
  grpc_init();
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(most_reply_bytes);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);  // Rows go only where the function says.
  channel_ = grpc::CreateCustomChannel("dns:///" + address, grpc::InsecureChannelCredentials(), arguments);
}

std::vector<std::string> Channel::call(const std::string& method, std::span<const std::string> requests,
                                       std::size_t in_flight, const std::stop_token& stop) const {
  grpc::GenericStub stub(channel_);
  grpc::CompletionQueue queue;
  std::vector<Call> calls(requests.size());
  const auto cancel = [&] {
    for (Call& call : calls) call.context.TryCancel();  // It also holds for a call that starts later.
  };
  void* tag = nullptr;
  bool delivered = false;
  std::size_t started = 0;
  std::size_t finished = 0;
  const std::experimental::scope_exit drain([&] {
    if (finished < started) cancel();
    queue.Shutdown();
    while (queue.Next(&tag, &delivered)) {
    }
  });
  const std::stop_callback on_stop(stop, cancel);

  std::vector<std::string> replies(requests.size());
  for (; finished < calls.size(); ++finished) {
    for (; started < calls.size() && started - finished < in_flight; ++started) {
      Call& call = calls[started];
      const grpc::Slice request(requests[started]);
      call.context.set_deadline(std::chrono::system_clock::now() + timeout_);
      call.reader = stub.PrepareUnaryCall(&call.context, method, grpc::ByteBuffer(&request, 1), &queue);
      call.reader->StartCall();
      call.reader->Finish(&call.reply, &call.status, &call);
    }
    queue.Next(&tag, &delivered);
    const auto* call = static_cast<const Call*>(tag);
    if (stop.stop_requested()) throw Error("interrupted");
    if (!call->status.ok()) throw_failure(call->status, timeout_);
    replies[static_cast<std::size_t>(call - calls.data())] = bytes_of(call->reply);
  }
  return replies;
}

}  // namespace rowpipe::rpc
