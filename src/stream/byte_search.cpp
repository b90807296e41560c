#include "stream/byte_search.hpp"

#include <bit>
#include <utility>

// Highway compiles this file once for each instruction set. These add nothing to a byte comparison.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "stream/byte_search.cpp"
#include <hwy/foreach_target.h>  // NOLINT(misc-header-include-cycle)
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rowpipe::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t chunk = 64;

/// A bit for each of the 64 bytes from `offset` that lies in `text` and equals `byte`.
HWY_INLINE std::uint64_t matches(std::string_view text, std::size_t offset, char byte) {
  const hn::CappedTag<std::uint8_t, chunk> tag;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data()) + offset;
  std::uint64_t bits = 0;
  for (std::size_t lane = 0; lane < chunk; lane += hn::Lanes(tag)) {
    const auto equal = hn::Eq(hn::LoadU(tag, bytes + lane), hn::Set(tag, static_cast<std::uint8_t>(byte)));
    bits |= hn::BitsFromMask(tag, equal) << lane;
  }
  const std::size_t left = text.size() - offset;
  return left < chunk ? bits & ((std::uint64_t{1} << left) - 1) : bits;
}

Delimiters find(std::string_view text, char separator, std::uint32_t base, std::uint32_t* out) {
  // Entries are stored in fixed batches, wanted or not, which spares a branch that cannot be predicted.
  constexpr int batch = 6;
  constexpr std::uint64_t last_bit = std::uint64_t{1} << 63;  // Or GCC puts that branch back, to test for no bits.
  Delimiters found;
  for (std::size_t offset = 0; offset < text.size(); offset += chunk) {
    const std::uint64_t line_ends = matches(text, offset, '\n');
    std::uint64_t bits = line_ends | matches(text, offset, separator);
    std::uint32_t* next = out + found.count;
    found.count += static_cast<std::size_t>(std::popcount(bits));
    found.line_ends += static_cast<std::size_t>(std::popcount(line_ends));
    const auto first = static_cast<std::uint32_t>(base + offset + 1);
    do {
#pragma GCC unroll batch
      for (int entry = 0; entry < batch; ++entry) {
        *next++ = first + static_cast<std::uint32_t>(std::countr_zero(bits | last_bit));
        bits &= bits - 1;
      }
    } while (bits != 0);
  }
  return found;
}

std::optional<std::size_t> fit(std::string_view text, char separator, std::size_t least, std::size_t most) {
  std::size_t lines = 0;
  std::size_t delimiters = 0;  // Before this chunk.
  std::size_t at_line_start = 0;
  for (std::size_t offset = 0; offset < text.size(); offset += chunk) {
    std::uint64_t line_ends = matches(text, offset, '\n');
    const std::uint64_t bits = line_ends | matches(text, offset, separator);
    for (; line_ends != 0; line_ends &= line_ends - 1, ++lines) {
      const std::size_t at_line_end =
          delimiters + static_cast<std::size_t>(std::popcount(bits & (line_ends ^ (line_ends - 1))));
      const std::size_t fields = at_line_end - std::exchange(at_line_start, at_line_end);
      if (fields < least || fields > most) return std::nullopt;
    }
    delimiters += static_cast<std::size_t>(std::popcount(bits));
  }
  return lines;
}

void replace(std::string_view text, char from, char to, char* out) {
  const hn::CappedTag<std::uint8_t, chunk> tag;
  for (std::size_t offset = 0; offset < text.size(); offset += hn::Lanes(tag)) {
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(text.data()) + offset);
    const auto found = hn::Eq(bytes, hn::Set(tag, static_cast<std::uint8_t>(from)));
    hn::StoreU(hn::IfThenElse(found, hn::Set(tag, static_cast<std::uint8_t>(to)), bytes), tag,
               reinterpret_cast<std::uint8_t*>(out) + offset);
  }
}

std::size_t count(std::string_view text, char byte) {
  std::size_t found = 0;
  for (std::size_t offset = 0; offset < text.size(); offset += chunk) {
    found += static_cast<std::size_t>(std::popcount(matches(text, offset, byte)));
  }
  return found;
}

}  // namespace
}  // namespace rowpipe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rowpipe {

HWY_EXPORT(find);
HWY_EXPORT(fit);
HWY_EXPORT(replace);
HWY_EXPORT(count);

Delimiters find_delimiters(std::string_view text, char separator, std::uint32_t base, std::uint32_t* out) {
  return HWY_DYNAMIC_DISPATCH(find)(text, separator, base, out);
}

std::optional<std::size_t> count_lines_with_fields(std::string_view lines, char separator, std::size_t least,
                                                   std::size_t most) {
  return HWY_DYNAMIC_DISPATCH(fit)(lines, separator, least, most);
}

void replace_byte(std::string_view text, char from, char to, char* out) {
  HWY_DYNAMIC_DISPATCH(replace)(text, from, to, out);
}

std::size_t count_bytes(std::string_view text, char byte) { return HWY_DYNAMIC_DISPATCH(count)(text, byte); }

}  // namespace rowpipe
#endif
