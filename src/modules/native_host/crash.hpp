#pragma once

namespace rowpipe::native {

/// From now on, a fault, an abort or an exit() prints the user's stack frames before the process ends.
void report_crashes();

}  // namespace rowpipe::native
