#pragma once

#include <span>
#include <string>
#include <string_view>

#include "functions/column.hpp"
#include "plan/user_function.hpp"

/// The messages of Doris's PFunctionService. A reply that reports a failure or breaks the protocol is an Error.
namespace rowpipe::rpc {

/// A PCheckFunctionRequest. Throws for a type that the protocol cannot carry.
std::string check_request(const std::string& symbol, const plan::Signature& signature);
void read_check_reply(std::string_view reply);

struct RowRange {
  std::size_t first;
  std::size_t count;
};

/// A PFunctionCallRequest. Each argument's `kind` is that of its parameter.
std::string call_request(const std::string& symbol, std::span<const functions::ColumnView> arguments, RowRange rows);
/// Adds `rows` values of `type` to `out`.
void read_call_reply(std::string_view reply, const Type& type, std::size_t rows, functions::ColumnBuilder& out);

}  // namespace rowpipe::rpc
