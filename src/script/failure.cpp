#include "script/failure.hpp"

#include <cctype>

#include "base/error.hpp"
#include "script/failure_log.hpp"

namespace rowpipe {
namespace {

std::string rows_at_fault(const TaskFailure& failure) {
  if (failure.rows_read == 0)
    return formatted("{}{}it had read nothing", failure.origin, failure.origin.empty() ? "" : "; ");
  const auto place = [&](std::uint64_t row) { return failure.locator ? failure.locator(row) : std::nullopt; };
  const std::optional<RowPlace> first = place(0);
  const std::optional<RowPlace> last = place(failure.rows_read - 1);
  if (!first || !last) {
    return formatted("{}{}rows 1 to {} of this task's share", failure.origin, failure.origin.empty() ? "" : "; ",
                     failure.rows_read);
  }
  if (first->file != last->file) return formatted("from {} to {}", describe(*first), describe(*last));
  if (first->number == last->number) return describe(*first);
  return formatted("{}, {}s {} to {}", first->file, first->unit, first->number, last->number);
}

std::string saved_evidence(const ScriptStage& stage, const TaskFailure& failure) {
  try {
    const SavedFailure saved = save_failure(stage, failure);
    return formatted("\n  full stderr: {}\n  replay{}: sh {}", saved.stderr_file.native(),
                     failure.rows_before > 0 ? formatted(" from its row {}", failure.rows_before + 1) : "",
                     shell_word(saved.replay_script.native()));
  } catch (const std::exception& error) {
    return formatted("\n  its stderr and input were not saved: {}", first_line(error.what()));
  }
}

}  // namespace

std::string TaskFailure::signature() const {
  const std::string_view said = trim(stderr_tail);
  std::string text(said.substr(said.rfind('\n') + 1));
  // Counts of lines, times and process ids differ from run to run.
  std::erase_if(text, [](unsigned char c) { return std::isdigit(c) != 0; });
  return happened + ": " + text;
}

std::string describe(const RowPlace& place) { return formatted("{}, {} {}", place.file, place.unit, place.number); }

void report_failure(const ScriptStage& stage, const TaskFailure& failure, std::string_view findings) {
  std::string text = formatted("{}: the script {}", failure.identity.name(), failure.happened);
  if (const std::string_view tail = failure.stderr_tail; !tail.empty()) {
    for (const std::string_view line : split(tail.substr(0, tail.size() - 1), '\n'))
      text += formatted("\n    {}", line);
  }
  text += findings.empty() ? "\n  input: " + rows_at_fault(failure) : findings;
  text += "\n  command: " + printable(stage.command().text, 400);
  if (!failure.last_status.empty()) text += "\n  last status: " + failure.last_status;
  text += saved_evidence(stage, failure);
  if (!failure.hint.empty()) text += "\n  hint: " + failure.hint;
  if (failure.hint.empty() && findings.empty()) {
    text += "\n  hint: if one row breaks it, --find-bad-row finds that row; it runs the script again";
  }
  throw Error("{}", text);
}

}  // namespace rowpipe
