#include "hosts/remote.hpp"

#include "base/error.hpp"

namespace rowpipe::hosts {

void check_remote(const plan::UserFunction&, const std::stop_token&) {
  throw Error("remote functions are not supported");
}
std::unique_ptr<functions::Kernel> remote_kernel(const plan::UserCall&) {
  throw Error("remote functions are not supported");
}

}  // namespace rowpipe::hosts
