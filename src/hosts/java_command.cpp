#include "base/error.hpp"
#include "hosts/host_command.hpp"

namespace rowpipe::hosts {

HostCommand java_command(const HostRequest& /*request*/) { throw Error("java functions are not supported"); }

}  // namespace rowpipe::hosts
