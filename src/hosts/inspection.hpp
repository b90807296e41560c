#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "plan/fragment.hpp"

/// What planning asks of a user's function. Its own failures are thrown as Errors.
namespace rowpipe::hosts {

struct Description {
  plan::UserFunction::Role role = plan::UserFunction::Role::scalar;
  std::optional<std::string> help;  ///< With _FUNC_ for its name.
  std::string extended_help;
};

/// Loads the function, and checks it against any signature. For Hive's contract, `function.role` is not read.
Description describe(const plan::UserFunction& function, const plan::QueryContext& context,
                     const std::stop_token& stop);

/// Sets the call's result, and adds the files and jars that the function asks for. Returns any constant that
/// stands for the call.
std::optional<Value> resolve(plan::UserCall& call, const plan::QueryContext& context, const std::stop_token& stop);

}  // namespace rowpipe::hosts
