#include "script/command.hpp"

#include <fnmatch.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/search_path.hpp"

namespace rowpipe {
namespace {

using Words = std::vector<std::string>;

/// Without these, bash would only split the line at blanks.
constexpr std::string_view shell_syntax = "|&;<>()$`\\\"'*?[]{}#~=!\n";

bool is_shell_word(std::string_view word) {
  return std::ranges::contains(
      split(
          ". : alias builtin case cd command coproc declare echo eval exec exit export false for function hash if let "
          "local mapfile printf pushd pwd read readarray readonly select set shift shopt source test time trap true "
          "type typeset ulimit umask unset until wait while",
          ' '),
      word);
}

Words split_at_blanks(std::string_view text) {
  Words words;
  while (!(text = trim(text)).empty()) {
    words.emplace_back(text.substr(0, text.find_first_of(" \t")));
    text.remove_prefix(words.back().size());
  }
  return words;
}

/// A shell's line without the text that it quotes.
std::string unquoted(std::string_view line) {
  std::string bare;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '\\' && quote != '\'') {
      ++at;
    } else if (quote != 0 ? line[at] == quote : line[at] == '"' || line[at] == '\'') {
      quote = quote != 0 ? '\0' : line[at];
    } else if (quote == 0) {
      bare += line[at];
    }
  }
  return bare;
}

/// Whether it has a `head` to break a pipe, and nothing that would then skip the rest of the line.
bool pipes_into_head(std::string_view line) {
  const std::string bare = unquoted(line) + ' ';
  const auto has = [&](const char* pattern) { return ::fnmatch(pattern, bare.c_str(), FNM_EXTMATCH) == 0; };
  return has("*[|&/[:space:]]head[;|)[:space:]]*") && !has("*|*&&*") && !has("*set -*([a-z])e*") && !has("*errexit*");
}

bool is_file(const fs::path& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing);
}

class Resolver {
public:
  Resolver(Command& command, std::string_view search_path, const fs::path& folder,
           const std::function<fs::path()>& spare_folder, const fs::path& own_python)
      : command_(command),
        search_path_(search_path),
        folder_(folder),
        spare_folder_(spare_folder),
        own_python_(own_python) {}

  /// The words that start the program `name`. Hive looks in the task's folder first, and a shell on PATH.
  Words resolve(const std::string& name, bool folder_first) {
    std::optional<fs::path> program = find(name, folder_first);
    if (!program) refuse(missing(name));
    return with_interpreter(*program, 0);
  }

  [[noreturn]] void refuse(std::string_view reason) const {
    throw Error("cannot start the script `{}`: {}", printable(command_.text, 400), reason);
  }

private:
  std::optional<fs::path> find(const fs::path& name, bool folder_first) const {
    const bool of_system =
        name.parent_path() == "/usr/bin" || name.parent_path() == "/usr/local/bin" || name.parent_path() == "/bin";
    const bool is_python = of_system && name.filename().native().starts_with("python");
    if (is_python && !own_python_.empty() && is_file(own_python_ / name.filename()))
      return own_python_ / name.filename();
    const bool bare = !name.has_parent_path();
    const bool in_folder = is_file(folder_ / name);
    if (bare && !(folder_first && in_folder)) {
      if (auto found = find_on_path(name.native(), search_path_, folder_)) return found;
    }
    if (in_folder) return bare ? "." / name : name;
    return name.filename() == "python" && (bare || of_system) ? find_on_path("python3", search_path_, folder_)
                                                              : std::nullopt;
  }

  /// The task's folder env.tgz, for env.
  std::optional<fs::path> archive_named_like(const fs::path& name) const {
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, error)) {
      const fs::path found = entry.path().filename();
      if (found.native().starts_with(name.native() + '.') && entry.is_directory(error)) return found;
    }
    return std::nullopt;
  }

  std::string missing(const fs::path& name) const {
    std::error_code error;
    fs::path place = folder_ / name;
    if (fs::is_symlink(place, error) && !fs::exists(place, error)) {
      constexpr int most_links = 40;
      fs::path target;
      for (int links = 0; links < most_links && fs::is_symlink(place, error); ++links) {
        target = fs::read_symlink(place, error);
        place = place.parent_path() / target;
      }
      return formatted("{} is a link to {}, which does not exist\n  hint: ship the file itself, not a link to it",
                       name.native(), target.native());
    }
    if (fs::is_directory(place, error)) return formatted("{} is a folder", name.native());
    if (name.is_absolute()) return formatted("{} does not exist", name.native());
    std::string reason =
        formatted("{} is not among the added files{}", name.native(), name.has_parent_path() ? "" : ", nor on PATH");
    if (fs::exists(name, error)) {
      reason += formatted("\n  hint: ADD FILE {}; and call it {}", name.native(), name.filename().native());
    } else if (const fs::path top = *name.begin(); name.has_parent_path() && is_file(folder_ / top)) {
      reason += formatted("\n  hint: {} was added as a file; ADD ARCHIVE or --archive unpacks it", top.native());
    } else if (const std::optional<fs::path> archive = archive_named_like(top)) {
      reason += formatted("\n  hint: the archive is unpacked as {0}/, unless it is added as {0}#{1}", archive->native(),
                          top.native());
    } else if (name.filename().native().starts_with("python2")) {
      reason += formatted("\n  hint: {}", python2_advice);
    }
    return reason;
  }

  Words with_interpreter(const fs::path& program, int depth) {
    constexpr int deepest = 4;
    const fs::path place = folder_ / program;
    const bool runnable = ::access(place.c_str(), X_OK) == 0;
    if (runnable && ::access(place.c_str(), R_OK) != 0) return {program};
    std::array<char, 4096> bytes;
    std::string_view head(bytes.data(), File::open(place).read(bytes.data(), bytes.size()));
    if (head.starts_with("\xef\xbb\xbf")) head.remove_prefix(3);
    if (!head.starts_with("#!")) {
      if (first_line(head).contains('\0')) return {runnable ? program : runnable_copy(place)};
      command_.lacks_interpreter_line = true;
      return {"/bin/sh", program};
    }
    const std::string_view shebang = first_line(head).substr(2);
    command_.has_crlf |= shebang.ends_with('\r');
    const std::string_view line = trim(shebang.substr(0, shebang.find('\r')));
    const std::string name(line.substr(0, line.find_first_of(" \t")));
    const std::string_view argument = trim(line.substr(name.size()));
    if (depth == deepest) refuse(formatted("the #! line of {} leads back to itself", program.native()));
    const auto find_interpreter = [&](const std::string& wanted) {
      const std::optional<fs::path> found = find(wanted, false);
      if (!found)
        refuse(formatted("the #! line of {} names a missing interpreter: {}", program.native(), missing(wanted)));
      return with_interpreter(*found, depth + 1);
    };
    Words words;
    if (name.ends_with("/env") && !argument.empty() && !argument.starts_with('-') && !argument.contains('=')) {
      words = split_at_blanks(argument);
      const Words interpreter = find_interpreter(words[0]);
      words.insert_range(words.erase(words.begin()), interpreter);
    } else {
      words = find_interpreter(name);
      if (!argument.empty()) words.emplace_back(argument);
    }
    words.push_back(program);
    return words;
  }

  fs::path runnable_copy(const fs::path& program) const {
    const fs::path copy = spare_folder_() / program.filename();
    fs::copy_file(program, copy, fs::copy_options::skip_existing);
    fs::permissions(copy, fs::perms::owner_all);
    return copy;
  }

  Command& command_;
  std::string_view search_path_;
  const fs::path& folder_;
  const std::function<fs::path()>& spare_folder_;
  const fs::path& own_python_;
};

}  // namespace

Words split_command(std::string_view text) {
  Words words(1);
  char quote = 0;
  for (const char c : text) {
    const bool is_quote = quote == 0 ? c == '\'' || c == '"' : c == quote;
    if (!is_quote && (c != ' ' || quote != 0)) {
      words.back() += c;
      continue;
    }
    if (is_quote) quote = quote == 0 ? c : '\0';
    if (!words.back().empty()) words.emplace_back();
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::string shell_word(std::string_view word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("/._-+").contains(static_cast<char>(c));
  };
  if (!word.empty() && std::ranges::all_of(word, plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? R"('\'')" : std::string(1, c);
  return quoted + "'";
}

Command resolve_command(const plan::Script& script, std::string_view wrapper, std::string_view search_path,
                        const fs::path& folder, const std::function<fs::path()>& spare_folder,
                        const fs::path& own_python) {
  Command command{.text = script.command};
  Resolver resolver(command, search_path, folder, spare_folder, own_python);
  const auto resolve = [&](Words words, bool folder_first) {
    const Words program = resolver.resolve(words[0], folder_first);
    words.insert_range(words.erase(words.begin()), program);
    return words;
  };
  const bool hive = script.syntax == plan::Script::Syntax::hive;
  const Words words = hive ? split_command(script.command) : split_at_blanks(script.command);
  if (words.empty()) resolver.refuse("the command is empty");
  if (script.command.contains('\0')) resolver.refuse("the command holds a NUL byte");
  const bool plain_start = words[0].find_first_of(shell_syntax) == std::string::npos && !is_shell_word(words[0]) &&
                           !(words.size() > 1 && words[1].starts_with('('));
  if (hive || (plain_start && script.command.find_first_of(shell_syntax) == std::string::npos)) {
    command.words = resolve(words, hive);
  } else {
    std::string line;
    std::string_view rest = trim(script.command);
    if (plain_start) {
      for (const std::string& word : resolver.resolve(words[0], false)) line += shell_word(word) + " ";
      rest.remove_prefix(words[0].size());
    }
    command.words = resolve({"bash", "-o", "pipefail", "-c", line.append(rest)}, false);
    command.in_shell = true;
    command.pipes_into_head = pipes_into_head(script.command);
  }
  if (Words before = split_command(wrapper); !before.empty()) {
    command.words.insert_range(command.words.begin(), resolve(std::move(before), true));
  }
  return command;
}

}  // namespace rowpipe
