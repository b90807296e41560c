// The host of users' native functions. It serves one connection, and loads each library that is asked for.

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <optional>

#include "crash.hpp"
#include "library.hpp"
#include "result.hpp"

namespace rowpipe::native {
namespace {

/// One use of a function, from open to close. As a rowpipe_call, it is what the function sees.
class Instance : rowpipe_call {
public:
  Instance(const rowpipe_column& definition, const rowpipe_column& type)
      : rowpipe_call{.result = &view_, .fail = keep_failure},
        entries_(load_function(definition)),
        result_(type, view_) {}

  /// Returns the result's type.
  const rowpipe_column& open(std::span<const rowpipe_column> constants) {
    run(entries_.open, constants, 0);
    opened_ = true;
    result_.reset(0);
    result_.finish(0);
    return view_;
  }

  const rowpipe_column& call(std::span<const rowpipe_column> columns, std::uint32_t count) {
    run(entries_.call, columns, count);
    result_.finish(count);
    return view_;
  }

  void close() {
    if (opened_) run(entries_.close, {}, 0);
  }

private:
  static int keep_failure(rowpipe_call* call, std::int64_t row, const char* message) {
    static_cast<Instance*>(call)->failure_ =
        Failure{message != nullptr ? message : "it failed", row >= 0 && row < call->rows ? row : ROWPIPE_NO_ROW};
    return 1;
  }

  void run(EntryPoints::Entry entry, std::span<const rowpipe_column> columns, std::uint32_t count) {
    rows = count;
    arguments = columns.data();
    argument_count = columns.size();
    result_.reset(count);
    failure_.reset();
    const int status = entry != nullptr ? entry(this) : 0;
    if (failure_) throw Failure(*failure_);
    if (status != 0) throw Failure{"it returned " + std::to_string(status) + ", and gave no message"};
  }

  EntryPoints entries_;
  rowpipe_column view_{};
  Result result_;
  std::optional<Failure> failure_;
  bool opened_ = false;
};

void answer(const Request& request, std::map<std::uint32_t, Instance>& instances, Reply& reply) {
  const std::span<const rowpipe_column> columns = request.columns;
  switch (request.kind) {
    case Kind::describe:
      load_function(columns[0]);
      return reply.add_strings({"role", value_of(columns[0], "role")});
    case Kind::open: {
      Instance& instance = instances.try_emplace(request.instance, columns[0], columns[2]).first->second;
      reply.add_strings({});
      return reply.add(instance.open(columns.subspan(3)));
    }
    case Kind::call:
      return reply.add(instances.at(request.instance).call(columns, request.rows));
    case Kind::close:
      if (auto node = instances.extract(request.instance)) node.mapped().close();
      return;
    default:
      throw Failure{"the native host got a request that it does not know"};
  }
}

void serve(int socket) {
  std::map<std::uint32_t, Instance> instances;
  for (Request request; request.receive(socket);) {
    Reply reply;
    Kind kind = Kind::done;
    std::uint32_t rows = request.kind == Kind::call ? request.rows : 0;
    try {
      answer(request, instances, reply);
    } catch (const Failure& failure) {
      reply = {};
      reply.add_strings({failure.cause});
      kind = Kind::failure;
      rows = failure.row + 1;
    }
    std::fflush(stdout);
    reply.send(socket, kind, request.instance, rows);
  }
}

}  // namespace
}  // namespace rowpipe::native

int main() {
  const int socket = ::accept4(STDIN_FILENO, nullptr, nullptr, SOCK_CLOEXEC);
  if (socket < 0) return std::perror("this program is for rowpipe to start"), EXIT_FAILURE;
  ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  rowpipe::native::report_crashes();
  rowpipe::native::serve(socket);
  std::_Exit(EXIT_SUCCESS);
}
