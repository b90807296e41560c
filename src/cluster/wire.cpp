#include "cluster/wire.hpp"

#include <array>
#include <bit>

#include "base/error.hpp"

namespace rowpipe::cluster {

using NumberBytes = std::array<char, 4>;

void append_number(std::string& out, std::size_t number) {
  if (number > INT32_MAX) throw Error("a message for Spark is larger than the limit of 2 GiB");
  out.append_range(std::bit_cast<NumberBytes>(std::byteswap(static_cast<std::uint32_t>(number))));
}

std::optional<std::size_t> read_number(const File& pipe) {
  NumberBytes bytes{};
  const std::size_t count = pipe.read(bytes.data(), bytes.size());
  if (count == 0) return std::nullopt;
  read_exactly(pipe, bytes.data() + count, bytes.size() - count);
  return std::byteswap(std::bit_cast<std::uint32_t>(bytes));
}

void read_exactly(const File& pipe, char* to, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const std::size_t count = pipe.read(to + done, size - done);
    if (count == 0) throw Error("{} ended in the middle of a message", pipe.name());
    done += count;
  }
}

std::string read_piece(const File& pipe) {
  std::string bytes(read_number(pipe).value_or(1), '\0');
  read_exactly(pipe, bytes.data(), bytes.size());
  return bytes;
}

void refuse_mixed_versions() {
  throw Error(
      "a task that Spark ran again gave other rows than before, so rows could be lost or doubled\n"
      "  hint: run the job again; it survives the loss of a worker only if its scripts and keys are not random");
}

}  // namespace rowpipe::cluster
