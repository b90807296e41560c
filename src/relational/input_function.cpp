#include <algorithm>
#include <numeric>
#include <span>

#include "base/error.hpp"
#include "relational/callbacks.hpp"
#include "relational/column_reader.hpp"
#include "relational/vectors.hpp"

namespace rowpipe::relational {
namespace {

struct Binding {
  Execution& execution;
  std::size_t input = 0;
};

/// One thread's share of a scan: whole parts, one after another.
class Scanner {
public:
  /// `columns` are those that the query uses. One past the stream's own is the ordinal.
  Scanner(const Binding& binding, const std::vector<std::size_t>& columns)
      : execution_(binding.execution),
        input_(binding.input),
        stream_(execution_.stream(input_)),
        index_(stream_.layout) {
    for (const std::size_t column : columns) {
      std::optional<ColumnReader>& reader = readers_.emplace_back();
      if (column < stream_.columns.size()) reader.emplace(index_, stream_.columns[column]);
    }
  }

  void fill(duckdb_data_chunk chunk) {
    if (row_ == index_.rows() && !next_block()) return;
    const std::size_t rows = std::min<std::size_t>(index_.rows() - row_, api().duckdb_vector_size());
    for (std::size_t i = 0; i < readers_.size(); ++i) {
      duckdb_vector vector = api().duckdb_data_chunk_get_vector(chunk, i);
      if (std::optional<ColumnReader>& reader = readers_[i]) {
        reader->read(row_, rows, vector);
      } else {
        std::ranges::iota(std::span(static_cast<std::int64_t*>(api().duckdb_vector_get_data(vector)), rows), ordinal_);
      }
    }
    row_ += rows;
    ordinal_ += static_cast<std::int64_t>(rows);
    api().duckdb_data_chunk_set_size(chunk, rows);
  }

private:
  struct Abandon {
    RowSource* source;
    void operator()() const { source->abandon(); }
  };

  bool next_block() {
    while (source_ || open_part()) {
      const std::string_view lines = source_->next();
      if (!lines.empty()) {
        index_.scan(lines);
        row_ = 0;
        execution_.set_origin(source_->origin());
        return true;
      }
      on_stop_.reset();
      source_.reset();
    }
    return false;
  }

  bool open_part() {
    constexpr int row_bits = 40;
    const std::optional<std::size_t> part = execution_.take_part(input_);
    if (!part || execution_.stopped().stop_requested()) return false;
    source_ = stream_.open(*part);
    on_stop_.emplace(execution_.stopped(), Abandon{source_.get()});
    ordinal_ = static_cast<std::int64_t>((execution_.parts_elsewhere(input_) + *part) << row_bits);
    return true;
  }

  Execution& execution_;
  std::size_t input_;
  const Stream& stream_;
  FieldIndex index_;
  std::vector<std::optional<ColumnReader>> readers_;
  std::unique_ptr<RowSource> source_;
  std::optional<std::stop_callback<Abandon>> on_stop_;
  std::size_t row_ = 0;
  std::int64_t ordinal_ = 0;
};

void describe(duckdb_bind_info info, const Stream& stream) {
  for (std::size_t i = 0; i < stream.columns.size(); ++i) {
    api().duckdb_bind_add_result_column(info, formatted("c{}", i).c_str(),
                                        logical_type(stream.layout.schema[stream.columns[i]].type).get());
  }
  api().duckdb_bind_add_result_column(info, "ordinal", logical_type({.kind = Kind::bigint}).get());
  // Enough for a join to build its table from the smaller side.
  constexpr std::size_t usual_field_bytes = 12;
  api().duckdb_bind_set_cardinality(info, 1 + (stream.bytes / (usual_field_bytes * stream.layout.schema.size())),
                                    false);
}

void bind(duckdb_bind_info info) {
  ClientContext context;
  api().duckdb_table_function_get_client_context(info, context.out());
  Execution& execution = static_cast<Executions*>(api().duckdb_bind_get_extra_info(info))->find(context);
  const bool done = execution.attempt([&] {
    const Handle<duckdb_value, &Api::duckdb_destroy_value> number(api().duckdb_bind_get_parameter(info, 0));
    const auto input = static_cast<std::size_t>(api().duckdb_get_int64(number.get()));
    describe(info, execution.stream(input));
    api().duckdb_bind_set_bind_data(info, new Binding{execution, input}, delete_as<Binding>);
  });
  if (!done) api().duckdb_bind_set_error(info, stopped_message);
}

void begin_scan(duckdb_init_info info) {
  const auto& binding = *static_cast<Binding*>(api().duckdb_init_get_bind_data(info));
  const bool done = binding.execution.attempt([&] {
    api().duckdb_init_set_max_threads(info, std::max<std::size_t>(1, binding.execution.begin_scan(binding.input)));
  });
  if (!done) api().duckdb_init_set_error(info, stopped_message);
}

void begin_thread(duckdb_init_info info) {
  const auto& binding = *static_cast<Binding*>(api().duckdb_init_get_bind_data(info));
  const bool done = binding.execution.attempt([&] {
    std::vector<std::size_t> columns(api().duckdb_init_get_column_count(info));
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = api().duckdb_init_get_column_index(info, i);
    api().duckdb_init_set_init_data(info, new Scanner(binding, columns), delete_as<Scanner>);
  });
  if (!done) api().duckdb_init_set_error(info, stopped_message);
}

void scan(duckdb_function_info info, duckdb_data_chunk chunk) {
  const auto& binding = *static_cast<Binding*>(api().duckdb_function_get_bind_data(info));
  auto& scanner = *static_cast<Scanner*>(api().duckdb_function_get_local_init_data(info));
  if (!binding.execution.attempt([&] { scanner.fill(chunk); })) api().duckdb_function_set_error(info, stopped_message);
}

}  // namespace

void register_input(duckdb_connection connection, Executions& executions) {
  const Handle<duckdb_table_function, &Api::duckdb_destroy_table_function> owner(api().duckdb_create_table_function());
  duckdb_table_function function = owner.get();
  api().duckdb_table_function_set_name(function, "input");
  api().duckdb_table_function_add_parameter(function, logical_type({.kind = Kind::bigint}).get());
  api().duckdb_table_function_set_extra_info(function, &executions, nullptr);
  api().duckdb_table_function_supports_projection_pushdown(function, true);
  api().duckdb_table_function_set_bind(function, bind);
  api().duckdb_table_function_set_init(function, begin_scan);
  api().duckdb_table_function_set_local_init(function, begin_thread);
  api().duckdb_table_function_set_function(function, scan);
  if (api().duckdb_register_table_function(connection, function) != DuckDBSuccess) {
    throw Error("internal error: DuckDB refused the function input");
  }
}

}  // namespace rowpipe::relational
