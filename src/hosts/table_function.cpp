#include "hosts/table_function.hpp"

#include <ranges>

#include "codec/field_codec.hpp"
#include "functions/field_decoder.hpp"
#include "hosts/instance.hpp"
#include "stream/field_index.hpp"

namespace rowpipe::hosts {
namespace {

using functions::Cell;
using functions::ColumnBuilder;
using functions::ColumnView;

/// One part's rows. Each block of input is one call, and each `rows` message one block of output.
class TableSource final : public RowSource {
public:
  TableSource(const plan::TableFunction& step, const Schema& schema, const Layout& layout,
              std::unique_ptr<RowSource> input, Cancellation& cancellation)
      : step_(step),
        schema_(schema),
        passed_(schema.size() - step.call.result.members.size()),
        input_(std::move(input)),
        index_(layout),
        on_cancel_(cancellation.token(), Stop{stop_}) {
    for (const plan::Argument& argument : step.call.arguments) arguments_.emplace_back(argument.type);
    for (const Type& type : step.call.result.members) results_.emplace_back(type);
  }

  std::string_view next() override {
    lines_.clear();
    while (lines_.empty() && (answering_ || !closing_)) {
      const Reply& reply = answering_ ? instance_->next_reply() : ask();
      answering_ = reply.header.kind == MessageKind::rows;
      answering_ ? write_rows(reply) : write_unanswered(closing_ ? 0 : index_.rows());
    }
    return lines_.view();
  }

  void abandon() override {
    stop_.request_stop();
    input_->abandon();
  }
  std::string origin() const override { return input_->origin(); }

private:
  struct Stop {
    std::stop_source source;
    void operator()() const { source.request_stop(); }
  };

  const TextFormat& format() const { return index_.layout().format; }

  const Reply& ask() {
    const std::string_view block = input_->next();
    if (!instance_) instance_.emplace(step_.call, step_.context, Instance::Purpose::running, stop_.get_token());
    if (block.empty()) {
      closing_ = true;
      instance_->begin(MessageKind::close, 0);
      return instance_->ask();
    }
    index_.scan(block);
    answered_ = 0;
    last_passed_ = passed_text(index_.rows() - 1);
    MessageWriter& request = instance_->begin(MessageKind::call, index_.rows());
    views_.clear();
    for (auto&& [column, argument] : std::views::zip(arguments_, step_.call.arguments)) {
      read_column(passed_ + views_.size(), argument.type, column);
      request.add(argument.type, views_.emplace_back(column.view()), index_.rows());
    }
    return instance_->ask(views_, index_.rows());
  }

  void read_column(std::size_t field, const Type& type, ColumnBuilder& out) const {
    out.clear();
    const functions::FieldDecoder decoder(type, format());
    for (std::size_t row = 0; row < index_.rows(); ++row) decoder.add(index_.field(row, field), out);
  }

  std::string_view passed_text(std::size_t row) const { return passed_ == 0 ? "" : index_.fields(row, 0, passed_ - 1); }

  void write_rows(const Reply& reply) {
    const std::size_t rows = reply.columns.empty() ? 0 : reply.columns[0].rows;
    const ColumnView sources{.data = instance_->column(0, {.kind = Kind::bigint}, rows).values};
    // What close() forwards goes with the last input row, as in Hive.
    if (closing_ && passed_ > 0 && !last_passed_) return;
    std::vector<ColumnView> columns;
    for (auto&& [result, type] : std::views::zip(results_, step_.call.result.members)) {
      result.clear();
      instance_->column(1 + columns.size(), type, rows).append_to(result, 0, rows);
      columns.push_back(result.view());
    }
    for (std::size_t row = 0; row < rows; ++row) {
      std::string_view passed = last_passed_ ? std::string_view(*last_passed_) : "";
      if (!closing_) {
        const auto source = sources.get<std::size_t>(row);
        if (source >= index_.rows()) throw failure_of(step_.call.function, "its host named a row that it was not sent");
        write_unanswered(source);
        answered_ = source + 1;
        passed = passed_text(source);
      }
      write_line(passed, [&](std::size_t column, const FieldPlace& place) {
        const Cell cell{&columns[column], row};
        if (place.column.type.kind == Kind::string && !cell.is_null()) {
          encode_text_field(lines_, cell.get<std::string_view>(), format(), place);
        } else {
          encode_field(lines_, cell.value(), format(), place);
        }
      });
    }
  }

  /// For OUTER: the input rows before `end` that gave nothing.
  void write_unanswered(std::size_t end) {
    for (; step_.outer && answered_ < end; ++answered_) {
      write_line(passed_text(answered_),
                 [&](std::size_t /*column*/, const FieldPlace& place) { encode_field(lines_, {}, format(), place); });
    }
  }

  template <class WriteField>
  void write_line(std::string_view passed, WriteField write_field) {
    lines_.append(passed);
    for (std::size_t column = passed_; column < schema_.size(); ++column) {
      if (column > 0) lines_.append(format().field_separator);
      write_field(column - passed_, {.column = schema_[column], .last = column + 1 == schema_.size()});
    }
    lines_.append('\n');
  }

  const plan::TableFunction& step_;
  const Schema& schema_;
  std::size_t passed_;  ///< How many columns come from the input.
  std::unique_ptr<RowSource> input_;
  FieldIndex index_;
  std::stop_source stop_;
  std::stop_callback<Stop> on_cancel_;
  std::optional<Instance> instance_;
  std::vector<ColumnBuilder> arguments_;
  std::vector<ColumnView> views_;
  std::vector<ColumnBuilder> results_;
  std::optional<std::string> last_passed_;
  std::size_t answered_ = 0;  ///< The block's rows before this one are written.
  bool answering_ = false;
  bool closing_ = false;
  Buffer lines_;
};

}  // namespace

Stream run_table_function(const plan::TableFunction& step, const Schema& schema, Stream input, JobContext& context) {
  Stream result = input;
  result.layout = {.schema = schema, .format = input.layout.format, .clean = true};
  result.columns = all_columns(schema.size());
  result.open = [&step, &schema, &context, input = std::move(input)](std::size_t part) {
    return std::make_unique<TableSource>(step, schema, input.layout, input.open(part), context.cancellation);
  };
  return result;
}

}  // namespace rowpipe::hosts
