#include "cli/run_columns.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>

#include "base/error.hpp"
#include "base/spelling.hpp"
#include "stream/line_check.hpp"

namespace rowpipe {
namespace {

constexpr std::size_t highest_column = 10'000;

class ListReader {
public:
  ListReader(RunColumns& columns, std::string_view flag, std::string_view text)
      : columns_(columns), flag_(flag), text_(text) {}

  /// A number that could be a column's is one, even if a column has it for a name.
  std::optional<std::vector<std::size_t>> find(std::string_view item) const {
    if (const auto column = numbered(item)) return {{*column}};
    if (const auto column = named(item)) return {{*column}};
    const std::vector<std::string_view> ends = split(item, '-');
    const auto first = numbered(ends.front());
    const auto last = numbered(ends.back());
    if (ends.size() == 2 && first && last && first <= last) {
      return std::views::iota(*first, *last + 1) | std::ranges::to<std::vector>();
    }
    if (columns_.empty_input) return {{0}};
    return std::nullopt;
  }

  [[noreturn]] void refuse(std::string_view item) const {
    // Before all the names may stand those that --columns chose, which alone have numbers.
    const std::size_t chosen = columns_.names.size() > limit() ? columns_.count : 0;
    const auto names = std::span(columns_.names).subspan(chosen);
    const bool is_name = item.find_first_not_of("0123456789-") != std::string_view::npos;
    if (chosen > 0 && !is_name) {
      fail(formatted("a number counts the {} that --columns kept\n  hint: give the name of any other",
                     counted(chosen, "column")));
    }
    if (names.empty()) {
      fail(formatted("\"{}\" is not a column number from 1 to {}{}", printable(item), limit(),
                     is_name ? "\n  hint: names need --header, or --as after the script that prints them" : ""));
    }
    std::string hint = names.size() == 1 ? separator_hint(names[0]) : "";
    if (hint.empty() && names[0].starts_with('"')) hint = quoting_hint;
    if (hint.empty()) hint = spelling_hint(item, names);
    if (hint.empty() && (names.size() == 1 || std::ranges::contains(names, "")))
      hint = "\n  hint: --skip-lines N passes over a title above the header";
    fail(formatted("there is no column \"{}\" among the {}: {}{}", printable(item), counted(names.size(), "column"),
                   printable(join(names, ", "), 400), hint));
  }

  [[noreturn]] void fail(std::string_view fault) const { throw Error("{} {}: {}", flag_, printable(text_), fault); }

private:
  std::size_t limit() const { return columns_.count > 0 ? columns_.count : highest_column; }

  std::optional<std::size_t> numbered(std::string_view word) const {
    std::size_t number = 0;
    const char* const end = std::from_chars(word.begin(), word.end(), number).ptr;
    return end == word.end() && number >= 1 && number <= limit() ? std::optional(number - 1) : std::nullopt;
  }

  /// Letter case and blanks around a name count only where they tell two columns apart.
  std::optional<std::size_t> named(std::string_view word) const {
    for (const bool exactly : {true, false}) {
      std::optional<std::size_t> found;
      for (std::size_t column = 0; column < columns_.names.size(); ++column) {
        const std::string& name = columns_.names[column];
        if (word.empty() || (exactly ? name != word : to_lower(trim(name)) != to_lower(word))) continue;
        if (found && column < limit()) {
          fail(formatted("columns {} and {} are both named \"{}\"; give the number", *found + 1, column + 1, word));
        }
        if (!found) found = column;
      }
      columns_.names_used |= found.has_value();
      if (found) return found;
    }
    return std::nullopt;
  }

  RunColumns& columns_;
  std::string_view flag_;
  std::string_view text_;
};

/// Takes a last `:num`, `:desc` or `:asc` off the item.
bool take_suffix(std::string_view& item, plan::SortKey& key) {
  const std::size_t colon = item.rfind(':');
  const std::string suffix = colon == std::string_view::npos ? "" : to_lower(item.substr(colon + 1));
  if (suffix != "num" && suffix != "desc" && suffix != "asc") return false;
  key.numeric_text |= suffix == "num";
  key.descending |= suffix == "desc";
  key.nulls_first = !key.descending;
  item = item.substr(0, colon);
  return true;
}

}  // namespace

std::vector<std::size_t> RunColumns::list(std::string_view flag, std::string_view text) {
  const ListReader reader(*this, flag, text);
  std::vector<std::size_t> columns;
  for (const std::string_view item : split(text, ',')) {
    const auto found = reader.find(trim(item));
    if (!found) reader.refuse(trim(item));
    columns.append_range(*found);
  }
  return columns;
}

std::vector<plan::SortKey> RunColumns::keys(std::string_view flag, std::string_view text) {
  const ListReader reader(*this, flag, text);
  std::vector<plan::SortKey> keys;
  for (std::string_view item : split(text, ',')) {
    plan::SortKey key;
    item = trim(item);
    auto found = reader.find(item);
    while (!found && take_suffix(item, key)) found = reader.find(item);
    if (const std::size_t colon = item.find(':'); !found && colon != std::string_view::npos) {
      if (reader.find(item.substr(0, colon))) {
        reader.fail(formatted("\"{}\" is neither :num nor :desc", item.substr(colon)));
      }
    }
    if (!found) reader.refuse(item);
    for (const std::size_t column : *found) keys.emplace_back(key).column = column;
  }
  return keys;
}

}  // namespace rowpipe
