#include "crash.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <print>
#include <stacktrace>
#include <string_view>

namespace rowpipe::native {
namespace {

Dl_info object_at(const void* address) {
  Dl_info info{.dli_fname = ""};
  ::dladdr(address, &info);
  return info;
}

/// Reading debug information is not safe in a signal handler, so an alarm ends a report that hangs.
void print_frames() {
  constexpr unsigned patience_seconds = 10;
  constexpr std::size_t most_frames = 24;
  ::alarm(patience_seconds);
  std::fflush(stdout);
  const void* const host = object_at(reinterpret_cast<const void*>(&print_frames)).dli_fbase;
  for (const std::stacktrace_entry& frame : std::stacktrace::current(0, most_frames)) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto* const address = reinterpret_cast<const char*>(frame.native_handle());
    const Dl_info object = object_at(address);
    const std::string_view path = object.dli_fname;
    const std::string_view name = path.substr(path.rfind('/') + 1);
    const bool of_system = name.starts_with("libc.so") || name.starts_with("libstdc++.so") || name.starts_with("ld-");
    if (name.empty() || of_system || object.dli_fbase == host) continue;
    const std::string function = frame.description();
    std::print(stderr, "  at {} ", function.empty() ? "?" : function);
    if (frame.source_line() != 0) {
      std::println(stderr, "({}:{})", frame.source_file(), frame.source_line());
    } else {
      std::println(stderr, "({}+{:#x})", name, address - static_cast<const char*>(object.dli_fbase));
    }
  }
}

void on_signal(int number) {
  print_frames();
  std::raise(number);
}

}  // namespace

void report_crashes() {
  // A stack of its own, for when the function has used up the other.
  static std::array<char, std::size_t{1} << 20> memory;
  const stack_t stack{.ss_sp = memory.data(), .ss_size = memory.size()};
  ::sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = static_cast<int>(SA_ONSTACK | SA_RESETHAND);
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP}) ::sigaction(number, &action, nullptr);
  std::atexit(print_frames);
}

}  // namespace rowpipe::native
