#pragma once

#include "hosts/remote.hpp"

/// The entries of the `rpc` module, which do the work of remote.hpp.
extern "C" {
void rowpipe_check_remote(const rowpipe::plan::UserFunction& function, const std::stop_token& stop);
void rowpipe_remote_kernel(const rowpipe::plan::UserFunction& function,
                           std::unique_ptr<rowpipe::functions::Kernel>& result);
}
