#pragma once

#include "functions/column.hpp"

namespace rowpipe::functions {

/// Appends a value of any type as bytes.
void pack(Buffer& out, Cell cell);
/// Adds the value that pack() wrote at `in`, and moves that past it.
void unpack(const char*& in, const Type& type, ColumnBuilder& out);

}  // namespace rowpipe::functions
