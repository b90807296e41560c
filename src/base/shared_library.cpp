#include "base/shared_library.hpp"

#include <dlfcn.h>

#include "base/error.hpp"

namespace rowpipe {
namespace {

void* checked(void* result) {
  if (result != nullptr) return result;
  throw Error("cannot load a library: {}\n  hint: if a file is missing, install or build rowpipe again", ::dlerror());
}

}  // namespace

SharedLibrary::SharedLibrary(const char* file_name) : handle_(checked(::dlopen(file_name, RTLD_LAZY))) {}

void* SharedLibrary::symbol(const char* name) const { return checked(::dlsym(handle_, name)); }

}  // namespace rowpipe
