#include "resources/relocation.hpp"

#include <algorithm>
#include <ranges>

#include "base/log.hpp"
#include "base/machine.hpp"
#include "base/paths.hpp"
#include "base/strings.hpp"

namespace rowpipe::resources {
namespace {

using Kind = Member::Kind;

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string_view take_word(std::string_view& text) {
  text = trim(text);
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text.remove_prefix(word.size());
  return word;
}

/// The strings in one line of Python.
std::vector<std::string> quoted_strings(std::string_view line) {
  std::vector<std::string> strings;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (quote == 0) {
      if (line[at] == '\'' || line[at] == '"') quote = line[at];
      if (quote != 0) strings.emplace_back();
    } else if (line[at] == quote) {
      quote = 0;
    } else {
      strings.back() += line[line[at] == '\\' && at + 1 < line.size() ? ++at : at];
    }
  }
  return strings;
}

/// The members whose paths begin so.
auto beginning_with(const Members& members, const std::string& start) {
  return std::ranges::subrange(std::ranges::lower_bound(members, start, {}, &Member::path), members.end()) |
         std::views::take_while([start](const Member& member) { return member.path.starts_with(start); });
}

bool is_installation(const fs::path& program, const std::string& python) {
  std::error_code error;
  const fs::path real = fs::canonical(program, error);
  return !error && real.filename() == python && fs::exists(real.parent_path().parent_path() / "lib" / python, error);
}

}  // namespace

void replace_prefix(std::string& bytes, std::string_view from, std::string_view to, bool binary) {
  if (from.empty() || (binary && to.size() > from.size())) return;
  if (!binary) {
    bytes = replaced(bytes, from, to);
    return;
  }
  for (std::size_t at = bytes.find(from); at != std::string::npos; at = bytes.find(from, at)) {
    const std::size_t size = std::min(bytes.find('\0', at), bytes.size()) - at;
    std::string text = replaced(std::string_view(bytes).substr(at, size), from, to);
    text.resize(size);
    bytes.replace(at, size, text);
    at += std::max<std::size_t>(size, 1);
  }
}

bool use_neighbouring_python(std::string& script, const std::function<bool(const std::string&)>& is_neighbour) {
  if (!script.starts_with("#!")) return false;
  std::string_view rest = script;
  std::string_view options = take_line(rest).substr(2);
  std::string name = fs::path(take_word(options)).filename();
  if (name == "env") name = take_word(options);
  // Installers write this where the interpreter's path is too long for a #! line.
  if (name == "sh" && rest.starts_with("'''exec' ") && take_line(rest).contains("python")) {
    name = "python";
    if (rest.starts_with("' '''")) take_line(rest);
  }
  if (!name.starts_with("python") || !is_neighbour(name)) return false;
  // Python looks for the name of an encoding no further than the second line.
  std::string_view comment;
  if (std::string_view next = rest; rest.starts_with('#')) comment = take_line(next);
  // After a form feed, # begins a comment for Python, and for the shell a command that is not found.
  script =
      formatted("#!/bin/sh\n\f# 2>/dev/null; exec \"$(dirname \"$(readlink -f \"$0\")\")/{}\"{} \"$0\" \"$@\" {}\n{}",
                name, options, comment, rest);
  return true;
}

Relocation::Relocation(const ArchiveStore& store, fs::path folder) : store_(store), folder_(std::move(folder)) {
  for (const Member& member : store.members) {
    if (member.facts.kind != Kind::folder) continue;
    const std::string root = member.path.empty() ? "" : member.path + '/';
    const Member* const unpacker = find(root + "bin/conda-unpack");
    const bool is_virtual = find(root + "pyvenv.cfg") != nullptr;
    if (unpacker != nullptr) read_prefix_records(*unpacker, root);
    if (is_virtual) find_interpreter(root);
    if (unpacker != nullptr || is_virtual) mend_scripts(root);
  }
}

const Member* Relocation::find(const std::string& path) const {
  const auto found = std::ranges::lower_bound(store_.members, path, {}, &Member::path);
  return found != store_.members.end() && found->path == path ? &*found : nullptr;
}

/// conda-unpack lists the files that hold a prefix, as ('lib/a.so', '/old/prefix', 'binary').
void Relocation::read_prefix_records(const Member& unpacker, const std::string& root) {
  const std::string script = store_.bytes_of(unpacker);
  const std::string prefix = (folder_ / root).parent_path();
  std::string_view rest = script;
  rest.remove_prefix(std::min(rest.find("\n_prefix_records = ["), rest.size()));
  while (!rest.empty() && !rest.starts_with(']')) {
    const std::vector<std::string> record = quoted_strings(take_line(rest));
    const Member* const file = record.size() == 3 ? find(root + record[0]) : nullptr;
    if (file == nullptr) continue;
    edits_.emplace(
        file->facts.kind == Kind::hard_link ? file->target : file->path,
        [record, prefix](std::string& bytes) { replace_prefix(bytes, record[1], prefix, record[2] == "binary"); });
  }
}

/// Both packers make console scripts look on PATH for Python, which finds the right one only after `activate`.
void Relocation::mend_scripts(const std::string& root) {
  constexpr std::uint64_t largest_script = 1 << 20;
  const std::string bin = root + "bin/";
  const auto edit = [this, bin](std::string& script) {
    return use_neighbouring_python(script, [&](const std::string& name) { return find(bin + name) != nullptr; });
  };
  for (const Member& member : beginning_with(store_.members, bin)) {
    if (member.facts.kind != Kind::file || member.facts.size > largest_script) continue;
    if (member.path.find('/', bin.size()) != std::string::npos) continue;
    if (std::string script = store_.bytes_of(member); edit(script)) edits_.emplace(member.path, edit);
  }
}

/// A virtual environment links to the interpreter of the machine that made it.
void Relocation::find_interpreter(const std::string& root) {
  auto libraries = beginning_with(store_.members, root + "lib/python");
  if (libraries.begin() == libraries.end()) return;
  const std::string python = fs::path(libraries.front().path).filename();
  for (const Member& link : beginning_with(store_.members, root + "bin/python")) {
    if (link.facts.kind != Kind::symbolic_link || !link.target.starts_with('/')) continue;
    if (is_installation(link.target, python)) continue;
    const std::vector<std::string_view> folders = split(environment_variable("PATH"), ':');
    const auto found =
        std::ranges::find_if(folders, [&](const fs::path& bin) { return is_installation(bin / python, python); });
    if (found != folders.end()) {
      const fs::path program = real_path(fs::path(*found) / python);
      targets_[link.path] = program;
      // The first line with a key is the one that counts.
      edits_.emplace(root + "pyvenv.cfg", [home = program.parent_path().native()](std::string& settings) {
        settings.insert(0, formatted("home = {}\n", home));
      });
    } else if (std::error_code error; !fs::exists(link.target, error) && std::exchange(complete_, false)) {
      log_line(formatted(
          "rowpipe: warning: {} holds a virtual environment without its interpreter, and there is no {} on PATH\n"
          "  hint: unpack it, and `rowpipe pack --from FOLDER -o env.tgz` adds one",
          store_.origin, python));
    }
  }
}

std::string Relocation::content(const Member& file) const {
  std::string bytes = store_.bytes_of(file);
  const auto [first, last] = edits_.equal_range(file.path);
  for (const auto& [path, edit] : std::ranges::subrange(first, last)) edit(bytes);
  return bytes;
}

const std::string& Relocation::target(const Member& link) const {
  const auto found = targets_.find(link.path);
  return found == targets_.end() ? link.target : found->second;
}

}  // namespace rowpipe::resources
