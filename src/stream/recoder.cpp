#include "stream/recoder.hpp"

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "codec/scalar_text.hpp"
#include "codec/special_bytes.hpp"
#include "stream/byte_search.hpp"
#include "stream/relay.hpp"

namespace rowpipe {
namespace {

using Escaping = TextFormat::Escaping;

/// Whether the type has one text in every format, escapes aside.
bool has_one_text(const Type& type) { return !type.is_nested() && type.kind != Kind::binary; }

/// Whether it is TextFormat::plain(), whatever its separator.
bool is_plain(TextFormat format) {
  format.field_separator = '\t';
  return format == TextFormat::plain();
}

std::string find_hazards(const TextFormat& from, const TextFormat& to) {
  std::string bytes = special_bytes(to);
  if (from.escaping != Escaping::none) bytes += escape_of(from);
  std::erase(bytes, from.field_separator);
  std::ranges::sort(bytes);
  bytes.erase(std::ranges::unique(bytes).begin(), bytes.end());
  return bytes;
}

/// Whether each backslash in whole lines is that of a field which is just \N.
bool has_only_null_markers(std::string_view lines, char separator) {
  const auto parts = [&](char byte) { return byte == separator || byte == '\n'; };
  for (std::size_t at = lines.find('\\'); at != std::string_view::npos; at = lines.find('\\', at + 2)) {
    if ((at > 0 && !parts(lines[at - 1])) || lines[at + 1] != 'N' || !parts(lines[at + 2])) return false;
  }
  return true;
}

class RecodingSource : public Relay {
public:
  RecodingSource(std::unique_ptr<RowSource> input, const Stream& stream, const TextFormat& format)
      : Relay(std::move(input)), index_(stream.layout), recoder_(stream.layout, stream.columns, format) {}

  std::string_view next() override {
    const std::string_view block = input().next();
    if (block.empty()) return block;
    if (const std::optional<std::string_view> passed = recoder_.pass(block)) return *passed;
    index_.scan(block);
    return recoder_.recode(index_).all();
  }

private:
  FieldIndex index_;
  Recoder recoder_;
};

}  // namespace

Recoder::Recoder(Layout from, std::vector<std::size_t> columns, TextFormat to)
    : from_(std::move(from)),
      columns_(std::move(columns)),
      to_(std::move(to)),
      changes_nothing_(from_.format == to_ && columns_ == all_columns(from_.schema.size()) &&
                       (from_.clean || is_plain(to_))),
      hazards_(find_hazards(from_.format, to_)),
      joins_fields_(from_.format.field_separator == to_.field_separator || !from_.format.last_field_takes_rest) {
  encode_field(null_text_, Value{}, to_, {.column = from_.schema[0]});
  copies_whole_lines_ =
      joins_fields_ && columns_ == all_columns(from_.schema.size()) &&
      std::ranges::all_of(columns_, [this](std::size_t position) { return copying(position) == Copy::always; });
}

Recoder::Copy Recoder::copying(std::size_t position) const {
  const std::size_t column = columns_[position];
  const Type& type = from_.schema[column].type;
  if (!has_one_text(type)) return Copy::never;
  if (from_.format.last_field_takes_rest && column + 1 == from_.schema.size()) {
    const bool may_hold_separators = to_.escaping == Escaping::none && position + 1 == columns_.size() &&
                                     to_.delimiters != TextFormat::Delimiters::refuse;
    if (!may_hold_separators) return Copy::never;
  }
  const bool trusted = from_.clean || type.kind == Kind::string;
  return trusted && from_.format.null_marker == null_text_.view() ? Copy::always : Copy::if_fields_allow;
}

bool Recoder::has_hazards(std::string_view lines) const {
  const bool usual_nulls = from_.format.null_marker == R"(\N)" && null_text_.view() == R"(\N)";
  return std::ranges::any_of(hazards_, [&](char byte) {
    return byte == '\\' && usual_nulls ? !has_only_null_markers(lines, from_.format.field_separator)
                                       : lines.contains(byte);
  });
}

/// The lines may be `text_` itself.
std::string_view Recoder::with_new_separators(std::string_view lines) {
  if (from_.format.field_separator == to_.field_separator) return lines;
  if (lines.data() != text_.data()) {
    text_.clear();
    text_.advance_to(text_.room(lines.size()) + lines.size());
  }
  replace_byte(lines, from_.format.field_separator, to_.field_separator, text_.data());
  return text_.view();
}

std::optional<std::string_view> Recoder::pass(std::string_view block) {
  if (!copies_whole_lines_) return std::nullopt;
  const std::optional<std::size_t> rows =
      count_lines_with_fields(block, from_.format.field_separator, columns_.size(), columns_.size());
  if (!rows || has_hazards(block)) return std::nullopt;
  rows_done_ += *rows;
  return with_new_separators(block);
}

bool Recoder::can_copy(const FieldIndex& index, std::size_t position) const {
  if (const Copy copy = copying(position); copy != Copy::if_fields_allow) return copy == Copy::always;
  const std::size_t column = columns_[position];
  const TextFormat& format = from_.format;
  const Type& type = from_.schema[column].type;
  const bool same_null = format.null_marker == null_text_.view();
  const bool trusted = from_.clean || type.kind == Kind::string;
  for (std::size_t row = 0; row < index.rows(); ++row) {
    const std::string_view field = index.field(row, column);
    const bool right = trusted || is_canonical(field, type);
    if (same_null ? !right && !is_null_field(field, format) : !right || is_null_field(field, format)) return false;
  }
  return true;
}

void Recoder::choose_steps(const FieldIndex& index) {
  const bool already_right = from_.clean && from_.format == to_;
  const bool hazardous = !already_right && has_hazards(index.text());
  steps_.clear();
  for (std::size_t position = 0; position < columns_.size(); ++position) {
    const std::size_t column = columns_[position];
    const bool copy = already_right || (!hazardous && can_copy(index, position));
    if (joins_fields_ && copy && !steps_.empty() && !steps_.back().convert && steps_.back().last + 1 == column) {
      steps_.back().last = column;
    } else {
      steps_.push_back({.first = column, .last = column, .convert = !copy});
    }
  }
}

Rows Recoder::recode(const FieldIndex& index) {
  if (changes_nothing_) return index.original_rows();
  choose_steps(index);
  Rows rows = index.mended_rows();
  const bool converts = std::ranges::any_of(steps_, &Step::convert);
  if (converts || steps_.size() > 1 || steps_[0].last - steps_[0].first + 1 < from_.schema.size()) {
    auto* const starts = reinterpret_cast<std::uint32_t*>(starts_.room((index.rows() + 1) * sizeof(std::uint32_t)));
    text_.clear();
    if (converts) {
      convert_rows(index, starts);
    } else {
      copy_rows(index, starts);
    }
    if (text_.size() > std::numeric_limits<std::int32_t>::max()) throw Error("a row grew past 2 GiB as it was written");
    starts[index.rows()] = static_cast<std::uint32_t>(text_.size());
    rows = {.text = text_.data(), .starts = starts, .count = index.rows()};
  }
  if (!converts && steps_.size() < columns_.size()) rows.text = with_new_separators(rows.all()).data();
  rows_done_ += rows.count;
  return rows;
}

void Recoder::copy_rows(const FieldIndex& index, std::uint32_t* starts) {
  std::vector<std::size_t> uses(from_.schema.size());
  for (const std::size_t column : columns_) ++uses[column];
  char* const begin = text_.room(index.text().size() * std::ranges::max(uses));
  char* out = begin;
  const char separator = to_.field_separator;
  const std::span<const Step> steps = steps_;
  const Rows rows = index.mended_rows();
  for (std::size_t row = 0; row < rows.count; ++row) {
    const std::uint32_t* const fields = rows.starts + (row * rows.stride);
    starts[row] = static_cast<std::uint32_t>(out - begin);
    for (const Step& step : steps) {
      out = copy_padded(out, rows.text + fields[step.first], fields[step.last + 1] - fields[step.first]);
      out[-1] = separator;
    }
    out[-1] = '\n';
  }
  text_.advance_to(out);
}

void Recoder::convert_rows(const FieldIndex& index, std::uint32_t* starts) {
  const bool separators_differ = from_.format.field_separator != to_.field_separator;
  for (std::size_t row = 0; row < index.rows(); ++row) {
    starts[row] = static_cast<std::uint32_t>(text_.size());
    for (const Step& step : steps_) {
      const std::string_view bytes = index.fields(row, step.first, step.last);
      const bool last = &step == &steps_.back();
      if (step.convert) {
        convert(bytes, {.column = from_.schema[step.first], .last = last, .row = rows_done_ + row + 1});
      } else if (char* const out = text_.room(bytes.size()); step.first < step.last && separators_differ) {
        replace_byte(bytes, from_.format.field_separator, to_.field_separator, out);
        text_.advance_to(out + bytes.size());
      } else {
        text_.advance_to(copy_padded(out, bytes.data(), bytes.size()));
      }
      text_.append(last ? '\n' : to_.field_separator);
    }
  }
}

void Recoder::convert(std::string_view field, const FieldPlace& place) {
  const TextFormat& format = from_.format;
  const Type& type = place.column.type;
  if (is_null_field(field, format)) {
    text_.append(null_text_.view());
    return;
  }
  if (has_one_text(type)) {
    const std::string_view text = unescaped(field, format, unescaped_);
    if (from_.clean || type.kind == Kind::string || is_canonical(text, type)) {
      encode_text_field(text_, text, to_, place);
      return;
    }
  }
  const Value value = decode_field(field, type, format);
  if (value.is_null() && from_.audit) from_.audit->unparsable(place.column, field);
  encode_field(text_, value, to_, place);
}

Layout recoded_layout(const Stream& stream, const TextFormat& format) {
  Layout layout{.format = format, .clean = true};
  for (const std::size_t column : stream.columns) layout.schema.push_back(stream.layout.schema[column]);
  return layout;
}

Stream recode(Stream stream, const TextFormat& format) {
  Stream result = stream;
  result.layout = recoded_layout(stream, format);
  result.columns = all_columns(stream.columns.size());
  if (!Recoder(stream.layout, stream.columns, format).changes_nothing()) {
    result.open = [stream = std::move(stream), format](std::size_t part) {
      return std::make_unique<RecodingSource>(stream.open(part), stream, format);
    };
  }
  return result;
}

TextFormat carrier_format(const Stream& stream) {
  const TextFormat& own = stream.layout.format;
  if (is_plain(own)) return own;
  // A value that was read in this format can be written in it again, unless its new text could spell a delimiter.
  const bool usual = own.escaping == Escaping::none && !own.last_field_takes_rest && own.null_marker == R"(\N)" &&
                     std::string_view("\x01\t,|;").contains(own.field_separator);
  const bool simple = std::ranges::all_of(
      stream.columns, [&](std::size_t column) { return has_one_text(stream.layout.schema[column].type); });
  return usual && simple ? own : TextFormat::lossless();
}

}  // namespace rowpipe
