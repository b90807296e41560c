#include <catch2/catch_test_macros.hpp>
#include <random>
#include <string>
#include <vector>

#include "base/strings.hpp"
#include "codec/field_codec.hpp"
#include "stream/field_index.hpp"
#include "stream/line_buffer.hpp"
#include "stream/recoder.hpp"

namespace rowpipe {
namespace {

template <class Choices>
auto pick(std::mt19937& random, const Choices& choices) {
  return choices[random() % choices.size()];
}

std::vector<TextFormat> formats() {
  const TextFormat escaped{.field_separator = ',', .escaping = TextFormat::Escaping::serde, .escape_crlf = true};
  TextFormat transformed = TextFormat::from_script();
  transformed.escaping = TextFormat::Escaping::transform;
  return {TextFormat{},
          {.field_separator = ',', .null_marker = ""},
          {.field_separator = '\t', .last_field_takes_rest = true},
          TextFormat::to_script(),
          TextFormat::printed(),
          TextFormat::lossless(),
          escaped,
          transformed};
}

/// The obvious way to split a line, against which the vector scan is checked.
std::vector<std::string> split_slowly(std::string_view line, const Layout& layout) {
  const TextFormat& format = layout.format;
  std::vector<std::string> fields(1);
  for (std::size_t at = 0; at < line.size(); ++at) {
    const bool rest = format.last_field_takes_rest && fields.size() == layout.schema.size();
    if (line[at] == format.field_separator && !rest) {
      fields.emplace_back();
      continue;
    }
    const bool escape = format.escaping == TextFormat::Escaping::serde && line[at] == format.escape;
    if (escape && at + 1 < line.size()) fields.back() += line[at++];
    fields.back() += line[at];
  }
  fields.resize(layout.schema.size(), format.null_marker.value_or(""));
  return fields;
}

std::string recode_slowly(std::string_view lines, const Layout& from, const std::vector<std::size_t>& columns,
                          const TextFormat& to) {
  Buffer out;
  for (const std::string_view line : split(lines.substr(0, lines.size() - 1), '\n')) {
    const std::vector<std::string> fields = split_slowly(line, from);
    for (std::size_t position = 0; position < columns.size(); ++position) {
      const Column& column = from.schema[columns[position]];
      Buffer field;
      field.append(fields[columns[position]]);
      const bool last = position + 1 == columns.size();
      encode_field(out, decode_field(field.view(), column.type, from.format), to, {.column = column, .last = last});
      out.append(last ? '\n' : to.field_separator);
    }
  }
  return std::string(out.view());
}

template <class Work>
std::string outcome(Work work) {
  try {
    return work();
  } catch (const std::runtime_error&) {
    return "refused";
  }
}

TEST_CASE("recoding a block equals decoding and encoding each field") {
  const std::vector<std::string> texts{"7",  "-12",  "007", "1.5",  "\\N", "",     "word",  "a,b",
                                       "\\", "a\\t", "\t",  "\x02", "\\,", "NULL", "\\\\N", std::string(70, 'x')};
  const std::vector<Type> types{{.kind = Kind::string},
                                {.kind = Kind::string},
                                {.kind = Kind::integer},
                                {.kind = Kind::float64},
                                {.kind = Kind::varchar, .precision = 3},
                                {.kind = Kind::array, .members = {Type{}}}};
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): so that a failure repeats.
  int passed = 0;
  for (int round = 0; round < 20'000; ++round) {
    Layout from{.schema = Schema(1 + (random() % 4)), .format = pick(random, formats())};
    for (Column& column : from.schema) column.type = pick(random, types);
    const TextFormat to = pick(random, formats());
    std::vector<std::size_t> columns = all_columns(from.schema.size());
    if (random() % 2 == 0) {
      columns.resize(1 + (random() % 4));
      for (std::size_t& column : columns) column = random() % from.schema.size();
    }
    const std::span usable = std::span(texts).first(1 + (random() % texts.size()));
    Buffer lines;
    for (std::size_t rows = 1 + (random() % 4); rows > 0; --rows) {
      for (std::size_t fields = random() % 4 == 0 ? 1 + (random() % 6) : from.schema.size(); fields > 0; --fields) {
        lines.append(pick(random, usable));
        lines.append(fields == 1 ? '\n' : from.format.field_separator);
      }
    }
    CAPTURE(round, printable(lines.view(), 1000));
    FieldIndex index(from);
    index.scan(lines.view());
    Recoder recoder(from, columns, to);
    const std::string expected = outcome([&] { return recode_slowly(lines.view(), from, columns, to); });
    REQUIRE(outcome([&] { return std::string(recoder.recode(index).all()); }) == expected);
    if (const std::optional<std::string_view> whole = recoder.pass(lines.view())) {
      REQUIRE(*whole == expected);
      ++passed;
    }
  }
  CHECK(passed > 50);
}

TEST_CASE("line ends are found wherever the reads fall") {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed): so that a failure repeats.
  for (int round = 0; round < 2000; ++round) {
    std::string bytes;
    std::string wanted;
    for (std::size_t count = random() % 30; count > 0; --count) {
      const char byte = pick(random, std::string_view("ab\r\n"));
      if (byte != '\n' || !bytes.ends_with('\r')) wanted += byte == '\r' ? '\n' : byte;
      bytes += byte;
    }
    if (!wanted.empty() && !wanted.ends_with('\n')) wanted += '\n';
    LineBuffer buffer("the test");
    std::string got;
    for (std::size_t at = 0; at < bytes.size();) {
      const std::size_t count = bytes.copy(buffer.room().data(), 1 + (random() % 5), at);
      got += buffer.add(count);
      at += count;
    }
    REQUIRE(got + std::string(buffer.finish()) == wanted);
  }
}

}  // namespace
}  // namespace rowpipe
