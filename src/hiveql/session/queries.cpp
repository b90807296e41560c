#include "base/secrets.hpp"
#include "cluster/cluster.hpp"
#include "hiveql/session/jobs.hpp"
#include "hiveql/session/statements.hpp"

namespace rowpipe::session {
namespace {

plan::Job printing_job(State& state, const binder::Result& result) {
  const bool direct = state.options.format == OutputFormat::hive;
  const std::string header = direct && state.prints_header() ? join(result.headings, "\t") + "\n" : "";
  return make_job(state, {{result.node, direct ? TextFormat::printed() : ResultPrinter::line_format(),
                           plan::Print{.header = header, .hold = true}}});
}

plan::Job job_of(State& state, const ast::QueryPtr& query) { return printing_job(state, bind_query(state, query)); }

/// `SELECT macro(CAST(NULL AS type), ...)`
ast::QueryPtr trial_call(const ast::Macro& macro) {
  using Kind = ast::Expression::Kind;
  const Position& position = macro.name.position;
  ast::Expression call{.kind = Kind::call, .position = position, .name = macro.name.text};
  for (const ast::ColumnDefinition& parameter : macro.parameters) {
    call.operands.push_back({.kind = Kind::cast,
                             .position = position,
                             .operands = {{.position = position, .type = {.kind = rowpipe::Kind::null}}},
                             .type = parameter.column.type});
  }
  return std::make_shared<ast::Query>(
      ast::Query{.position = position, .body = ast::Select{.position = position, .items = {{std::move(call)}}}});
}

}  // namespace

void execute(State& state, const ast::QueryPtr& query) {
  const binder::Result result = bind_query(state, query);
  const plan::Job job = printing_job(state, result);
  if (state.options.format == OutputFormat::hive) {
    run(state, job);
    return;
  }
  ResultPrinter printer(state.options.format, state.prints_header() ? result.headings : ResultPrinter::Row{});
  run(state, job, [&](std::string_view lines) { printer.add_lines(lines); });
  printer.finish();
}

void execute(State& state, const ast::Explain& explain) {
  const plan::Job job = std::visit([&](const auto& subject) { return job_of(state, subject); }, explain.statement);
  const std::string text = without_secrets(plan::explain(job) + cluster::explain_tasks(job));
  const std::vector<std::string_view> lines = split(trim(text), '\n');
  state.print_column("Explain", {lines.begin(), lines.end()});
}

void execute(State& state, const ast::Macro& macro) {
  auto replaced = state.macros.extract(macro.name.text);
  state.macros[macro.name.text] = macro;
  try {
    bind_query(state, trial_call(macro));
  } catch (const Error&) {
    state.macros.erase(macro.name.text);
    state.macros.insert(std::move(replaced));
    throw;
  }
  state.temporary_functions.erase(macro.name.text);
}

void execute(State& state, const ast::DropMacro& drop) {
  const bool dropped = state.macros.erase(drop.name.text) > 0;
  if (!dropped && !drop.if_exists && !state.drops_missing_quietly()) {
    throw ErrorAt(drop.name.position, "macro {} does not exist", drop.name.text);
  }
}

}  // namespace rowpipe::session
