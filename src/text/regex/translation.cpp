#include "text/regex/translation.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/strings.hpp"
#include "codec/utf8.hpp"
#include "text/bytes.hpp"
#include "text/regex/pattern_reader.hpp"

namespace rowpipe {
namespace {

using namespace std::string_view_literals;

std::string spelled(char32_t code) {
  if (is_ascii_alphanumeric(code)) return {static_cast<char>(code)};
  std::array<char, 8> digits{};
  return "\\x{" +
         std::string(digits.data(),
                     std::to_chars(digits.begin(), digits.end(), static_cast<std::uint32_t>(code), 16).ptr) +
         "}";
}

/// The inside of a class. Unicode's categories go by name, since a compiled pattern has room for few long lists.
std::string spelled_members(CharacterSet set) {
  constexpr std::size_t long_list = 64;
  std::string text;
  for (const std::string_view name : {"L", "Lu", "Ll", "Lo", "M", "Mn", "N", "Nd", "P", "S", "Cn"}) {
    if (set.ranges().size() < long_list) break;
    const CharacterSet category = named_class(name, false, false).value_or(CharacterSet());
    if (!(category - set).empty()) continue;
    text += formatted("\\p{{{}}}", name);
    set = set - category;
  }
  for (const auto [first, last] : set.ranges())
    text += first == last ? spelled(first) : spelled(first) + "-" + spelled(last);
  return text;
}

class Translator {
public:
  Translator(std::string_view pattern, Subjects subjects)
      : reader_(pattern),
        ascii_lines_(subjects == Subjects::ascii_lines),
        alphabet_(ascii_lines_ ? U"\0\x7F"sv : U"\0\uD7FF\uE000\U0010FFFF"sv) {}

  Translation translate() && {
    alternatives(0);
    if (reader_.peek() == ')') reader_.refuse("a ')' closes nothing");
    // Java lets a reference name a group that does not exist, and never matches it.
    for (std::size_t group = result_.groups; group < highest_reference_; ++group) out() += "(){0}";
    if (is_plain_ && !plain_text_.empty()) result_.plain_text = plain_text_.view();
    return std::move(result_);
  }

private:
  std::string& out() { return result_.pattern; }
  PatternReader::Flags& flags() { return reader_.flags(); }

  std::string spelled_set(const CharacterSet& set) const {
    const CharacterSet inside = set & alphabet_;
    const CharacterSet outside = alphabet_ - set;
    if (inside.empty()) return ascii_lines_ ? "\\xFF" : "\\p{Cs}";
    if ((ascii_lines_ ? outside - CharacterSet(U"\n\n\r\r") : outside).empty()) return ".";
    if (const auto code = inside.only_character()) return spelled(*code);
    const std::string positive = "[" + spelled_members(inside) + "]";
    const std::string negative = "[^" + spelled_members(outside) + "]";
    return negative.size() < positive.size() ? negative : positive;
  }

  void alternatives(int depth) {
    for (char32_t next = 0; (next = reader_.peek()) != PatternReader::end && next != ')';) {
      if (reader_.take('|')) {
        out() += '|';
        is_plain_ = false;
      } else if (atom(depth)) {
        repetition();
      }
    }
  }

  /// False if it was only a change of flags.
  bool atom(int depth) {
    const char32_t next = reader_.peek();
    if (next == '*' || next == '+' || next == '?') {
      reader_.refuse(
          formatted("'{0}' has nothing to repeat\n  hint: in a string literal, a plain {0} is written \\\\{0}",
                    static_cast<char>(next)));
    }
    if (reader_.take('(')) return group(depth + 1);
    if (const std::optional<std::string> special = assertion_or_reference()) {
      out() += "(?:" + *special + ")";
      result_.needs_interpreter |= is_behind_ && special != "\\A";
      is_plain_ = false;
      return true;
    }
    const bool is_dot = reader_.take('.');
    const CharacterSet set =
        is_dot ? ~(flags().dot_matches_all ? CharacterSet() : reader_.line_ends()) : reader_.take_characters();
    out() += spelled_set(set);
    const char32_t code = set.only_character().value_or(replacement_character);
    is_plain_ &= code != replacement_character && !is_surrogate(code);
    append_character(plain_text_, code);
    return true;
  }

  std::optional<std::string> assertion_or_reference() {
    if (reader_.peek() == '{') return "";  // Java takes a count after nothing, or after another count.
    if (reader_.take('^')) return flags().multiline ? line_start() : "\\A";
    if (reader_.take('$')) return line_end(flags().multiline);
    const char32_t letter = reader_.peek_second();
    if (reader_.peek() != '\\' || !U"123456789AbBGkRXzZ"sv.contains(letter)) return std::nullopt;
    reader_.take();
    reader_.take();
    switch (letter) {
      case 'A':
        return "\\A";
      case 'z':
        return "\\z";
      case 'Z':
        return line_end(false);
      case 'G':
        result_.uses_last_match = true;
        return "\\G(?=.*+$)";
      case 'R':
        return "\\r\\n|" + spelled_set(reader_.shorthand('v'));
      case 'X':
        return "\\X";
      case 'b':
      case 'B':
        return word_boundary(letter == 'b');
      case 'k':
        return named_reference();
      default:
        return numbered_reference(letter - '0');
    }
  }

  std::string line_start() {
    if (ascii_lines_) return "\\A(?!\\z)";
    if (flags().unix_lines) return R"((?<![^\n])(?!\z))";
    return R"((?<![^\n\r\x85\x{2028}\x{2029}])(?!\z|(?<=\r)\n))";
  }

  std::string line_end(bool of_any_line) {
    if (ascii_lines_) return "\\z";
    const std::string_view ending = flags().unix_lines ? "\\n" : R"(\r\n|[\r\x85\x{2028}\x{2029}]|(?<!\r)\n)";
    return formatted("(?=\\z|(?:{}){})", ending, of_any_line ? "" : "\\z");
  }

  std::string word_boundary(bool wanted) {
    if (wanted && reader_.peek() == '{' && reader_.peek_second() == 'g') reader_.refuse("\\b{g} is not supported");
    if (ascii_lines_) return wanted ? "\\b" : "\\B";
    // An accent belongs to the word if it sits on a letter or a digit.
    const std::string word = spelled_set(reader_.shorthand('w'));
    const std::string before = formatted(R"((?<={})|(?<=\p{{Mn}})(?<=[\p{{L}}\p{{Nd}}]\p{{Mn}}{{1,30}}))", word);
    const std::string after = formatted(R"({}|\p{{Mn}}(?<=[\p{{L}}\p{{Nd}}]\p{{Mn}}{{1,30}}))", word);
    return formatted("(?(?={0})(?{2}{1})|(?{3}{1}))", before, after, wanted ? '!' : '=', wanted ? '=' : '!');
  }

  std::string reference(std::size_t group) {
    highest_reference_ = std::max(highest_reference_, group);
    return formatted("{}\\g{{{}}}", flags().any_case ? "(?i)" : "", group);
  }

  std::string numbered_reference(std::size_t group) {
    while (is_ascii_digit(reader_.peek()) && (group * 10) + (reader_.peek() - '0') <= result_.groups)
      group = (group * 10) + (reader_.take() - '0');
    return reference(group);
  }

  std::string named_reference() {
    if (!reader_.take('<')) reader_.refuse("no '<' follows \\k");
    const std::string name = group_name();
    const auto found = result_.named_groups.find(name);
    if (found == result_.named_groups.end()) reader_.refuse(formatted("no earlier group is named '{}'", name));
    return reference(found->second);
  }

  std::string group_name() {
    const std::string name = reader_.take_until('>');
    const auto is_plain = [](char byte) { return is_ascii_alphanumeric(code_of(byte)); };
    if (name.empty() || !is_ascii_letter(code_of(name[0])) || !std::ranges::all_of(name, is_plain)) {
      reader_.refuse(formatted("a group's name is a letter, then letters and digits, unlike '{}'", printable(name)));
    }
    return name;
  }

  bool group(int depth) {
    if (depth > PatternReader::deepest_nesting)
      reader_.refuse(formatted("groups nest more than {} deep", PatternReader::deepest_nesting));
    const PatternReader::Flags outer_flags = flags();
    const bool was_behind = is_behind_;
    std::string opening = "(";
    if (!reader_.take('?')) {
      ++result_.groups;
    } else if (const bool angled = reader_.take('<');
               reader_.peek() == '=' || reader_.peek() == '!' || (!angled && reader_.peek() == '>')) {
      if (reader_.peek() != '>') is_behind_ = angled;
      result_.needs_interpreter |= was_behind && !is_behind_;
      opening = formatted("(?{}{}", angled ? "<" : "", static_cast<char>(reader_.take()));
    } else if (angled) {
      if (!result_.named_groups.emplace(group_name(), ++result_.groups).second)
        reader_.refuse("two groups have the same name");
    } else {
      change_flags();
      if (reader_.take(')')) return false;
      if (!reader_.take(':')) reader_.refuse("'(?' starts nothing that Java's patterns have");
      opening = "(?:";
    }
    is_plain_ = false;
    out() += opening;
    alternatives(depth);
    if (!reader_.take(')')) reader_.refuse("a '(' is not closed");
    out() += ')';
    flags() = outer_flags;
    is_behind_ = was_behind;
    return true;
  }

  void change_flags() {
    using Flags = PatternReader::Flags;
    constexpr std::array members{&Flags::any_case,        &Flags::unix_lines,   &Flags::multiline,
                                 &Flags::dot_matches_all, &Flags::unicode_case, &Flags::comments,
                                 &Flags::unicode_classes};
    for (bool setting = true;;) {
      if (setting && reader_.take('-')) setting = false;
      if (reader_.peek() == 'c') reader_.refuse("the flag (?c) is not supported");
      const std::size_t index = U"idmsuxU"sv.find(reader_.peek());
      if (index == std::u32string_view::npos) return;
      if (reader_.take() == 'U') flags().unicode_case = setting;
      flags().*members[index] = setting;
    }
  }

  std::optional<std::size_t> count() {
    constexpr std::size_t largest = 65535;
    std::optional<std::size_t> number;
    while (is_ascii_digit(reader_.peek())) {
      number = (number.value_or(0) * 10) + (reader_.take() - '0');
      if (number > largest) reader_.refuse(formatted("a count is above {}", largest));
    }
    return number;
  }

  void repetition() {
    std::optional<std::size_t> fewest = 0;
    std::optional<std::size_t> most;
    if (reader_.take('+')) {
      fewest = 1;
    } else if (reader_.take('?')) {
      most = 1;
    } else if (reader_.take('{')) {
      fewest = count();
      most = reader_.take(',') ? count() : fewest;
      if (!fewest || !reader_.take('}'))
        reader_.refuse("a '{' starts no count\n  hint: in a string literal, a plain { is written \\\\{");
      if (most && most < fewest) reader_.refuse("a count's range ends before it starts");
    } else if (!reader_.take('*')) {
      return;
    }
    if (is_behind_ && !most) {
      most = std::max(*fewest, longest_repetition_behind);
      result_.longest_subject = longest_repetition_behind;
    }
    out() += formatted("{{{},{}}}", *fewest, most ? std::to_string(*most) : "");
    if (reader_.peek() == '?' || reader_.peek() == '+') out() += static_cast<char>(reader_.take());
    is_plain_ = false;
  }

  PatternReader reader_;
  bool ascii_lines_;
  CharacterSet alphabet_;
  Translation result_;
  Buffer plain_text_;
  bool is_plain_ = true;
  bool is_behind_ = false;
  std::size_t highest_reference_ = 0;
};

}  // namespace

Translation translate_pattern(std::string_view java_pattern, Subjects subjects) {
  return Translator(java_pattern, subjects).translate();
}

}  // namespace rowpipe
