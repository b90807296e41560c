#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "plan/plan.hpp"
#include "stream/stream.hpp"

namespace rowpipe {

/// For a stream that has only some of the rows. Once it has ended with any, this is told the fault that they suggest,
/// which holds if all the others suggest one too, or "".
using LineVerdict = std::function<void(const std::string& fault)>;

/// The same lines, less any empty ones that `check` drops. Reading fails where they are not as it says.
Stream check_lines(Stream stream, const plan::CheckLines& check, const LineVerdict& verdict = {});

/// Whether the line has only spaces and separators, as a spreadsheet saves an empty row.
bool is_blank_row(std::string_view line, char separator);

inline constexpr std::string_view quoting_hint = "\n  hint: --csv reads quoted fields, also with --delimiter tab";

/// To end a message about `line`, which was not cut into fields: the flag for the separator that it seems to have.
std::string separator_hint(std::string_view line);

}  // namespace rowpipe
