#pragma once

#include <string>
#include <string_view>

namespace rowpipe::functions {

/// In hexadecimal, in lower case.
std::string md5_of(std::string_view bytes);

}  // namespace rowpipe::functions
