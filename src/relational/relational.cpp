#include "relational/relational.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/strings.hpp"
#include "functions/expression.hpp"
#include "relational/query.hpp"
#include "stream/recoder.hpp"
#include "stream/spool.hpp"

namespace rowpipe {
namespace {

using relational::Database;
using relational::Execution;
using relational::Query;

/// The fragment inside a query that passes its rows to `emit`.
std::string emitting_sql(const plan::Fragment& fragment, const Schema& schema) {
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const Column& column : schema) {
    names.push_back(formatted("c{}", names.size()));
    values.push_back(formatted("CAST({} AS {})", names.back(), functions::sql_type(column.type)));
  }
  // A window with an empty OVER makes DuckDB run the last pipeline on one thread, in order.
  const bool in_order = fragment.row_wise || fragment.ordered;
  return formatted("SELECT count(emit({}, place)) FROM (SELECT *, {} AS place FROM ({}) AS result({}))",
                   join(values, ", "), in_order ? "row_number() OVER ()" : "true", fragment.sql, join(names, ", "));
}

/// Reads a query's results, perhaps beside other readers. The query starts with the first next().
class ResultSource final : public RowSource {
public:
  using Start = std::function<std::shared_ptr<Query>()>;

  explicit ResultSource(Start start) : start_(std::move(start)) {}

  std::string_view next() override {
    if (!query_) query_ = start_();
    query_->execution().results().pop(block_, abandoned_.get_token());
    return block_.view();
  }
  void abandon() override { abandoned_.request_stop(); }
  std::string origin() const override { return query_ ? query_->execution().origin() : "a query"; }

private:
  Start start_;
  std::shared_ptr<Query> query_;
  std::stop_source abandoned_;
  Buffer block_;
};

}  // namespace

struct RelationalEngine::State {
  JobContext& context;
  std::uint64_t memory_bytes;
  std::mutex mutex;
  std::optional<Database> database;

  Database& open() {
    const std::scoped_lock lock(mutex);
    return database ? *database : database.emplace(context, memory_bytes);
  }

  std::shared_ptr<Query> start(const std::string& sql, std::vector<Execution::Input> inputs, const Layout& output,
                               std::size_t lead_bytes) {
    return std::make_shared<Query>(open(), context.cancellation,
                                   std::make_unique<Execution>(std::move(inputs), output, lead_bytes), sql);
  }

  void run_by_part(const std::string& sql, const std::vector<std::size_t>& whole, std::vector<Stream> streams,
                   std::size_t first_part, Stream& result) {
    for (std::size_t number = 0; number < streams.size(); ++number) {
      if (std::ranges::contains(whole, number)) continue;
      result.parts = streams[number].parts;
      result.interleaved = streams[number].interleaved;
      result.bytes += streams[number].bytes;
    }
    if (result.parts > 1) {
      for (const std::size_t number : whole) {
        streams[number] = store(recode(streams[number], carrier_format(streams[number])), context);
      }
    }
    result.open = [this, sql, whole, first_part, streams = std::move(streams),
                   output = result.layout](std::size_t part) {
      std::vector<Execution::Input> inputs;
      for (const Stream& stream : streams) {
        const bool all = std::ranges::contains(whole, inputs.size());
        inputs.push_back({.stream = stream,
                          .next_part = all ? 0 : part,
                          .end_part = all ? stream.parts : part + 1,
                          .parts_elsewhere = all ? 0 : first_part});
      }
      return std::make_unique<ResultSource>(
          [this, sql, inputs = std::move(inputs), output] { return start(sql, inputs, output, block_bytes); });
    };
  }

  void run_whole(const std::string& sql, bool ordered, std::vector<Stream> streams, Stream& result) {
    std::vector<Execution::Input> inputs;
    std::uint64_t input_bytes = 0;
    for (Stream& stream : streams) {
      input_bytes += stream.bytes;
      const std::size_t parts = stream.parts;
      inputs.push_back({.stream = std::move(stream), .end_part = parts});
    }
    // Running this far ahead shows whether the result is small.
    const std::shared_ptr<Query> query = start(sql, std::move(inputs), result.layout, small_input_bytes);
    result.bytes = query->execution().results().await_lead();
    if (result.bytes >= small_input_bytes) result.bytes = std::max(result.bytes, input_bytes);
    result.parts = ordered ? 1 : context.parts_for(result.bytes);
    result.interleaved = result.parts > 1;
    // Each part takes its share of the query, which therefore stops when the last reader goes.
    auto shares = std::make_shared<std::vector<std::shared_ptr<Query>>>(result.parts, query);
    result.open = [shares](std::size_t part) {
      return std::make_unique<ResultSource>([share = std::move((*shares)[part])] { return share; });
    };
  }
};

RelationalEngine::RelationalEngine(JobContext& context, std::uint64_t memory_bytes)
    : state_(new State{.context = context, .memory_bytes = memory_bytes}) {}

RelationalEngine::~RelationalEngine() = default;

Stream RelationalEngine::evaluate(const plan::Node& node, std::vector<Stream> inputs, const TextFormat& format,
                                  std::size_t first_part) {
  const auto& fragment = std::get<plan::Fragment>(node.step);
  state_->open().add_kernels(fragment);
  const std::string sql = emitting_sql(fragment, node.schema);
  Stream result{.layout = {.schema = node.schema, .format = format, .clean = true},
                .columns = all_columns(node.schema.size())};
  if (fragment.row_wise || fragment.by_part) {
    state_->run_by_part(sql, fragment.whole_inputs, std::move(inputs), first_part, result);
  } else {
    state_->run_whole(sql, fragment.ordered, std::move(inputs), result);
  }
  return result;
}

}  // namespace rowpipe
