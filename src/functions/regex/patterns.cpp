#include <bit>

#include "functions/call.hpp"
#include "functions/families.hpp"
#include "functions/regex/sentences.hpp"
#include "functions/text/arguments.hpp"
#include "functions/text/compiled.hpp"
#include "functions/text/distinct_keys.hpp"
#include "functions/text/like.hpp"
#include "text/bytes.hpp"
#include "text/regex/regex.hpp"

namespace rowpipe::functions {
namespace {

using Text = std::optional<std::string_view>;

Expression bind_like(Call& call) {
  if (const Expression pattern = call.as(1, Kind::string); pattern.constant && !pattern.constant->is_null()) {
    return call.native(Kind::boolean, {call.as(0, Kind::string)},
                       [like = LikePattern(std::get<std::string>(pattern.constant->data))](std::string_view text) {
                         return like.matches(text);
                       });
  }
  return call.native(Kind::boolean,
                     [patterns = Compiled<LikePattern>()](std::string_view text, std::string_view pattern) mutable {
                       return patterns(pattern).matches(text);
                     });
}

/// `decisive` is the outcome of one pattern that settles the matter: true for ANY and false for ALL.
template <bool decisive>
Expression bind_like_several(Call& call) {
  return call.native(Kind::boolean, all_as_strings(call),
                     [compiled = std::vector<Compiled<LikePattern>>(call.size() - 1)](
                         std::string_view text, Rest patterns) mutable -> std::optional<bool> {
                       bool settled = false;
                       for (std::size_t index = 0; index < patterns.size(); ++index) {
                         if (patterns[index].is_null()) return std::nullopt;
                         settled = settled ||
                                   compiled[index](patterns[index].get<std::string_view>()).matches(text) == decisive;
                       }
                       return settled == decisive;
                     });
}

Expression bind_rlike(Call& call) {
  call.refuses_some({1});
  return call.native(Kind::boolean,
                     [regexes = Compiled<Regex>()](std::string_view text, std::string_view pattern) mutable {
                       return !pattern.empty() && regexes(pattern).find_first(text);
                     });
}

Expression bind_extract(Call& call) {
  call.refuses_some({1, 2});
  call.default_to(2, integer_literal(1));
  return call.native(Kind::string,
                     [regexes = Compiled<Regex>()](std::string_view text, std::string_view pattern,
                                                   std::int64_t group) mutable -> Text {
                       Regex& regex = regexes(pattern);
                       if (!regex.find_first(text)) return "";
                       if (group < 0 || std::cmp_greater(group, regex.groups())) {
                         throw Error(
                             "the pattern '{}' has no group {}\n  hint: regexp_extract's third argument is 1 unless "
                             "given, and 0 is the whole match",
                             printable(pattern), group);
                       }
                       return regex.group(static_cast<std::size_t>(group));
                     });
}

Expression bind_replace(Call& call) {
  call.refuses_some({1, 2});
  return call.native(Kind::string, [regexes = Compiled<Regex>(), replacements = Compiled<Replacement>()](
                                       std::string_view text, std::string_view pattern, std::string_view replacement,
                                       Buffer& out) mutable {
    replacements(replacement).append_replaced(out, regexes(pattern), text);
  });
}

/// The text is followed by `padding`.
template <class Visit>
void split_at_byte(std::string_view text, char separator, Visit visit) {
  constexpr std::size_t block = 64;
  std::size_t from = 0;
  for (std::size_t start = 0; start < text.size(); start += block) {
    std::uint64_t mask = byte_mask(text.data() + start, separator);
    if (text.size() - start < block) mask &= (std::uint64_t{1} << (text.size() - start)) - 1;
    for (; mask != 0; mask &= mask - 1) {
      const std::size_t end = start + static_cast<std::size_t>(std::countr_zero(mask));
      visit({text.begin() + from, text.begin() + end});
      from = end + 1;
    }
  }
  visit(text.substr(from));
}

void add_pieces(ColumnBuilder& pieces, std::string_view text, Regex& regex) {
  // With padding behind them, short pieces are copied without a call or a branch.
  thread_local Buffer padded;
  padded.clear();
  padded.append(text);
  const auto add = [&](std::string_view piece) {
    Buffer& out = pieces.text();
    out.advance_to(copy_padded(out.room(piece.size()), piece.data(), piece.size()));
    pieces.end_text();
  };
  if (const std::optional<char> separator = regex.only_byte()) {
    split_at_byte(padded.view(), *separator, add);
  } else {
    regex.split(padded.view(), add);
  }
}

Expression bind_split(Call& call) {
  call.refuses_some({1});
  return call.native(
      array_of(Kind::string),
      [regexes = Compiled<Regex>()](std::string_view text, std::string_view pattern, ColumnBuilder& out) mutable {
        add_pieces(out.member(0), text, regexes(pattern));
        out.end_list();
      });
}

KeyedEntry<Text> split_entry(std::string_view entry, Regex& separator) {
  bool found = separator.find_first(entry);
  if (found && separator.match_end() == 0) found = separator.find_next();
  if (!found) return {entry, std::nullopt};
  return {entry.substr(0, separator.match_start()), entry.substr(separator.match_end())};
}

Expression bind_str_to_map(Call& call) {
  call.refuses_some({1, 2});
  call.default_to(1, string_literal(","));
  call.default_to(2, string_literal(":"));
  return call.native(Type{.kind = Kind::map, .members = {Type(), Type()}},
                     [outer = Compiled<Regex>(), inner = Compiled<Regex>(), entries = std::vector<KeyedEntry<Text>>()](
                         Text text, Text between_entries, Text after_key, ColumnBuilder& out) mutable {
                       entries.clear();
                       if (text)
                         outer(between_entries.value_or(",")).split(*text, [&](std::string_view entry) {
                           entries.emplace_back(entry);
                         });
                       while (text != "" && !entries.empty() && entries.back().key.empty()) entries.pop_back();
                       for (KeyedEntry<Text>& entry : entries)
                         entry = split_entry(entry.key, inner(after_key.value_or(":")));
                       entries.resize(keep_distinct_keys(std::span(entries)));
                       for (const KeyedEntry<Text>& entry : entries) {
                         out.member(0).add(entry.key);
                         out.member(1).add(entry.value);
                       }
                       out.end_list();
                     });
}

Expression bind_sentences(Call& call) {
  return call.native(array_of(array_of(Kind::string)), {call.as(0, Kind::string)},
                     [](std::string_view text, ColumnBuilder& out) { add_sentences(out, text); });
}

constexpr auto table = std::to_array<Function>({
    {"like", "str, pattern",
     "Returns whether all of str matches pattern, in which % is any text and _ is any character.\n"
     "A backslash makes a following % or _ plain.",
     bind_like},
    {"likeany", "str, pattern...", "Returns whether str is LIKE any pattern. Written str LIKE ANY (...).",
     bind_like_several<true>},
    {"likeall", "str, pattern...", "Returns whether str is LIKE every pattern. Written str LIKE ALL (...).",
     bind_like_several<false>},
    {"rlike regexp", "str, pattern",
     "Returns whether a Java pattern matches somewhere in str. An empty pattern never does.", bind_rlike},
    {"regexp_extract", "str, pattern[, group]",
     "Returns a group of the first match of a Java pattern, or an empty string if there is no match.\n"
     "group is 1 unless given, and 0 is the whole match. A group that took no part is NULL.",
     bind_extract},
    {"regexp_replace", "str, pattern, replacement",
     "Replaces every match of a Java pattern.\n"
     "In the replacement, $1 and ${name} are groups, and a backslash makes the next character plain.",
     bind_replace},
    {"split", "str, pattern",
     "Returns an array of the pieces between the matches of a Java pattern, empty ones included.", bind_split},
    {"str_to_map", "str[, entry_pattern[, key_pattern]]",
     "Splits str into entries, and each entry into a key and a value, at Java patterns.\n"
     "The patterns are , and : unless given. A repeated key has its last value.",
     bind_str_to_map},
    {"sentences", "str[, language[, country]]",
     "Returns an array with the words of each sentence in str.\n"
     "Every language gets the same rules.",
     bind_sentences},
});

}  // namespace

Functions patterns() { return table; }

}  // namespace rowpipe::functions
