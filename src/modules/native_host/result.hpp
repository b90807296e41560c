#pragma once

#include <memory>
#include <string>
#include <vector>

#include "message.hpp"

namespace rowpipe::native {

/// The memory behind a column that the user's function fills. It is kept from batch to batch.
class Result {
public:
  /// `view` gets the type of `type`, and must stay where it is.
  Result(const rowpipe_column& type, rowpipe_column& view);
  Result(const Result&) = delete;
  Result& operator=(const Result&) = delete;
  ~Result();

  /// Readies it for a batch.
  void reset(std::size_t rows);
  /// Checks what the function wrote, and brings it into the protocol's form. Throws a Failure.
  void finish(std::size_t rows);

private:
  static void reserve(rowpipe_column* column, std::size_t capacity);
  void grow(std::size_t rows);
  void finish_offsets();
  void finish_members();
  void finish_values();
  void check_lengths() const;
  template <class Number>
  void check_range(const Number* values, __int128 lowest, __int128 highest) const;

  rowpipe_column& view_;
  std::string name_;
  std::vector<std::uint8_t> validity_;
  std::vector<std::uint32_t> offsets_;
  std::vector<std::uint64_t> values_;
  std::vector<rowpipe_column> member_views_;
  std::vector<std::unique_ptr<Result>> members_;
};

}  // namespace rowpipe::native
