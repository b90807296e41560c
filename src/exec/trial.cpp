#include "exec/trial.hpp"

#include <algorithm>
#include <set>

#include "base/log.hpp"
#include "base/strings.hpp"
#include "codec/utf8.hpp"
#include "stream/limit.hpp"
#include "stream/row_map.hpp"
#include "stream/row_store.hpp"

namespace rowpipe {
namespace {

/// Controls past ASCII, the no-break space, zero-width marks and the byte order mark.
bool looks_like_nothing(char32_t code) {
  return (code >= 0x80 && code <= 0xA0) || (code >= 0x200B && code <= 0x200F) || (code >= 0x2028 && code <= 0x202E) ||
         code == 0xFEFF;
}

std::vector<plan::Output> script_inputs(const plan::Job& job) {
  std::vector<plan::Output> outputs;
  std::vector<std::string> commands;
  std::set<const plan::Node*> needs_script;
  for (const plan::Node* node : plan::nodes_in_order(job)) {
    const auto* script = std::get_if<plan::Script>(&node->step);
    const bool follows =
        std::ranges::any_of(node->inputs, [&](const auto& input) { return needs_script.contains(input.get()); });
    if (script != nullptr || follows) needs_script.insert(node);
    if (script == nullptr || follows) continue;
    const plan::NodePtr& input = node->inputs[0];
    plan::Node first_rows{
        .schema = input->schema, .step = plan::Limit{.count = *job.options.show_input}, .inputs = {input}};
    outputs.push_back(
        {.node = std::make_shared<const plan::Node>(std::move(first_rows)), .format = script->input_format});
    commands.push_back(formatted("`{}`", printable(script->command)));
  }
  log_line(outputs.empty() ? "rowpipe: --show-input has nothing to show for a job with no script"
                           : formatted("rowpipe: the first rows for {}:", join(commands, ", and then for ")));
  return outputs;
}

}  // namespace

plan::Job trial_job(plan::Job job) {
  if (job.options.show_input) {
    job.outputs = script_inputs(job);
    return job;
  }
  if (!job.options.rejects.empty()) job.options.rejects = "/dev/stderr";
  for (plan::Output& output : job.outputs) {
    if (std::holds_alternative<plan::Print>(output.target)) continue;
    const auto* file = std::get_if<plan::WriteFile>(&output.target);
    log_line(formatted("rowpipe: this is a sample, so the rows for {} are printed, not written",
                       file != nullptr ? file->path : std::get<plan::WriteFolder>(output.target).path));
    const bool plain = !output.format.null_marker;
    output = {.node = output.node,
              .format = plain ? output.format : TextFormat::printed(),
              .target = plan::Print{.header = plain ? output.header : ""},
              .storage = plain ? output.storage : plan::Storage{},
              .header = plain ? output.header : ""};
  }
  return job;
}

Stream sample_of(Stream stream, std::uint64_t count, const fs::path& temp_dir) {
  stream.bytes = 0;
  if (!stream.task_variables) return limit_parts(concatenate_parts(std::move(stream)), 0, count);
  // Each task is told the name of its file, so it must get no other's rows.
  RowMap places;
  const auto rows = std::make_shared<RowStore>(temp_dir, 0, "the sample", places.locator());
  std::vector<RowRange> parts;
  while (count > 0 && parts.size() < stream.parts) {
    const std::uint64_t first = rows->range().end;
    const std::unique_ptr<RowSource> source = stream.open(parts.size());
    for (std::string_view block; count > 0 && !(block = source->next()).empty();)
      rows->append(take_lines(block, count));
    places.add(first, source->locator(), 0);
    parts.push_back({first, rows->range().end});
  }
  stream.parts = parts.size();
  stream.open = [rows, parts](std::size_t part) { return rows->open(parts[part]); };
  return stream;
}

std::string made_visible(std::string_view lines) {
  std::string text;
  for_each_character(lines, [&](char32_t code, std::string_view bytes) {
    if (code == '\n') {
      text += '\n';
    } else if (utf8_sequence_length(bytes) == 0) {
      for (const char byte : bytes) text += formatted("<{:02X}>", static_cast<unsigned char>(byte));
    } else if (looks_like_nothing(code)) {
      text += formatted("<U+{:04X}>", static_cast<std::uint32_t>(code));
    } else {
      text += printable(bytes);
    }
  });
  return text;
}

}  // namespace rowpipe
