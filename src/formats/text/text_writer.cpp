#include "formats/text/text_writer.hpp"

#include "base/compressor.hpp"
#include "codec/field_codec.hpp"
#include "formats/text/byte_set.hpp"
#include "formats/text/transcoder.hpp"

namespace rowpipe {
namespace {

/// What the files of one output share.
struct Recipe {
  std::string encoding;
  std::optional<ChunkCodec> codec;
  std::string header;
  std::string footer;
  RowEncoder encode;
};

class LineEncoder {
public:
  explicit LineEncoder(RowEncoder encode) : encode_(std::move(encode)) {}

  std::string_view encode(std::string_view lines) {
    if (!encode_) return lines;
    const ByteSet delimiters('\t', '\n', '\n', '\0');
    out_.clear();
    const char* start = lines.begin();
    for (const char* at = start; at != lines.end(); ++at) {
      at = delimiters.next(at);
      if (*at == '\0') continue;
      fields_.emplace_back(start, at);
      start = at + 1;
      if (*at == '\t') continue;
      encode_(out_, fields_, ++rows_);
      out_.append('\n');
      fields_.clear();
    }
    return out_.view();
  }

private:
  RowEncoder encode_;
  std::vector<std::string_view> fields_;
  Buffer out_;
  std::uint64_t rows_ = 0;
};

class TextWriter : public FileWriter {
public:
  TextWriter(const File& file, const Recipe& recipe) : file_(file), footer_(recipe.footer), encoder_(recipe.encode) {
    if (!recipe.encoding.empty()) transcoder_.emplace(recipe.encoding, Transcoder::Direction::from_utf8, "the output");
    if (recipe.codec) compressor_.emplace(file, *recipe.codec);
    write_text(recipe.header, false);
  }

  void write(std::string_view block) override { write_text(encoder_.encode(block), false); }

  void finish() override {
    write_text(footer_, true);
    if (compressor_) compressor_->finish();
  }

private:
  void write_text(std::string_view text, bool last) {
    if (transcoder_) text = transcoder_->convert(text, last);
    if (compressor_) {
      compressor_->write(text);
    } else {
      file_.write(text);
    }
  }

  const File& file_;
  std::string footer_;
  LineEncoder encoder_;
  std::optional<Transcoder> transcoder_;
  std::optional<Compressor> compressor_;
};

FileFormat format_of(const plan::Output& output, TextFormat lines, std::string header, RowEncoder encode) {
  Recipe recipe{.encoding = FileEncoding(output.storage).name,
                .header = std::move(header),
                .footer = output.footer,
                .encode = std::move(encode)};
  FileFormat format{.lines = std::move(lines), .suffix = output.compression};
  if (recipe.encode) format.writer_bytes += 2 * block_bytes;
  if (!recipe.encoding.empty()) format.writer_bytes += 2 * block_bytes;
  if (!output.compression.empty()) {
    const bool folder = std::holds_alternative<plan::WriteFolder>(output.target);
    recipe.codec = chunk_codec(output.compression, folder ? Framing::hadoop : Framing::command_line);
    format.writer_bytes += 3 * recipe.codec->chunk_bytes;
  }
  format.open = [recipe = std::move(recipe)](const File& file) { return std::make_unique<TextWriter>(file, recipe); };
  return format;
}

}  // namespace

FileFormat text_format(const plan::Output& output) { return format_of(output, output.format, output.header, {}); }

FileFormat encoded_format(const plan::Output& output, RowEncoder encode, std::string_view separator) {
  if (output.format == TextFormat::plain()) {
    Buffer lines;
    lines.append(output.header);
    std::string header(LineEncoder(encode).encode(lines.view()));
    return format_of(output, output.format, std::move(header), std::move(encode));
  }
  std::string header;
  for (const char& byte : output.header)
    header += byte == output.format.field_separator ? separator : std::string_view(&byte, 1);
  return format_of(output, TextFormat::lossless(), std::move(header), std::move(encode));
}

std::string_view field_text(std::string_view field, Buffer& scratch) {
  static const TextFormat format = TextFormat::lossless();
  return ByteSet('\\', '\\', '\\', '\0').occurs_in(field) ? unescaped(field, format, scratch) : field;
}

}  // namespace rowpipe
