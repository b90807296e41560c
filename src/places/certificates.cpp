// libcurl's default for the authorities that it trusts is a path in .deps, which an installed rowpipe does not have,
// and the AWS SDK makes clients of its own that no option reaches. It calls libcurl through the dynamic linker, though,
// so these definitions in the program take the place of the two functions that give a handle its defaults.

#include <curl/curl.h>

#include "base/installation.hpp"
#include "base/machine.hpp"
#include "base/shared_library.hpp"

namespace {

struct Curl {
  rowpipe::SharedLibrary library{"libcurl.so.4"};
  ROWPIPE_IMPORT(library, curl_easy_init);
  ROWPIPE_IMPORT(library, curl_easy_reset);
  // The header makes this name a macro.
  decltype(&::curl_easy_setopt) set = reinterpret_cast<decltype(set)>(library.symbol("curl_easy_setopt"));
};

const Curl& api() {
  static const Curl loaded;
  return loaded;
}

void set_authorities(CURL* curl) {
  rowpipe::fs::path bundle = rowpipe::environment_variable("SSL_CERT_FILE");
  if (bundle.empty()) bundle = rowpipe::libraries_prefix() / "ssl/cacert.pem";
  api().set(curl, CURLOPT_CAINFO, bundle.c_str());
}

}  // namespace

CURL* curl_easy_init() {
  CURL* curl = api().curl_easy_init();
  set_authorities(curl);
  return curl;
}

void curl_easy_reset(CURL* curl) {
  api().curl_easy_reset(curl);
  set_authorities(curl);
}
