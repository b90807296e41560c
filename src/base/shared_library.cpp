#include "base/shared_library.hpp"

#include <dlfcn.h>

#include "base/error.hpp"

namespace rowpipe {
namespace {

void* checked(void* result) {
  if (result != nullptr) return result;
  const std::string_view cause = ::dlerror();
  std::string_view hint;
  if (cause.contains("No such file")) hint = "\n  hint: install or build rowpipe again";
  if (cause.contains("to map") || cause.contains("cannot map"))
    hint = "\n  hint: it may need more memory than `ulimit -v` or `-d` allows";
  throw Error("cannot load a library: {}{}", cause, hint);
}

}  // namespace

SharedLibrary::SharedLibrary(const char* file_name) : handle_(checked(::dlopen(file_name, RTLD_LAZY))) {}

void* SharedLibrary::symbol(const char* name) const { return checked(::dlsym(handle_, name)); }

}  // namespace rowpipe
