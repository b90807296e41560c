#include "hosts/table_function.hpp"

#include "base/error.hpp"

namespace rowpipe::hosts {

Stream run_table_function(const plan::TableFunction&, const Schema&, Stream, JobContext&) {
  throw Error("functions are not supported");
}

}  // namespace rowpipe::hosts
