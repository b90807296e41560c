#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "base/error.hpp"
#include "hosts/pool.hpp"

namespace rowpipe::hosts {

/// "function f (example.F) failed: " and the cause, whose further lines are indented.
Error failure_of(const plan::UserFunction& function, std::string_view cause, std::string_view arguments = "");

/// One call site's use of a function, from one thread at a time. All failures are thrown as failure_of().
class Instance {
public:
  enum class Purpose : std::uint8_t { describing, planning, running };

  /// Opens the function, or asks for its description. `call` outlives it.
  Instance(const plan::UserCall& call, const plan::QueryContext& context, Purpose purpose, std::stop_token stop);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  /// Closes it if need be. As in Hive, a failure to close is only a warning.
  ~Instance();

  /// The answer to the opening, until the next request.
  const Reply& greeting() const { return reply_; }

  /// Starts a request, to which the caller adds the columns.
  MessageWriter& begin(MessageKind kind, std::size_t rows);
  /// Sends the request and waits for the first reply. A failure quotes its row from `arguments`, which must last
  /// until `done`. A reply lasts until the next.
  const Reply& ask(std::span<const functions::ColumnView> arguments = {}, std::size_t rows = 0);
  /// The reply after one of `rows`.
  const Reply& next_reply();
  /// The reply's column, which must have this type and size.
  const WireColumn& column(std::size_t index, const Type& type, std::size_t rows) const;

private:
  const Reply& await(bool sends);
  std::string quote_arguments(std::size_t row) const;

  const plan::UserCall& call_;
  std::stop_token stop_;
  std::shared_ptr<Connection> connection_;
  std::uint32_t number_ = 0;
  bool open_ = false;
  MessageWriter request_;
  Buffer body_;
  Reply reply_;
  std::span<const functions::ColumnView> arguments_;
  std::size_t argument_rows_ = 0;
};

}  // namespace rowpipe::hosts
