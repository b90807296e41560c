#include <array>

#include "base/secrets.hpp"
#include "catalog/table_transaction.hpp"
#include "codec/json_text.hpp"
#include "functions/table.hpp"
#include "hiveql/session/definition.hpp"
#include "hiveql/session/function_lookup.hpp"
#include "hiveql/session/function_properties.hpp"
#include "hiveql/session/jobs.hpp"
#include "hiveql/session/statements.hpp"
#include "hosts/inspection.hpp"

namespace rowpipe::session {
namespace {

using Contract = plan::UserFunction::Contract;
using Which = ast::ShowFunctions::Which;

std::string properties_text(const plan::UserFunction& function) {
  Value::List entries;
  for (const auto& [name, value] : function.properties) {
    entries.push_back({name});
    entries.push_back({value});
  }
  if (function.properties.empty()) entries = {{std::string("symbol")}, {function.symbol}};
  Buffer text;
  append_json(text, {std::move(entries)}, {.kind = Kind::map, .members = {Type(), Type()}});
  return std::string(text.view());
}

ResultPrinter::Row full_row(const std::string& name, const plan::UserFunction& function) {
  static constexpr auto roles = std::to_array({"Scalar", "Aggregate", "Table"});
  const std::optional<plan::Signature>& signature = function.signature;
  return {signature ? signature_text(name, *signature) : name,
          signature ? to_upper(to_string(signature->result)) : "NULL", roles.at(std::to_underlying(function.role)),
          "NULL", properties_text(function)};
}

void add_lines(std::vector<std::string>& lines, std::string text, const std::string& name) {
  constexpr std::string_view mark = "_FUNC_";
  for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos; at += name.size()) {
    text.replace(at, mark.size(), name);
  }
  if (text.ends_with('\n')) text.pop_back();
  for (const std::string_view line : split(text, '\n')) lines.emplace_back(line);
}

/// The other temporary functions of this class.
std::vector<std::string> synonyms_of(const State& state, const plan::UserFunction& function) {
  std::vector<std::string> names;
  for (const auto& [name, overloads] : state.temporary_functions) {
    const plan::UserFunction& other = overloads.front().function;
    if (other.contract == Contract::hive && other.symbol == function.symbol && name != function.name) {
      names.push_back(name);
    }
  }
  return names;
}

std::vector<std::string> description(State& state, const FunctionEntry& entry, bool temporary,
                                     const ast::DescribeFunction& describe) {
  const std::string& name = describe.name.text;
  const plan::UserFunction& function = entry.function;
  hosts::Description found;
  if (function.contract != Contract::remote) {
    found = hosts::describe(loaded(state, entry), environment_of(state).context, state.interrupt);
  }
  std::vector<std::string> lines;
  if (const std::optional<plan::Signature>& signature = function.signature) {
    lines.push_back(
        formatted("{} RETURNS {}", signature_text(name, *signature), to_upper(to_string(signature->result))));
  } else if (!found.help) {
    lines.push_back(formatted("There is no documentation for function '{}'", name));
  }
  if (found.help) add_lines(lines, *found.help, name);
  if (!describe.extended) return lines;
  const std::vector<std::string> synonyms = synonyms_of(state, function);
  if (found.help && !synonyms.empty()) lines.push_back("Synonyms: " + join(synonyms, ", "));
  if (!found.extended_help.empty()) add_lines(lines, found.extended_help, name);
  lines.push_back("Function class:" + function.symbol);
  lines.emplace_back(temporary ? "Function type:TEMPORARY" : "Function type:PERSISTENT");
  for (const FunctionResource& resource : entry.resources) {
    lines.push_back("Resource:" + without_secrets(location_text(resource.path)));
  }
  return lines;
}

}  // namespace

void execute(State& state, const ast::ShowFunctions& show) {
  const std::string database = show.which == Which::in_database ? state.require_database(show.database).name : "";
  std::vector<std::string> names = show.which == Which::all        ? all_function_names(state)
                                   : show.which == Which::built_in ? functions::function_names()
                                                                   : state.catalog().function_names(database);
  if (show.pattern) std::erase_if(names, [&](const std::string& name) { return !matches(name, *show.pattern); });
  if (!show.full || show.which == Which::built_in) {
    state.print_column(show.which == Which::all ? "tab_name" : "Function Name", std::move(names));
    return;
  }
  std::vector<ResultPrinter::Row> rows;
  for (const std::string& name : names) {
    for (const FunctionEntry& entry : state.catalog().find_functions(database, name)) {
      rows.push_back(full_row(name, entry.function));
    }
  }
  state.print({"Signature", "Return Type", "Function Type", "Intermediate Type", "Properties"}, std::move(rows));
}

void execute(State& state, const ast::DescribeFunction& describe) {
  const std::string& name = describe.name.text;
  if (const auto macro = state.macros.find(name); macro != state.macros.end()) {
    state.print_column("tab_name", {macro->second.name.position.source->text});
    return;
  }
  const FoundFunction found = find_user_function(state, name, state.database);
  state.transaction().release_inputs();
  std::vector<std::string> lines;
  if (found.overloads.empty()) lines = functions::describe_function(name, describe.extended);
  for (const FunctionEntry& entry : found.overloads) {
    lines.append_range(description(state, entry, found.temporary, describe));
  }
  state.print_column("tab_name", std::move(lines));
}

}  // namespace rowpipe::session
