#include "relational/query.hpp"

#include <algorithm>
#include <chrono>

#include "base/error.hpp"

namespace rowpipe::relational {
namespace {

[[noreturn]] void throw_failure(std::string_view message) {
  message = first_line(message);
  if (message.starts_with("Out of Memory Error") && !message.contains("temp")) {
    throw Error("the query needs more memory than it may use\n  cause: {}\n  hint: raise --memory or lower --jobs",
                message);
  }
  throw Error("the query failed in DuckDB\n  cause: {}", printable(message, 400));
}

}  // namespace

Query::Query(Database& database, const Cancellation& cancellation, std::unique_ptr<Execution> execution,
             std::string sql)
    : database_(database),
      execution_(std::move(execution)),
      connection_(database.connect()),
      on_stop_(execution_->stopped(), [this] { api().duckdb_interrupt(connection_.get()); }),
      on_cancel_(cancellation.token(), [this, &cancellation] { execution_->attempt([&] { cancellation.check(); }); }) {
  database_.executions().add(connection_.get(), *execution_);
  thread_ = std::jthread([this, sql = std::move(sql)] {
    if (execution_->attempt([&] { run(sql); })) execution_->results().close(nullptr);
  });
}

Query::~Query() {
  execution_->stop(nullptr);
  thread_.join();
  database_.executions().remove(*execution_);
}

void Query::run(const std::string& sql) {
  using namespace std::chrono_literals;
  Handle<duckdb_prepared_statement, &Api::duckdb_destroy_prepare> statement;
  if (api().duckdb_prepare(connection_.get(), sql.c_str(), statement.out()) != DuckDBSuccess) {
    throw_failure(api().duckdb_prepare_error(statement.get()));
  }
  Handle<duckdb_pending_result, &Api::duckdb_destroy_pending> pending;
  if (api().duckdb_pending_prepared(statement.get(), pending.out()) != DuckDBSuccess) {
    throw_failure(api().duckdb_pending_error(pending.get()));
  }

  // DuckDB's own loop spins while other threads hold the tasks, which would take a core from the scripts.
  constexpr auto shortest_nap = 20us;
  constexpr auto longest_nap = 2000us;
  for (auto nap = shortest_nap;;) {
    // Starting a query forgets an earlier interrupt.
    if (execution_->stopped().stop_requested()) api().duckdb_interrupt(connection_.get());
    const duckdb_pending_state state = api().duckdb_pending_execute_task(pending.get());
    if (state == DUCKDB_PENDING_ERROR) throw_failure(api().duckdb_pending_error(pending.get()));
    if (state == DUCKDB_PENDING_RESULT_READY) break;
    if (state == DUCKDB_PENDING_NO_TASKS_AVAILABLE) std::this_thread::sleep_for(nap);
    nap = state == DUCKDB_PENDING_NO_TASKS_AVAILABLE ? std::min(nap * 5 / 4, longest_nap) : shortest_nap;
  }
  duckdb_result result{};
  const std::unique_ptr<duckdb_result, void (*)(duckdb_result*)> owner(&result, api().duckdb_destroy_result);
  if (api().duckdb_execute_pending(pending.get(), &result) != DuckDBSuccess)
    throw_failure(api().duckdb_result_error(&result));
}

}  // namespace rowpipe::relational
