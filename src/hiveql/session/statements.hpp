#pragma once

#include <string_view>

#include "hiveql/session/state.hpp"
#include "plan/plan.hpp"

/// One function for each kind of statement.
namespace rowpipe::session {

// queries.cpp
void execute(State& state, const ast::QueryPtr& query);
void execute(State& state, const ast::Explain& explain);
void execute(State& state, const ast::Macro& macro);
void execute(State& state, const ast::DropMacro& drop);

// insertion.cpp
void execute(State& state, const ast::Insert& insert);
plan::Job job_of(State& state, const ast::Insert& insert);

// alteration.cpp
void execute(State& state, const ast::AlterTable& statement);

// partition_changes.cpp
void execute(State& state, const ast::AddPartitions& add);
void execute(State& state, const ast::DropPartitions& drop);
void execute(State& state, const ast::RenamePartition& rename);
void execute(State& state, const ast::CheckPartitions& check);

// creation.cpp
void execute(State& state, const ast::CreateTable& create);
void execute(State& state, const ast::CreateView& create);
void execute(State& state, const ast::CreateDatabase& create);
/// What CREATE TABLE AS would run.
plan::Job job_of(State& state, const ast::CreateTable& create);

// removal.cpp
void execute(State& state, const ast::DropTable& drop);
void execute(State& state, const ast::DropDatabase& drop);
void execute(State& state, const ast::Truncate& truncate);

// function_changes.cpp
void execute(State& state, const ast::CreateFunction& create);
void execute(State& state, const ast::DropFunction& drop);
void execute(State& state, const ast::ReloadFunctions& reload);

// function_descriptions.cpp
void execute(State& state, const ast::ShowFunctions& show);
void execute(State& state, const ast::DescribeFunction& describe);

// load.cpp
void execute(State& state, const ast::Load& load);

// descriptions.cpp
void execute(State& state, const ast::Use& use);
void execute(State& state, const ast::Analyze& analyze);
void execute(State& state, const ast::Show& show);
void execute(State& state, const ast::DescribeTable& describe);
void execute(State& state, const ast::DescribeDatabase& describe);
/// Whether a name fits the pattern of a SHOW.
bool matches(const std::string& name, std::string pattern);

// commands.cpp
/// For a whole command that takes any words as its arguments, and so would swallow a statement.
void refuse_run_on(std::string_view command);
// These take the text after the command's word.
void run_set(State& state, std::string_view text);
void run_reset(State& state, std::string_view text);
/// `verb` is "add", "list" or "delete".
void run_resource_command(State& state, std::string_view verb, std::string_view text);
void run_dfs(State& state, std::string_view text);
void run_program(const State& state, std::string_view text);
std::string_view unquoted(std::string_view text);

}  // namespace rowpipe::session
