#include "python/job_pythons.hpp"

#include <fcntl.h>

#include <mutex>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/scratch.hpp"
#include "python/archive_writer.hpp"
#include "python/install.hpp"
#include "python/portable.hpp"
#include "python/script_header.hpp"
#include "script/command.hpp"

namespace rowpipe::python {
namespace {

/// What the headers ask for, of the scripts that the command leaves to whichever Python is on PATH.
Recipe recipe_of_headers(std::string_view command, const fs::path& folder) {
  constexpr std::size_t searched_bytes = 256 << 10;
  Recipe recipe;
  std::string previous = "|";
  for (const std::string& word : split_command(command)) {
    if (word.starts_with('-')) continue;
    const std::string before = std::exchange(previous, word);
    const bool as_argument = before == "python" || before == "python2" || before == "python3";
    const bool as_program = before.ends_with('|') || before.ends_with('&') || before.ends_with(';');
    if (std::error_code error; (!as_argument && !as_program) || !fs::is_regular_file(folder / word, error)) continue;
    const File file(::open((folder / word).c_str(), O_RDONLY | O_CLOEXEC), word);
    std::string text(file ? std::min<std::uint64_t>(file.size(), searched_bytes) : 0, '\0');
    file.read_at(text.data(), text.size(), 0);
    const std::string_view shebang = first_line(text);
    if (!as_argument && !shebang.contains("env python") && !shebang.contains("/usr/bin/python")) continue;
    if (const std::optional<Recipe> header = read_script_header(text, word)) {
      recipe.version += (recipe.version.empty() || header->version.empty() ? "" : ",") + header->version;
      recipe.packages.append_range(header->packages);
    }
  }
  return recipe;
}

File build(const Recipe& recipe, const fs::path& temp_dir, Cancellation& cancellation) {
  const PrivateFolder scratch(temp_dir);
  const fs::path prefix = scratch.path() / "environment";
  install(recipe, prefix, cancellation);
  make_portable(prefix, {}, cancellation);
  compile_sources(prefix, cancellation);
  const fs::path archive = scratch.path() / "environment.tar";
  write_archive(prefix, {}, File::create(archive), archive.native(), cancellation);
  return {File::open(archive).release(), recipe.title()};
}

struct KnownStores {
  std::mutex mutex;
  Stores used;
  Stores supplied;
};

KnownStores& known_stores() {
  static KnownStores known;
  return known;
}

}  // namespace

Stores used_stores() {
  const std::scoped_lock lock(known_stores().mutex);
  return known_stores().used;
}

void supply_stores(Stores stores) { known_stores().supplied = std::move(stores); }

Recipe with_options(Recipe recipe, const plan::JobOptions& options) {
  if (!options.python.empty()) recipe.version = options.python;
  if (!options.python_requirements.empty()) recipe.requirement_files.emplace_back(options.python_requirements);
  return recipe;
}

fs::path BuiltPythons::programs(const Recipe& recipe, const fs::path& temp_dir, bool silent,
                                Cancellation& cancellation) {
  KnownStores& known = known_stores();
  const auto supplied = known.supplied.find(recipe.title());
  const std::string fingerprint = supplied != known.supplied.end() ? supplied->second : recipe.fingerprint();
  const auto announce_and_build = [&] {
    if (!silent) log_line(formatted("rowpipe: building {}, which later jobs will reuse", recipe.title()));
    return build(recipe, temp_dir, cancellation);
  };
  if (!leases_.contains(fingerprint)) {
    leases_[fingerprint] = supplied != known.supplied.end()
                               ? resources::lease_stored(supplied->second, cancellation)
                               : resources::lease_built(fingerprint, announce_and_build, cancellation);
  }
  const std::scoped_lock lock(known.mutex);
  known.used[recipe.title()] = resources::store_of(leases_[fingerprint]);
  return leases_[fingerprint].folder / "bin";
}

fs::path JobPythons::programs_for(const plan::Script& script, const fs::path& folder) {
  const Recipe recipe = with_options(recipe_of_headers(script.command, folder), context_.options);
  if (recipe.version.empty() && !recipe.has_packages()) return {};
  return built_.programs(recipe, context_.temp_dir, context_.options.silent, context_.cancellation);
}

}  // namespace rowpipe::python
