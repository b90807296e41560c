#include <algorithm>
#include <deque>

#include "catalog/partitions.hpp"
#include "hiveql/session/definition.hpp"
#include "hiveql/session/jobs.hpp"
#include "hiveql/session/statements.hpp"
#include "hiveql/session/table_folders.hpp"
#include "hiveql/session/table_write.hpp"
#include "hiveql/session/written_path.hpp"
#include "writes/snapshot.hpp"

namespace rowpipe::session {
namespace {

plan::Output directory_output(State& state, const ast::DirectoryTarget& directory) {
  plan::Scan files = binder::table_scan(chosen_serde(directory.storage, "textfile"), {}, state.settings());
  if (files.format.delimiters == TextFormat::Delimiters::refuse) {
    files.format.delimiters = TextFormat::Delimiters::allow_in_last_field;
  }
  const std::string folder = absolute_path(directory.path);
  InnerFolders(state, folder).spare(folder);
  plan::Output output = output_for(state, files);
  output.target = plan::WriteFolder{.path = state.changeable(folder)};
  return output;
}

/// One INSERT of a statement must not replace what another writes.
void require_separate_folders(const std::vector<plan::Output>& outputs) {
  std::multimap<fs::path, bool> replaces;
  for (const plan::Output& output : outputs) {
    const auto& folder = std::get<plan::WriteFolder>(output.target);
    replaces.emplace(real_location(places::child(folder.path, folder.partition)),
                     folder.mode != plan::WriteFolder::Mode::table_append);
  }
  for (auto outer = replaces.begin(); outer != replaces.end(); ++outer) {
    for (auto inner = std::next(outer); inner != replaces.end(); ++inner) {
      if (!is_within(inner->first.native(), outer->first.native())) break;
      if (outer->second || inner->second) {
        throw Error("two INSERTs of this statement write to {}, and one would replace the other's rows",
                    outer->first.native());
      }
    }
  }
}

void check_dynamic(const Settings& settings, const ast::TableTarget& written, const Table& table,
                   const PartitionTarget& target) {
  const Position& position = written.table.position;
  if (written.if_not_exists && (target.prefix.empty() || target.dynamic_columns > 0)) {
    throw ErrorAt(position, "IF NOT EXISTS needs a PARTITION with all its values");
  }
  if (target.dynamic_columns == 0) return;
  if (!settings.flag("hive.exec.dynamic.partition", true)) {
    throw ErrorAt(position, "dynamic partitions are turned off\n  hint: SET hive.exec.dynamic.partition=true");
  }
  if (target.prefix.empty() && to_lower(settings.find("hive.exec.dynamic.partition.mode").value_or("")) == "strict") {
    throw ErrorAt(position,
                  "strict mode needs a value for the first partition column\n"
                  "  hint: SET hive.exec.dynamic.partition.mode=nonstrict");
  }
  for (const Column& column : std::span(table.schema).last(target.dynamic_columns)) {
    if (!written.columns.empty() && !std::ranges::contains(written.columns, column.name, &ast::Name::text)) {
      throw ErrorAt(position, "the list of columns leaves out the partition column {}", column.name);
    }
  }
}

/// One INSERT statement's job, and the tables that it fills.
class Insertion {
public:
  Insertion(State& state, const ast::Insert& insert) : state_(state) {
    for (const ast::Insert::Branch& branch : insert.branches) {
      if (const auto* target = std::get_if<ast::TableTarget>(&branch.target)) {
        add_table(*target, branch.query);
      } else {
        branches_.push_back({branch.query});
        outputs_.push_back(directory_output(state, std::get<ast::DirectoryTarget>(branch.target)));
      }
    }
    require_separate_folders(outputs_);
    const std::vector<binder::Result> results = binder::bind(insert.with, branches_, environment_of(state));
    for (std::size_t index = 0; index < outputs_.size(); ++index) outputs_[index].node = results[index].node;
  }

  plan::Job job() const { return make_job(state_, outputs_); }

  void commit() const {
    const auto is_temporary = [](const TableWrite& write) { return write.table().temporary; };
    state_.commit(std::ranges::all_of(writes_, is_temporary), [&] {
      for (const TableWrite* write : only_if_new_) {
        if (state_.catalog().find_partition(write->table(), write->folder().partition)) {
          throw WriteConflict("another job has added the partition {}", write->folder().partition);
        }
      }
      for (const TableWrite& write : writes_) write.record();
    });
  }

private:
  void add_table(const ast::TableTarget& written, const ast::QueryPtr& query) {
    Table table = state_.require_stored_rows(written.table);
    const PartitionTarget target = partition_target(state_, table, written.partition);
    check_dynamic(state_.settings(), written, table, target);
    if (written.if_not_exists && state_.catalog().find_partition(table, target.prefix)) return;

    Schema schema(std::from_range, table.data_schema());
    schema.append_range(std::span(table.schema).last(target.dynamic_columns));
    const TableWrite& write = writes_.emplace_back(state_, std::move(table), target, written.overwrite);
    if (written.if_not_exists) only_if_new_.push_back(&write);
    branches_.push_back({.query = query,
                         .target = binder::Target{.position = written.table.position,
                                                  .name = write.table().full_name(),
                                                  .schema = std::move(schema),
                                                  .columns = written.columns,
                                                  .bucketed = write.table().bucket_count > 0 ? &write.table() : nullptr,
                                                  .not_null = write.table().not_null}});
    outputs_.push_back(write.output(nullptr));
  }

  State& state_;
  std::deque<TableWrite> writes_;
  std::vector<const TableWrite*> only_if_new_;
  std::vector<binder::Branch> branches_;
  std::vector<plan::Output> outputs_;
};

}  // namespace

plan::Job job_of(State& state, const ast::Insert& insert) { return Insertion(state, insert).job(); }

void execute(State& state, const ast::Insert& insert) {
  const Insertion insertion(state, insert);
  plan::Job job = insertion.job();
  if (!job.outputs.empty() && run_writing(state, std::move(job))) insertion.commit();
}

}  // namespace rowpipe::session
