#include "hosts/inspection.hpp"

#include "base/error.hpp"

namespace rowpipe::hosts {

Description describe(const plan::UserFunction&, const plan::QueryContext&, const std::stop_token&) {
  throw Error("functions are not supported");
}

}  // namespace rowpipe::hosts
