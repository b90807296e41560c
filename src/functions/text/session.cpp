#include <unistd.h>

#include <array>
#include <atomic>
#include <mutex>
#include <unordered_set>

#include "base/file.hpp"
#include "functions/call.hpp"
#include "functions/families.hpp"
#include "text/bytes.hpp"

namespace rowpipe::functions {
namespace {

Expression bind_assert_true(Call& call) {
  call.make_volatile();
  return call.native(Kind::null, {call.cast(call[0], Kind::boolean)}, [](std::optional<bool> condition) {
    if (condition != true) throw Error("assert_true failed: its condition is {}", condition ? "false" : "NULL");
    return std::optional<bool>();
  });
}

Expression bind_not_null(Call& call) {
  call.make_volatile();  // A constant NULL is a fault only in a row.
  return call.native(call[0].type, {call[0], call[1]}, [](std::optional<Cell> value, std::string_view column) {
    if (!value) throw Error("column {} is NOT NULL, and the query gives it a NULL", column);
    return *value;
  });
}

Expression bind_uuid(Call& call) {
  call.make_volatile();
  constexpr std::size_t uuid_bytes = 16;
  constexpr std::size_t most_entropy = 256;
  return call.native(Kind::string,
                     [random = std::array<char, most_entropy>(), used = most_entropy](Buffer& out) mutable {
                       if (used == random.size()) {
                         if (getentropy(random.data(), random.size()) != 0) throw_errno("get random bytes for", "uuid");
                         used = 0;
                       }
                       char* next = random.data() + std::exchange(used, used + uuid_bytes);
                       next[6] = static_cast<char>((code_of(next[6]) & 0x0FU) | 0x40U);
                       next[8] = static_cast<char>((code_of(next[8]) & 0x3FU) | 0x80U);
                       for (const std::size_t size : {4U, 2U, 2U, 2U, 6U}) {
                         if (size != 4) out.append('-');
                         append_lower_hex(out, {std::exchange(next, next + size), size});
                       }
                     });
}

/// A file's lines, read on first need and shared by all threads.
class Lines {
public:
  explicit Lines(fs::path path) : path_(std::move(path)) {}

  bool contains(std::string_view line) {
    if (!loaded_) load();
    return lines_.contains(line);
  }

private:
  void load() {
    const std::scoped_lock lock(mutex_);
    if (loaded_) return;
    text_ = read_file(path_);
    std::string_view rest = text_;
    if (rest.starts_with("\uFEFF")) rest.remove_prefix(3);
    while (!rest.empty()) {
      const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
      lines_.insert(line);
      rest.remove_prefix(line.size());
      if (!rest.empty()) rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
    }
    loaded_ = true;
  }

  fs::path path_;
  std::mutex mutex_;
  std::atomic<bool> loaded_ = false;
  std::string text_;
  std::unordered_set<std::string_view> lines_;
};

/// A file that was added under that name comes first, as it does in a task's folder.
fs::path find_file(const plan::QueryContext& context, const fs::path& path) {
  const auto added = context.settings.find("hive.added.files.path");
  if (added == context.settings.end()) return path;
  for (const fs::path candidate : split(added->second, ',')) {
    if (candidate.filename() == path.filename()) return candidate;
  }
  return path;
}

Expression bind_in_file(Call& call) {
  const Value name = call.constant(1, Kind::string);
  if (name.is_null()) return literal({}, {.kind = Kind::boolean});
  const auto lines = std::make_shared<Lines>(find_file(call.context(), std::get<std::string>(name.data)));
  return call.native(Kind::boolean, {call.as(0, Kind::string)},
                     [lines](std::string_view line) { return lines->contains(line); });
}

/// These are Hive's own classes, which the session hands to the binder as it does a user's.
Expression bind_java(Call& call) { throw Error("{} cannot be called here", call.name()); }

constexpr auto table = std::to_array<Function>({
    {"assert_true", "condition", "Returns NULL if condition is true, and otherwise fails the query.", bind_assert_true},
    {"$not_null", "value, column", "Returns a value for a NOT NULL column, or fails the query.", bind_not_null},
    {"current_user logged_in_user", "", "Returns the name of the user who runs the query.",
     [](Call& call) { return string_literal(call.context().user); }},
    {"current_database current_schema", "", "Returns the name of the database in use.",
     [](Call& call) { return string_literal(call.context().database); }},
    {"current_catalog", "", "Returns hive, the name of the only catalog.",
     [](Call&) { return string_literal("hive"); }},
    {"version buildversion", "", "Returns rowpipe's version and then its name.",
     [](Call&) { return string_literal(ROWPIPE_VERSION " rowpipe"); }},
    {"grouping", "column...", "Returns a bit for each column, which is 1 if the row's grouping set leaves it out.",
     [](Call&) -> Expression { throw Error("grouping() needs ROLLUP, CUBE or GROUPING SETS"); }},
    {"uuid", "", "Returns a new random UUID for each row.", bind_uuid},
    {"in_file", "str, file", "Returns whether str is one of the lines of a file.", bind_in_file},
    {"reflect java_method", "class, method[, value...]",
     "Calls a Java method, and returns its result as a string. It needs Java.", bind_java},
    {"reflect2", "value, method[, value...]",
     "Calls a Java method of the value, and returns a result of that method's type. It needs Java.", bind_java},
});

}  // namespace

Functions session() { return table; }

}  // namespace rowpipe::functions
