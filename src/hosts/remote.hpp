#pragma once

#include <memory>
#include <stop_token>

#include "functions/kernel.hpp"
#include "plan/user_function.hpp"

/// Functions of Doris's remote function service.
namespace rowpipe::hosts {

/// Throws unless the service accepts the function's name and signature.
void check_remote(const plan::UserFunction& function, const std::stop_token& stop);

std::unique_ptr<functions::Kernel> remote_kernel(const plan::UserCall& call);

}  // namespace rowpipe::hosts
