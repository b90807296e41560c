#include "hiveql/session/function_lookup.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/secrets.hpp"
#include "functions/table.hpp"
#include "functions/text/hashes.hpp"
#include "places/fetch.hpp"
#include "places/files.hpp"
#include "resources/finding.hpp"

namespace rowpipe::session {
namespace {

using Contract = plan::UserFunction::Contract;

/// Hive's class for a built-in function that calls Java, or nothing.
std::string reflecting_class(std::string_view name) {
  const std::string stem = "org.apache.hadoop.hive.ql.udf.generic.GenericUDFReflect";
  if (name == "reflect" || name == "java_method") return stem;
  return name == "reflect2" ? stem + "2" : "";
}

FoundFunction find_exactly(State& state, const std::string& name, const std::string& database) {
  if (const std::size_t dot = name.find('.'); dot != std::string::npos) {
    return {state.catalog().find_functions(name.substr(0, dot), name.substr(dot + 1))};
  }
  if (const auto found = state.temporary_functions.find(name); found != state.temporary_functions.end()) {
    return {.overloads = found->second, .temporary = true};
  }
  if (functions::find_function(name) != nullptr) return {};
  std::vector<FunctionEntry> overloads = state.catalog().find_functions(database, name);
  return {overloads.empty() ? state.catalog().find_functions("", name) : std::move(overloads)};
}

std::string local_copy(State& state, const std::string& path) {
  if (!places::is_remote(path)) {
    places::require(path);
    return state.fetch(path);
  }
  const auto known = state.function_files.find(path);
  if (known != state.function_files.end() && fs::exists(known->second)) return known->second;
  return state.function_files[path] = state.fetch(path);
}

/// A script may add jars that only its cluster has, so one that is out of reach is left out.
std::vector<std::string> added_jars(State& state) {
  std::vector<std::string> jars;
  for (const std::string& jar : state.resources.list("jar", {})) {
    const auto known = state.function_files.find(jar);
    if (known != state.function_files.end() && known->second.empty()) continue;
    try {
      if (places::is_remote(jar) || places::status(jar)) jars.push_back(local_copy(state, jar));
    } catch (const Error& error) {
      state.check_interrupt();
      state.function_files[jar].clear();
      warn(without_secrets(formatted("going on without the jar {}: {}", jar, first_line(error.what()))));
    }
  }
  return jars;
}

void check_md5(const plan::UserFunction& function) {
  const auto wanted = function.properties.find("md5");
  if (wanted == function.properties.end()) return;
  const std::string found = functions::md5_of(places::read(function.files.at(0)));
  if (found != to_lower(wanted->second)) {
    throw Error("the MD5 of its file is {}, and the property md5 says {}", found, printable(wanted->second));
  }
}

void add_own_resources(State& state, const FunctionEntry& entry, plan::UserFunction& function) {
  const std::vector<plan::Resource> shipped = state.resources.shipped();
  for (const auto& [kind, path] : entry.resources) {
    if (kind == "jar" || kind == "code") {
      function.files.push_back(local_copy(state, path));
      continue;
    }
    plan::Resource own =
        resources::find(kind == "file" ? plan::Resource::Kind::file : plan::Resource::Kind::archive, path);
    const auto is_same = [&](const plan::Resource& other) {
      return other.kind == own.kind && other.path == own.path && other.alias == own.alias;
    };
    if (std::ranges::none_of(shipped, is_same)) function.resources.push_back(std::move(own));
  }
  function.resources.append_range(shipped);
}

std::vector<plan::UserFunction> usable_functions(State& state, const std::string& name, const std::string& database) {
  std::vector<FunctionEntry> entries = find_user_function(state, name, database).overloads;
  if (entries.empty() && !reflecting_class(name).empty()) {
    entries.push_back({{.name = name, .symbol = reflecting_class(name)}});
  }
  std::vector<plan::UserFunction> usable;
  usable.reserve(entries.size());
  for (const FunctionEntry& entry : entries) usable.push_back(loaded(state, entry));
  return usable;
}

}  // namespace

FoundFunction find_user_function(State& state, const std::string& name, const std::string& database) {
  constexpr std::string_view outer = "_outer";
  FoundFunction found = find_exactly(state, name, database);
  if (!found.overloads.empty() || !name.ends_with(outer) || functions::find_function(name) != nullptr) return found;
  found = find_exactly(state, name.substr(0, name.size() - outer.size()), database);
  std::erase_if(found.overloads, [](const FunctionEntry& entry) {
    return entry.function.role != plan::UserFunction::Role::table || !entry.function.signature;
  });
  for (FunctionEntry& entry : found.overloads) entry.function.properties["outer"] = "true";
  return found;
}

plan::UserFunction loaded(State& state, const FunctionEntry& entry) {
  plan::UserFunction function = entry.function;
  try {
    add_own_resources(state, entry, function);
    check_md5(function);
  } catch (const Error& error) {
    throw Error("cannot load the function {}: {}", function.name, error.what());
  }
  if (function.contract == Contract::hive || function.contract == Contract::doris) {
    function.added_jars = added_jars(state);
    std::erase_if(function.added_jars,
                  [&](const std::string& jar) { return std::ranges::contains(function.files, jar); });
  }
  return function;
}

binder::FunctionFinder function_finder(State& state) {
  using Answers = std::map<std::pair<std::string, std::string>, std::vector<plan::UserFunction>>;
  return [&state, answers = Answers()](const std::string& name, const std::string& database) mutable {
    const std::pair key(name, database);
    if (!answers.contains(key)) answers[key] = usable_functions(state, name, database);
    return std::span(answers[key]);
  };
}

std::vector<std::string> all_function_names(State& state) {
  std::set names(std::from_range, functions::function_names());
  names.insert_range(std::views::keys(state.macros));
  names.insert_range(std::views::keys(state.temporary_functions));
  std::vector<std::string> databases = state.catalog().database_names();
  databases.emplace_back();
  for (const std::string& database : databases) {
    for (const std::string& name : state.catalog().function_names(database)) {
      names.insert(full_function_name(database, name));
    }
  }
  return {std::from_range, names};
}

}  // namespace rowpipe::session
