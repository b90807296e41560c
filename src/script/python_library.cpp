#include "script/python_library.hpp"

#include "base/module.hpp"
#include "base/strings.hpp"

namespace rowpipe {
namespace {

std::string hexadecimal(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) text += formatted("{:02x}", static_cast<unsigned char>(byte));
  return text;
}

std::string describe(const TextFormat& format, plan::Script::Records records, const plan::Script& script) {
  using enum TextFormat::Escaping;
  if (records != plan::Script::Records::lines) return "binary";
  std::string text =
      formatted("separators={} escaping={}",
                hexadecimal(std::string{format.field_separator, format.item_separator, format.key_separator}),
                script.escaped             ? "lossless"
                : format.escaping == none  ? "none"
                : format.escaping == serde ? "serde"
                                           : "transform");
  if (format.escaping == serde) text += " escape=" + hexadecimal({&format.escape, 1});
  if (format.null_marker || script.marked_nulls) text += " null=" + hexadecimal(format.null_marker.value_or(R"(\N)"));
  // Plain lines have no types, and so nothing that would read separators within a field.
  if (format.nesting == TextFormat::Nesting::json || !format.null_marker) text += " json";
  if (format.base64) text += " base64";
  return text;
}

/// The engine takes Hadoop Streaming's lines whole, so only the job's settings tell what parts their fields.
std::string streaming_separator(const Environment& environment, const plan::Script& script, std::string_view side) {
  const auto given =
      environment.find(formatted("stream_{}_{}_field_separator", script.reducer ? "reduce" : "map", side));
  return given == environment.end() || script.input_format.null_marker ? "" : " fields=" + hexadecimal(given->second);
}

/// Whether the last column only stands for the rest of the line, so that the number of fields is not known.
bool is_open_ended(const Schema& schema, const TextFormat& format) {
  const std::string& last = schema.back().name;
  return format.null_marker ? format.last_field_takes_rest : last == std::to_string(schema.size());
}

/// As in CREATE TABLE, or empty.
std::string describe(const Schema& schema, const TextFormat& format) {
  if (is_open_ended(schema, format)) return "";
  std::string text;
  for (const Column& column : schema) {
    text += text.empty() ? "`" : ",`";
    for (const char byte : column.name) text.append(byte == '`' ? 2 : 1, byte == '\0' ? ' ' : byte);
    text += "` " + to_string(column.type);
  }
  // Linux starts no program that has a variable of 128 KiB.
  constexpr std::size_t longest = 120'000;
  return text.size() <= longest ? text : "";
}

}  // namespace

void offer_python_library(Environment& environment, const plan::Node& node) {
  const auto& script = std::get<plan::Script>(node.step);
  std::string& path = environment["PYTHONPATH"];
  path += (path.empty() ? "" : ":") + (program_folder() / "runtime" / "python").native();
  Schema sent = node.inputs[0]->schema;
  if (script.per_key) sent.resize(script.per_key->shown);
  const bool gains_key = script.per_key && script.per_key->print_key;
  environment["ROWPIPE_INPUT_SCHEMA"] = describe(sent, script.input_format);
  environment["ROWPIPE_INPUT_FORMAT"] =
      describe(script.input_format, script.input_records, script) + streaming_separator(environment, script, "input");
  environment["ROWPIPE_OUTPUT_SCHEMA"] = gains_key ? "" : describe(node.schema, script.output_format);
  environment["ROWPIPE_OUTPUT_FORMAT"] = describe(script.output_format, script.output_records, script) +
                                         streaming_separator(environment, script, "output");
}

}  // namespace rowpipe
