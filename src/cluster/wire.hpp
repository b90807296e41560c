#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/buffer.hpp"
#include "base/file.hpp"

/// Bytes in the pipes to Java, and in the blocks that Spark carries without a look.
namespace rowpipe::cluster {

/// Numbers are as Java's DataOutput writes an int. A piece of bytes follows its size.
void append_number(std::string& out, std::size_t number);
/// Nothing at the end of the file.
std::optional<std::size_t> read_number(const File& pipe);
void read_exactly(const File& pipe, char* to, std::size_t size);
std::string read_piece(const File& pipe);

/// What blocks aim for. Java's collector takes an array of half a megabyte for huge, which costs much more.
inline constexpr std::size_t exchange_block_bytes = std::size_t{256} << 10;
/// How many blocks of collected lines make a chunk.
inline constexpr std::size_t chunk_blocks = 128;

/// Begins each block, as Spark may deliver them in any order.
struct [[gnu::packed]] BlockHead {
  std::uint32_t task = 0;
  std::uint32_t sequence = 0;  ///< Among those from that task to that partition.
  std::uint32_t size = 0;      ///< Of the content, which follows in LZ4.
  std::uint64_t checksum = 0;  ///< Of the content. Spark checks only what it has compressed itself.
  bool is_seal = false;        ///< It is the last, and holds a Seal.
};

struct Seal {
  std::uint64_t version = 0;  ///< A digest of the rows that the task sent to each partition.
  std::uint64_t basis = 0;    ///< As in the task's Report.
};

/// Puts a whole block in `out`, and returns its checksum.
std::uint64_t pack_block(Buffer& out, BlockHead head, std::string_view content);
/// The head of a block. Its content is put in the room of `out`, which does not advance.
BlockHead unpack_block(std::string_view block, Buffer& out);

/// Throws that a task which ran twice gave different rows.
[[noreturn]] void refuse_mixed_versions();

}  // namespace rowpipe::cluster
