#include "cluster/wire.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "base/codec_libraries.hpp"
#include "base/digest.hpp"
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

std::uint64_t pack_block(Buffer& out, BlockHead head, std::string_view content) {
  constexpr int acceleration = 4;
  if (content.size() > LZ4_MAX_INPUT_SIZE) throw Error("a row and its keys are too large to send");
  head.size = static_cast<std::uint32_t>(content.size());
  head.checksum = checksum_of(content);
  out.clear();
  out.append({reinterpret_cast<const char*>(&head), sizeof head});
  const int size = static_cast<int>(content.size());
  const int most = LZ4_COMPRESSBOUND(size);
  char* const room = out.room(static_cast<std::size_t>(most));
  out.advance_to(room + imported<Lz4>().LZ4_compress_fast(content.data(), room, size, most, acceleration));
  return head.checksum;
}

BlockHead unpack_block(std::string_view block, Buffer& out) {
  BlockHead head;
  if (block.size() <= sizeof head) refuse_mixed_versions();
  std::memcpy(&head, block.data(), sizeof head);
  block.remove_prefix(sizeof head);
  const int size = static_cast<int>(head.size);
  char* const content = out.room(head.size);
  if (imported<Lz4>().LZ4_decompress_safe(block.data(), content, static_cast<int>(block.size()), size) != size ||
      checksum_of({content, head.size}) != head.checksum) {
    throw Error("a block that Spark has carried is damaged");
  }
  return head;
}

void refuse_mixed_versions() {
  throw Error(
      "a task that Spark ran again gave other rows than before, so rows could be lost or doubled\n"
      "  hint: run the job again; it survives the loss of a worker only if its scripts and keys are not random");
}

}  // namespace rowpipe::cluster
