#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/buffer.hpp"
#include "codec/field_codec.hpp"
#include "stream/field_index.hpp"
#include "stream/stream.hpp"

namespace rowpipe {

/// Writes chosen fields of one layout as clean lines in another format. A column whose bytes are already right
/// throughout a block is copied unread, together with its neighbours, or not copied at all.
class Recoder {
public:
  Recoder(Layout from, std::vector<std::size_t> columns, TextFormat to);

  /// Whether every block would come out as it went in, so that there is no need even to index it.
  bool changes_nothing() const { return changes_nothing_; }

  /// Takes a block that can be seen, without an index, to need no change but of its separator. Any other gives nothing.
  std::optional<std::string_view> pass(std::string_view block);

  /// The rows last as long as the index's, and until the next call.
  Rows recode(const FieldIndex& index);

private:
  /// Neighbouring fields to copy, or one to convert.
  struct Step {
    std::size_t first;
    std::size_t last;
    bool convert;
  };

  enum class Copy : std::uint8_t { never, if_fields_allow, always };

  Copy copying(std::size_t position) const;
  bool has_hazards(std::string_view lines) const;
  bool can_copy(const FieldIndex& index, std::size_t position) const;
  void choose_steps(const FieldIndex& index);
  std::string_view with_new_separators(std::string_view lines);
  void copy_rows(const FieldIndex& index, std::uint32_t* starts);
  void convert_rows(const FieldIndex& index, std::uint32_t* starts);
  void convert(std::string_view field, const FieldPlace& place);

  Layout from_;
  std::vector<std::size_t> columns_;
  TextFormat to_;
  bool changes_nothing_;
  std::string hazards_;  ///< Bytes that may stand bare in a field of `from_` but mean something else in `to_`.
  Buffer null_text_;
  bool joins_fields_;                ///< Neighbouring fields can be copied as one, with the separators between them.
  bool copies_whole_lines_ = false;  ///< Unless they are ragged or have hazards.
  std::vector<Step> steps_;
  std::uint64_t rows_done_ = 0;
  Buffer text_;
  Buffer starts_;
  Buffer unescaped_;
};

/// The layout of the stream's columns, and no others, once they are written in `format`.
Layout recoded_layout(const Stream& stream, const TextFormat& format);

/// The stream's columns, and no others, as clean lines in `format`.
Stream recode(Stream stream, const TextFormat& format);

/// A format that holds any of the stream's rows unchanged, and costs little to write them in.
TextFormat carrier_format(const Stream& stream);

}  // namespace rowpipe
