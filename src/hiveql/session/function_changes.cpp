#include <algorithm>

#include "catalog/table_transaction.hpp"
#include "functions/table.hpp"
#include "hiveql/session/function_lookup.hpp"
#include "hiveql/session/function_properties.hpp"
#include "hiveql/session/jobs.hpp"
#include "hiveql/session/statements.hpp"
#include "hiveql/session/written_path.hpp"
#include "hosts/inspection.hpp"
#include "hosts/remote.hpp"

namespace rowpipe::session {
namespace {

using Overloads = std::vector<FunctionEntry>;
using Scope = ast::FunctionName::Scope;

/// Where the overloads of one name are kept: in the session or in the catalog.
class Slot {
public:
  Slot(State& state, const ast::FunctionName& name) : state_(state), name_(name), database_(owner()) {}

  bool is_temporary() const { return name_.scope == Scope::temporary; }
  std::string full_name() const { return full_function_name(database_, name_.name); }

  Overloads read() const {
    if (!is_temporary()) return state_.catalog().find_functions(database_, name_.name);
    const auto found = state_.temporary_functions.find(name_.name);
    return found == state_.temporary_functions.end() ? Overloads() : found->second;
  }

  void change(const std::function<void(Overloads&)>& edit) const {
    const auto edited = [&] {
      Overloads overloads = read();
      edit(overloads);
      return overloads;
    };
    if (!is_temporary()) {
      state_.commit(false, [&] { state_.catalog().replace_functions(owner(), name_.name, edited()); });
    } else if (Overloads overloads = edited(); overloads.empty()) {
      state_.temporary_functions.erase(name_.name);
    } else {
      state_.temporary_functions[name_.name] = std::move(overloads);
      state_.macros.erase(name_.name);
    }
  }

private:
  /// Throws if the database does not exist, or has since been dropped.
  std::string owner() const {
    return name_.scope == Scope::database ? state_.require_database({name_.position, name_.database}).name : "";
  }

  State& state_;
  const ast::FunctionName& name_;
  std::string database_;
};

bool has_parameters(const FunctionEntry& entry, const plan::Signature& wanted) {
  const std::optional<plan::Signature>& signature = entry.function.signature;
  return signature && signature->parameters == wanted.parameters && signature->variadic == wanted.variadic;
}

/// Only functions of one role, with different declared parameters, can share a name.
bool clashes(const FunctionEntry& old, const ast::CreateFunction& create) {
  return !create.signature || !old.function.signature || old.function.role != create.role ||
         has_parameters(old, *create.signature);
}

/// Whether to go on. A temporary function replaces what it clashes with, as in Hive.
bool may_create(const Slot& slot, const Overloads& overloads, const ast::CreateFunction& create) {
  const auto old = std::ranges::find_if(overloads, [&](const FunctionEntry& one) { return clashes(one, create); });
  if (old == overloads.end()) return true;
  if (create.if_not_exists) return false;
  if (slot.is_temporary()) return true;
  const std::optional<plan::Signature>& signature = old->function.signature;
  throw ErrorAt(create.function.position, "function {} already exists\n  hint: DROP it first, or say IF NOT EXISTS",
                signature ? signature_text(slot.full_name(), *signature) : slot.full_name());
}

FunctionEntry hive_function(const ast::CreateFunction& create) {
  FunctionEntry entry{{.symbol = create.class_name}};
  if (entry.function.symbol.empty()) throw ErrorAt(create.function.position, "the class name is empty");
  for (const auto& [kind, path] : create.resources) {
    entry.resources.push_back({.kind = kind, .path = absolute_path({path.position, path.text, true})});
  }
  return entry;
}

/// Loads the function, so that a mistake shows now. That tells the role of a class of Hive's.
void inspect(State& state, FunctionEntry& entry) {
  state.transaction().release_inputs();
  for (const FunctionResource& resource : entry.resources) state.function_files.erase(resource.path);
  const plan::UserFunction function = loaded(state, entry);
  if (function.contract == plan::UserFunction::Contract::remote) {
    hosts::check_remote(function, state.interrupt);
    return;
  }
  const hosts::Description description = hosts::describe(function, environment_of(state).context, state.interrupt);
  if (!function.signature) entry.function.role = description.role;
}

[[noreturn]] void throw_missing(const Slot& slot, const Overloads& others, const ast::DropFunction& drop) {
  std::vector<std::string> signatures;
  for (const FunctionEntry& other : others) {
    const std::optional<plan::Signature>& signature = other.function.signature;
    signatures.push_back(signature ? signature_text(slot.full_name(), *signature) : slot.full_name());
  }
  throw ErrorAt(drop.function.position, "function {} does not exist{}",
                drop.overload ? signature_text(slot.full_name(), *drop.overload) : slot.full_name(),
                signatures.empty() ? "" : "\n  hint: there is " + join(signatures, ", "));
}

}  // namespace

void execute(State& state, const ast::CreateFunction& create) {
  const ast::FunctionName& name = create.function;
  const Slot slot(state, name);
  FunctionEntry entry = create.signature ? declared_function(create) : hive_function(create);
  entry.function.name = slot.full_name();
  if (!may_create(slot, slot.read(), create)) return;
  inspect(state, entry);
  slot.change([&](Overloads& overloads) {
    if (!may_create(slot, overloads, create)) return;
    std::erase_if(overloads, [&](const FunctionEntry& old) { return clashes(old, create); });
    overloads.push_back(entry);
  });
  for (const auto& [kind, path] : entry.resources) {
    if (kind != "code") state.resources.add(kind, path);  // As in Hive, USING also adds to the session.
  }
  if (!slot.is_temporary() && functions::find_function(name.name) != nullptr) {
    warn(formatted("the built-in function {} comes first; {}", name.name,
                   name.scope == Scope::global ? "choose another name" : "call yours as " + slot.full_name()));
  }
}

void execute(State& state, const ast::DropFunction& drop) {
  const ast::FunctionName& name = drop.function;
  if (drop.if_exists && !name.database.empty() && !state.catalog().find_database(name.database)) return;
  const Slot slot(state, name);
  const auto is_meant = [&](const FunctionEntry& entry) {
    return !drop.overload || has_parameters(entry, *drop.overload);
  };
  const Overloads overloads = slot.read();
  if (std::ranges::any_of(overloads, is_meant)) {
    slot.change([&](Overloads& current) { std::erase_if(current, is_meant); });
  } else if (drop.if_exists) {
    return;
  } else if (name.database.empty() && overloads.empty() && functions::find_function(name.name) != nullptr) {
    throw ErrorAt(name.position, "cannot drop {}: it is a built-in function", name.name);
  } else if (drop.overload || !state.drops_missing_quietly()) {
    throw_missing(slot, overloads, drop);
  }
}

/// Each statement reads the catalog anew, so only files can be out of date.
void execute(State& state, const ast::ReloadFunctions& /*reload*/) { state.function_files.clear(); }

}  // namespace rowpipe::session
