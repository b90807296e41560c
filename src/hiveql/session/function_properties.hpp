#pragma once

#include <string>

#include "catalog/function_entry.hpp"
#include "hiveql/syntax/statement.hpp"

namespace rowpipe::session {

/// What Doris's form of CREATE FUNCTION declares, but for its name. Throws for a property that is unknown, missing or
/// of no use to this type of function.
FunctionEntry declared_function(const ast::CreateFunction& create);

/// "f(INT,STRING,...)"
std::string signature_text(const std::string& name, const plan::Signature& signature);

}  // namespace rowpipe::session
