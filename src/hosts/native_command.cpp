#include "base/error.hpp"
#include "hosts/host_command.hpp"

namespace rowpipe::hosts {

HostCommand native_command(const HostRequest& /*request*/) { throw Error("native functions are not supported"); }

}  // namespace rowpipe::hosts
