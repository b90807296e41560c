#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/file.hpp"
#include "plan/plan.hpp"

namespace rowpipe {

/// A script's command, ready to execute in any of its task folders.
struct Command {
  std::string text;                ///< As the user wrote it.
  std::vector<std::string> words;  ///< The first is the path of a native program.
  bool in_shell = false;
  bool pipes_into_head = false;         ///< So a broken pipe is its usual end, and has cut nothing short.
  bool lacks_interpreter_line = false;  ///< It runs under /bin/sh for want of a `#!`.
  bool has_crlf = false;                ///< It is a script whose `#!` line ends in CRLF.
};

inline constexpr std::string_view python2_advice =
    "SET rowpipe.python=2.7, or --python 2.7, gets a Python 2 and makes it the script's `python` and `python2`";

/// Hive's words: they end at spaces and at quotes, and a backslash means nothing.
std::vector<std::string> split_command(std::string_view text);

/// The word as a shell must be given it, so that it stays text.
std::string shell_word(std::string_view word);

/// Finds the program and its interpreter as a task in `folder` would see them, and throws if it could not start.
/// `spare_folder` gives a place for the copy of a native program that lacks its run bit. The interpreters in
/// `own_python`, if it is not empty, stand in for the system's.
Command resolve_command(const plan::Script& script, std::string_view wrapper, std::string_view search_path,
                        const fs::path& folder, const std::function<fs::path()>& spare_folder,
                        const fs::path& own_python);

}  // namespace rowpipe
