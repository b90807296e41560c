#pragma once

#include <string_view>

#include "functions/expression.hpp"

namespace rowpipe::functions {

/// Stands in the SQL before an argument whose function refuses some values, and so travels into all that is made of the
/// call. No literal's SQL holds it.
inline constexpr std::string_view may_fail_mark = "/* may fail */ ";

/// Whether it should be kept from rows that a guard excludes. Unlike a volatile one, it may be repeated and moved.
inline bool may_fail(const Expression& expression) { return expression.sql.contains(may_fail_mark); }

}  // namespace rowpipe::functions
