#include "library.hpp"

#include <dlfcn.h>
#include <link.h>

namespace rowpipe::native {
namespace {

/// Only what the library itself defines: dlsym would go on to those that it needs, and find libc's functions.
void* own_symbol(void* library, const std::string& name) {
  void* const address = ::dlsym(library, name.c_str());
  void* wanted = nullptr;
  void* found = nullptr;
  Dl_info info{};
  ::dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&wanted));
  return address != nullptr && ::dladdr1(address, &info, &found, RTLD_DL_LINKMAP) != 0 && found == wanted ? address
                                                                                                          : nullptr;
}

}  // namespace

EntryPoints load_function(const rowpipe_column& definition) {
  const std::string file(value_of(definition, "file"));
  const std::string symbol(value_of(definition, "symbol"));
  void* const library = ::dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw Failure{std::string("cannot load its library: ") + ::dlerror()};
  const auto* version = static_cast<const std::uint32_t*>(own_symbol(library, "rowpipe_function_version"));
  if (version == nullptr) {
    throw Failure{file + " was not built with rowpipe_function.h: it does not export rowpipe_function_version"};
  }
  if (*version != ROWPIPE_FUNCTION_VERSION) {
    throw Failure{file + " was built with version " + std::to_string(*version) +
                  " of rowpipe_function.h, and this rowpipe has version " + std::to_string(ROWPIPE_FUNCTION_VERSION)};
  }
  const auto entry = [&](const char* suffix) {
    return reinterpret_cast<EntryPoints::Entry>(own_symbol(library, symbol + suffix));
  };
  if (entry("") == nullptr) {
    throw Failure{file + " does not export " + symbol + "\n  hint: put ROWPIPE_EXPORT before the function"};
  }
  return {.call = entry(""), .open = entry("_open"), .close = entry("_close")};
}

}  // namespace rowpipe::native
