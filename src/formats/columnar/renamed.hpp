#pragma once

#include <string_view>

namespace rowpipe::columnar {

/// The table property of this prefix and a column's former name gives its present name, or none if it was dropped.
inline constexpr std::string_view renamed_prefix = "rowpipe.renamed.";

}  // namespace rowpipe::columnar
