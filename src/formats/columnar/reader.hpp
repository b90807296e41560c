#pragma once

#include "formats/storage.hpp"

namespace rowpipe::columnar {

/// Marks a scan whose types are its first file's. As nobody chose them, they may change no value of another file.
inline constexpr const char* inferred_property = "rowpipe.inferred";

/// Gives the wanted columns of ORC or Parquet files as clean lines. Its request has the partition columns too.
std::unique_ptr<FileReader> reader(const ReadRequest& request);

/// The columns of the scan's first file that is not empty.
Schema stored_schema(const plan::Scan& scan);

}  // namespace rowpipe::columnar
