#include "base/error.hpp"
#include "relational/callbacks.hpp"
#include "relational/row_writer.hpp"
#include "relational/vectors.hpp"

namespace rowpipe::relational {
namespace {

using functions::BoundKernel;
using ScalarFunction = Handle<duckdb_scalar_function, &Api::duckdb_destroy_scalar_function>;

struct Registration {
  Executions& executions;
  std::optional<BoundKernel> kernel;  ///< Nothing for emit, whose kernel depends on the Execution.
};

/// One thread's state for one call in a query.
class CallSite {
public:
  CallSite(Execution& execution, const BoundKernel& model)
      : execution_(execution), kernel_(model.kernel->clone()), parameters_(model.parameters), results_(model.result) {
    kernel_->watch(execution.stopped());
  }

  bool run(duckdb_data_chunk input, duckdb_vector output) {
    return execution_.attempt([&] {
      arguments_.clear();
      for (const Type& type : parameters_) {
        arguments_.push_back(view_of(api().duckdb_data_chunk_get_vector(input, arguments_.size()), type));
      }
      results_.clear();
      kernel_->run(arguments_, api().duckdb_data_chunk_get_size(input), results_);
      copy_into(output, results_);
    });
  }

private:
  Execution& execution_;
  std::unique_ptr<functions::Kernel> kernel_;
  std::vector<Type> parameters_;
  std::vector<functions::ColumnView> arguments_;
  functions::ColumnBuilder results_;
};

void begin_call_site(duckdb_init_info info) {
  const auto& [executions, kernel] =
      *static_cast<Registration*>(api().duckdb_scalar_function_init_get_extra_info(info));
  ClientContext context;
  api().duckdb_scalar_function_init_get_client_context(info, context.out());
  Execution& execution = executions.find(context);
  const bool done = execution.attempt([&] {
    auto* site = kernel ? new CallSite(execution, *kernel)
                        : new CallSite(execution, row_writer(execution.output(), execution.results()));
    api().duckdb_scalar_function_init_set_state(info, site, delete_as<CallSite>);
  });
  if (!done) api().duckdb_scalar_function_init_set_error(info, stopped_message);
}

void call(duckdb_function_info info, duckdb_data_chunk input, duckdb_vector output) {
  auto& site = *static_cast<CallSite*>(api().duckdb_scalar_function_get_state(info));
  if (!site.run(input, output)) api().duckdb_scalar_function_set_error(info, stopped_message);
}

void add(duckdb_connection connection, duckdb_scalar_function function, const std::string& name,
         Registration registration) {
  api().duckdb_scalar_function_set_name(function, name.c_str());
  api().duckdb_scalar_function_set_special_handling(function);
  api().duckdb_scalar_function_set_extra_info(function, new Registration(std::move(registration)),
                                              delete_as<Registration>);
  api().duckdb_scalar_function_set_init(function, begin_call_site);
  api().duckdb_scalar_function_set_function(function, call);
  if (api().duckdb_register_scalar_function(connection, function) != DuckDBSuccess) {
    throw Error("internal error: DuckDB refused the function {}", name);
  }
}

}  // namespace

void register_emit(duckdb_connection connection, Executions& executions) {
  const ScalarFunction function(api().duckdb_create_scalar_function());
  api().duckdb_scalar_function_set_varargs(function.get(),
                                           LogicalType(api().duckdb_create_logical_type(DUCKDB_TYPE_ANY)).get());
  api().duckdb_scalar_function_set_return_type(function.get(), logical_type({.kind = Kind::boolean}).get());
  api().duckdb_scalar_function_set_volatile(function.get());
  add(connection, function.get(), "emit", {.executions = executions});
}

void register_kernel(duckdb_connection connection, Executions& executions, const std::string& name,
                     BoundKernel kernel) {
  const ScalarFunction function(api().duckdb_create_scalar_function());
  for (const Type& type : kernel.parameters) {
    api().duckdb_scalar_function_add_parameter(function.get(), logical_type(type).get());
  }
  api().duckdb_scalar_function_set_return_type(function.get(), logical_type(kernel.result).get());
  if (kernel.is_volatile) api().duckdb_scalar_function_set_volatile(function.get());
  add(connection, function.get(), name, {.executions = executions, .kernel = std::move(kernel)});
}

}  // namespace rowpipe::relational
