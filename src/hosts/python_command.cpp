#include "base/error.hpp"
#include "hosts/host_command.hpp"

namespace rowpipe::hosts {

HostCommand python_command(const HostRequest& /*request*/) { throw Error("python functions are not supported"); }

}  // namespace rowpipe::hosts
