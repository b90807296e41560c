#include <exception>

#include "base/error.hpp"
#include "base/guardian.hpp"
#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cluster/cluster.hpp"

int main(int argc, char** argv) {
  try {
    rowpipe::start_guardian();
    if (argc > 1 && argv[1] == rowpipe::cluster::task_command)
      return rowpipe::cluster::run_task({argv + 2, argv + argc});
    return rowpipe::run_command_line({argv + 1, argv + argc});
  } catch (const rowpipe::OutputClosed&) {
    return 0;
  } catch (const std::exception& error) {
    rowpipe::report(error);
    return 1;
  }
}
