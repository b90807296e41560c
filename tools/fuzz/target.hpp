#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "codec/field_codec.hpp"

namespace rowpipe::fuzz {

/// Each target defines this. An exception that escapes is a fault, and so is a broken promise.
void try_input(std::string_view input);

inline void promise(bool kept, std::string_view what, std::string_view evidence = "") {
  if (kept) return;
  std::fputs(formatted("broken promise: {}\n  {}\n", what, printable(evidence, 400)).c_str(), stderr);
  std::abort();
}

/// Whether `action` ends with a message for the user, as it may on bad input.
template <class Action>
bool is_refused(Action action) {
  try {
    action();
    return false;
  } catch (const Error&) {
    return true;
  }
}

inline std::string encoded(const Value& value, const Column& column,
                           const TextFormat& format = TextFormat::lossless()) {
  Buffer out;
  encode_field(out, value, format, {.column = column});
  return std::string(out.view());
}

}  // namespace rowpipe::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers,readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  rowpipe::fuzz::try_input({reinterpret_cast<const char*>(data), size});
  return 0;
}
