#include "hosts/remote.hpp"

#include "base/module.hpp"
#include "hosts/remote_module.hpp"

namespace rowpipe::hosts {
namespace {

struct RpcModule {
  SharedLibrary library = load_module("rpc");
  ROWPIPE_IMPORT(library, rowpipe_check_remote);
  ROWPIPE_IMPORT(library, rowpipe_remote_kernel);
};

const RpcModule& rpc() {
  static const RpcModule loaded;
  return loaded;
}

}  // namespace

void check_remote(const plan::UserFunction& function, const std::stop_token& stop) {
  rpc().rowpipe_check_remote(function, stop);
}

std::unique_ptr<functions::Kernel> remote_kernel(const plan::UserCall& call) {
  std::unique_ptr<functions::Kernel> kernel;
  rpc().rowpipe_remote_kernel(call.function, kernel);
  return kernel;
}

}  // namespace rowpipe::hosts
