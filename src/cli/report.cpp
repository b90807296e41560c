#include "cli/report.hpp"

#include <new>
#include <string>
#include <system_error>

#include "base/log.hpp"
#include "base/secrets.hpp"
#include "exec/summary.hpp"

namespace rowpipe {
namespace {

/// The system's words for a limit that was reached, wherever that was, do not say which limit it is.
std::string with_limit_hint(const std::exception& error) {
  std::string message = error.what();
  const auto mentions = [&](std::errc code) { return message.contains(std::make_error_code(code).message()); };
  if (message.contains("hint: ")) return message;
  if (mentions(std::errc::too_many_files_open)) return message + "\n  hint: raise `ulimit -n`, or use fewer --jobs";
  if (!mentions(std::errc::resource_unavailable_try_again)) return message;
  // This is all that std::thread says.
  if (!message.contains(':')) message.insert(0, "cannot start a thread: ");
  return message +
         "\n  hint: raise the limit on processes (`ulimit -u`) or memory (`ulimit -v`, `-d`), or use fewer --jobs";
}

}  // namespace

void report(const std::exception& error) {
  if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr) {
    log_line("rowpipe: out of memory\n  hint: a lower --memory spills to disk sooner, and fewer --jobs need less");
  } else {
    log_line("rowpipe: " + without_secrets(with_limit_hint(error)));
  }
}

int with_report_file(const std::string& path, const std::function<int()>& command) {
  try {
    const int status = command();
    if (status == 0) report_outside_jobs(path, "");
    return status;
  } catch (const std::exception& error) {
    report_outside_jobs(path, error.what());
    throw;
  }
}

}  // namespace rowpipe
