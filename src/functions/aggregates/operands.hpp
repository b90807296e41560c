#pragma once

#include <string>

#include "functions/call.hpp"

namespace rowpipe::functions {

/// An argument of a numeric aggregate as a DOUBLE. A timestamp counts as its seconds from 1970.
inline Expression real_argument(const Call& call, std::size_t index) {
  return call[index].type.kind == Kind::timestamp ? call.cast(call[index], Kind::float64)
                                                  : call.as(index, Kind::float64);
}

/// A filter for the rows in which no value is NULL.
inline std::string none_null(const Expressions& values) {
  std::string filter;
  for (const Expression& value : values) {
    filter += formatted("{}{} IS NOT NULL", filter.empty() ? "" : " AND ", value.sql);
  }
  return filter;
}

struct Gathering {
  bool ordered = false;  ///< In input order.
  bool for_set = false;  ///< Repeats may be left out.
};

/// The group's values as an array, which is NULL if it has none.
Expression gathered(const Call& call, const Expression& value, Gathering how);

}  // namespace rowpipe::functions
