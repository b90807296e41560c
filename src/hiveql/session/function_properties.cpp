#include "hiveql/session/function_properties.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/file.hpp"
#include "base/spelling.hpp"
#include "hiveql/session/written_path.hpp"

namespace rowpipe::session {
namespace {

using Contract = plan::UserFunction::Contract;
using Role = plan::UserFunction::Role;

struct Property {
  std::string_view name;
  std::string_view types;    ///< The types of function that take it, between spaces; empty for all.
  std::string_view choices;  ///< Its values, between spaces; empty for any.
  std::int64_t most = 0;     ///< If it is set, the value is a whole number from 1 to this.
};

constexpr auto known_properties = std::to_array<Property>({
    {"type"},
    {"symbol"},
    {"file"},
    {"object_file"},
    {"md5", "JAVA_UDF PYTHON_UDF NATIVE"},
    {"always_nullable", "", "true false"},
    {"volatility", "", "immutable stable volatile"},
    {"static_load", "JAVA_UDF", "true false"},
    {"expiration_time", "JAVA_UDF PYTHON_UDF", "", 1'000'000'000},
    {"runtime_version", "PYTHON_UDF"},
    {"environment", "PYTHON_UDF"},
    {"batch_size", "RPC", "", 2048},
    {"calls_in_flight", "RPC", "", 256},
    {"timeout_ms", "RPC", "", 86'400'000},
});

constexpr auto contracts = std::to_array<std::pair<std::string_view, Contract>>({
    {"JAVA_UDF", Contract::doris},
    {"PYTHON_UDF", Contract::python},
    {"NATIVE", Contract::native},
    {"RPC", Contract::remote},
});

bool allows(std::string_view words, std::string_view word) {
  return words.empty() || std::ranges::contains(split(words, ' '), word);
}

/// Leaves a choice in lower case.
void check_property(const std::string& name, std::string& value, std::string_view type) {
  const auto* property = std::ranges::find(known_properties, name, &Property::name);
  if (property == known_properties.end()) {
    std::vector<std::string> names;
    for (const Property& known : known_properties) {
      if (allows(known.types, type)) names.emplace_back(known.name);
    }
    const std::string hint = spelling_hint(name, names);
    throw Error("unknown property {}{}", printable(name),
                hint.empty() ? formatted("\n  hint: {} takes {}", type, join(names, ", ")) : hint);
  }
  if (!allows(property->types, type)) throw Error("the property {} does not apply to the type {}", name, type);
  if (!property->choices.empty()) value = to_lower(value);
  if (!allows(property->choices, value)) {
    const std::vector<std::string_view> choices = split(property->choices, ' ');
    throw Error("the property {} is one of {}, not \"{}\"", name,
                join(std::vector<std::string>(choices.begin(), choices.end()), ", "), printable(value));
  }
  if (property->most > 0) {
    const std::string_view digits = value;
    std::int64_t number = 0;
    if (std::from_chars(digits.begin(), digits.end(), number).ptr != digits.end() || number < 1 ||
        number > property->most) {
      throw Error("the property {} is a whole number from 1 to {}, not \"{}\"", name, property->most, printable(value));
    }
  }
}

void check_properties(plan::UserFunction& function) {
  std::string& type = function.properties.try_emplace("type", "JAVA_UDF").first->second;
  type = to_upper(type);
  const auto* contract = std::ranges::find(contracts, type, &std::pair<std::string_view, Contract>::first);
  if (contract == contracts.end()) {
    throw Error("the property type is one of JAVA_UDF, PYTHON_UDF, NATIVE, RPC, not \"{}\"", printable(type));
  }
  function.contract = contract->second;
  for (auto& [name, value] : function.properties) check_property(name, value, type);
  if (function.contract == Contract::doris && function.role == Role::scalar) {
    function.properties.try_emplace("volatility", "volatile");
  }
  if (function.role != Role::scalar &&
      (function.contract == Contract::native || function.contract == Contract::remote)) {
    throw Error("a function of the type {} can only be scalar", type);
  }
}

/// The property `file`, under either of its names, or nothing.
std::string file_of(const ast::Properties& properties) {
  if (!properties.contains("file")) return properties.contains("object_file") ? properties.at("object_file") : "";
  if (properties.contains("object_file")) throw Error("file and object_file are one property: give only one");
  return properties.at("file");
}

FunctionEntry entry_of(const ast::CreateFunction& create) {
  FunctionEntry entry{
      {.role = create.role, .signature = create.signature, .source = create.source, .properties = create.properties}};
  plan::UserFunction& function = entry.function;
  check_properties(function);
  function.symbol = function.properties["symbol"];
  if (function.symbol.empty()) throw Error("the property symbol is needed, to name the class or function to call");
  if (!function.source.empty() && function.contract != Contract::python) {
    throw Error("only a function of the type PYTHON_UDF has code between $$ and $$");
  }
  if (function.role == Role::table && function.signature.value_or({}).result.kind != Kind::array) {
    throw Error("a table function RETURNS an ARRAY, with an element for each row");
  }
  if (const auto environment = function.properties.find("environment"); environment != function.properties.end()) {
    // Any other is the name of an added archive.
    if (std::error_code error; fs::exists(environment->second, error))
      environment->second = fs::absolute(environment->second);
  }
  const std::string file = file_of(function.properties);
  if (function.contract == Contract::remote) {
    if (file.empty()) throw Error("the property object_file is needed, with the service's HOST:PORT");
  } else if (!file.empty() && function.source.empty()) {  // As in Doris, inline code comes first.
    entry.resources.push_back({.kind = "code", .path = absolute_path({create.function.position, file, true})});
  } else if (function.source.empty() && function.contract != Contract::doris) {
    throw Error("the property file is needed{}", function.contract == Contract::python ? ", or AS $$ code $$" : "");
  } else if (function.properties.contains("md5")) {
    throw Error("the property md5 is that of a file, and this function has none");
  }
  return entry;
}

}  // namespace

FunctionEntry declared_function(const ast::CreateFunction& create) {
  return at(create.function.position, [&] { return entry_of(create); });
}

std::string signature_text(const std::string& name, const plan::Signature& signature) {
  std::vector<std::string> types;
  types.reserve(signature.parameters.size() + 1);
  for (const Type& type : signature.parameters) types.push_back(to_upper(to_string(type)));
  if (signature.variadic) types.emplace_back("...");
  return formatted("{}({})", name, join(types, ","));
}

}  // namespace rowpipe::session
