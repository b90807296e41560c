#include "exec/engine.hpp"

#include "exec/evaluator.hpp"

namespace rowpipe {
namespace {

class LocalEngine final : public Engine {
public:
  explicit LocalEngine(const EngineParts& parts)
      : context_(parts.context), monitor_(parts.monitor), evaluator_(parts.job, parts.inputs, context_, monitor_) {}

  Stream joined_lines(const plan::Node& node, const TextFormat& format) override {
    Stream stream = monitor_.output(evaluator_.lines(node, format));
    return stream.interleaved ? stream : evaluator_.in_order(std::move(stream), node);
  }

  void write_folder(const plan::Output& output, OutputWriter& writer) override {
    if (context_.options.hadoop_job) context_.side_output = writer.folder("");
    writer.write(monitor_.output(evaluator_.lines(*output.node, writer.lines())), context_);
  }

  Summary summary() const override { return monitor_.summary(evaluator_.scripts()); }

  const RowStore* rejects() const override {
    return evaluator_.scripts() != nullptr ? &evaluator_.scripts()->rejects.rows() : nullptr;
  }

private:
  JobContext& context_;
  Monitor& monitor_;
  Evaluator evaluator_;
};

}  // namespace

std::unique_ptr<Engine> local_engine(const EngineParts& parts) { return std::make_unique<LocalEngine>(parts); }

}  // namespace rowpipe
