#include "hosts/inspection.hpp"

#include <algorithm>

#include "hosts/instance.hpp"

namespace rowpipe::hosts {

using Role = plan::UserFunction::Role;

Description describe(const plan::UserFunction& function, const plan::QueryContext& context,
                     const std::stop_token& stop) {
  plan::UserCall call{.function = function};
  if (function.signature) {
    for (const Type& type : function.signature->parameters) call.arguments.push_back({.type = type});
  }
  const Instance instance(call, context, Instance::Purpose::describing, stop);
  Description description;
  for (auto& [name, value] : instance.greeting().columns[0].pairs()) {
    if (name == "role" && value != "scalar") description.role = value == "table" ? Role::table : Role::aggregate;
    if (name == "help") description.help = value;
    if (name == "extended_help") description.extended_help = value;
  }
  return description;
}

std::optional<Value> resolve(plan::UserCall& call, const plan::QueryContext& context, const std::stop_token& stop) {
  plan::UserFunction& function = call.function;
  if (function.signature) call.result = function.signature->result;
  if (function.contract == plan::UserFunction::Contract::remote) return std::nullopt;
  const Instance instance(call, context, Instance::Purpose::planning, stop);
  const WireColumn& result = instance.greeting().columns[1];
  call.result = result.type;
  for (const auto& [name, value] : instance.greeting().columns[0].pairs()) {
    if (name == "required_jar") function.added_jars.push_back(value);
    if (name == "required_file" && !std::ranges::contains(function.resources, value, &plan::Resource::path)) {
      function.resources.push_back({.path = value});
    }
  }
  return result.rows == 1 ? std::optional(result.value(0)) : std::nullopt;
}

}  // namespace rowpipe::hosts
