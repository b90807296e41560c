#pragma once

#include "formats/input_files.hpp"
#include "plan/plan.hpp"
#include "stream/context.hpp"
#include "stream/stream.hpp"

namespace rowpipe {

/// A scan's last partition column may have this name and no values. It then holds each row's file, as a URL.
inline constexpr std::string_view file_name_column = "input__file__name";

/// Shares out a scan's files. The stream has just `columns` of the `schema`, and
/// `format` is as in ReadRequest.
/// If `live`, rows from a pipe flow at once, without waiting to learn whether the input is small.
Stream scan_files(const plan::Scan& scan, std::vector<FileRange> files, const Schema& schema,
                  const std::vector<std::size_t>& columns, const std::optional<TextFormat>& format, JobContext& context,
                  bool live);

/// What each of a scan's parts reads, for tasks that run elsewhere.
struct ScanShares {
  std::vector<std::vector<FileRange>> shares;
  std::uint64_t bytes = 0;  ///< As a Stream's.
};

/// Cuts the files, of which none is a pipe, into about as many shares as `parts_for` says for their size.
ScanShares share_scan(const plan::Scan& scan, std::vector<FileRange> files, const Schema& schema,
                      const std::function<std::size_t(std::uint64_t)>& parts_for, const JobContext& context);

/// One of those shares, as one part.
Stream scan_share(const plan::Scan& scan, std::vector<FileRange> share, const Schema& schema,
                  const std::vector<std::size_t>& columns, const std::optional<TextFormat>& format,
                  JobContext& context);

}  // namespace rowpipe
