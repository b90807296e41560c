#include "text/regex/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>

#include "base/error.hpp"
#include "base/shared_library.hpp"
#include "codec/utf8.hpp"
#include "text/bytes.hpp"

namespace rowpipe {
namespace {

/// A second or so of backtracking from one place in the text.
constexpr std::uint32_t most_steps = 200'000'000;
constexpr std::size_t largest_stack = std::size_t{64} << 20U;

struct Pcre2 {
  SharedLibrary library{"libpcre2-8.so.0"};
  ROWPIPE_IMPORT(library, pcre2_code_free_8);
  ROWPIPE_IMPORT(library, pcre2_compile_8);
  ROWPIPE_IMPORT(library, pcre2_compile_context_create_8);
  ROWPIPE_IMPORT(library, pcre2_compile_context_free_8);
  ROWPIPE_IMPORT(library, pcre2_get_error_message_8);
  ROWPIPE_IMPORT(library, pcre2_get_ovector_pointer_8);
  ROWPIPE_IMPORT(library, pcre2_jit_compile_8);
  ROWPIPE_IMPORT(library, pcre2_jit_match_8);
  ROWPIPE_IMPORT(library, pcre2_jit_stack_assign_8);
  ROWPIPE_IMPORT(library, pcre2_jit_stack_create_8);
  ROWPIPE_IMPORT(library, pcre2_jit_stack_free_8);
  ROWPIPE_IMPORT(library, pcre2_match_8);
  ROWPIPE_IMPORT(library, pcre2_match_context_create_8);
  ROWPIPE_IMPORT(library, pcre2_match_context_free_8);
  ROWPIPE_IMPORT(library, pcre2_match_data_create_8);
  ROWPIPE_IMPORT(library, pcre2_match_data_free_8);
  ROWPIPE_IMPORT(library, pcre2_set_heap_limit_8);
  ROWPIPE_IMPORT(library, pcre2_set_match_limit_8);
  ROWPIPE_IMPORT(library, pcre2_set_max_varlookbehind_8);
  ROWPIPE_IMPORT(library, pcre2_set_parens_nest_limit_8);
};

const Pcre2& pcre2() {
  static const Pcre2 loaded;
  return loaded;
}

const PCRE2_UCHAR* units(std::string_view text) {
  return reinterpret_cast<const PCRE2_UCHAR*>(text.empty() ? "" : text.data());
}

std::string describe(int error) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2().pcre2_get_error_message_8(error, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

/// Every pattern on a thread shares one stack, of which only the part in use takes memory.
pcre2_jit_stack* stack_of_thread(void* /*unused*/) {
  thread_local const LibraryHandle<pcre2_jit_stack> stack(
      pcre2().pcre2_jit_stack_create_8(std::size_t{32} << 10U, largest_stack, nullptr), pcre2().pcre2_jit_stack_free_8);
  return stack.get();
}

}  // namespace

class Regex::Engine {
public:
  Engine(std::string_view pattern, const Translation& for_ascii)
      : pattern_(pattern),
        longest_subject_(for_ascii.longest_subject),
        uses_last_match_(for_ascii.uses_last_match),
        jit_(!for_ascii.needs_interpreter),
        ascii_code_(compile(for_ascii.pattern, 0)),
        match_(api_.pcre2_match_data_create_8(static_cast<std::uint32_t>(for_ascii.groups + 1), nullptr),
               api_.pcre2_match_data_free_8),
        offsets_(api_.pcre2_get_ovector_pointer_8(match_.get())) {
    api_.pcre2_set_match_limit_8(context_.get(), most_steps);
    api_.pcre2_set_heap_limit_8(context_.get(), largest_stack >> 10U);
    api_.pcre2_jit_stack_assign_8(context_.get(), stack_of_thread, nullptr);
  }

  bool find_first(std::string_view text) {
    subject_ = text;
    origins_.clear();
    code_ = ascii_code_.get();
    if (!is_ascii_line(text)) prepare_for_utf8();
    if (text.size() > longest_subject_ && utf8_length(text) > longest_subject_) {
      throw Error(
          "the pattern '{}' looks behind without a bound, so it takes texts of up to {} characters\n  hint: give it "
          "one, such as {{0,100}}",
          printable(pattern_), longest_subject_);
    }
    return find(0, 0);
  }

  bool find_next() {
    const std::size_t end = offsets_[1];
    if (end > offsets_[0]) return find(end, 0);
    // Java goes on one character later, yet a look-behind still finds \G here.
    if (uses_last_match_ && find(end, PCRE2_NOTEMPTY_ATSTART) && offsets_[0] > end) return true;
    return end < subject_.size() && find(end + first_character(subject_.substr(end)).size, PCRE2_NOTEOL);
  }

  bool took_part(std::size_t group) const { return group < groups_set_ && offsets_[2 * group] != PCRE2_UNSET; }
  /// Where a group starts (2n) or ends (2n + 1) in the text.
  std::size_t offset(std::size_t index) const { return origins_.empty() ? offsets_[index] : origins_[offsets_[index]]; }

private:
  LibraryHandle<pcre2_code> compile(std::string_view translated, std::uint32_t options) {
    const LibraryHandle<pcre2_compile_context> context(api_.pcre2_compile_context_create_8(nullptr),
                                                       api_.pcre2_compile_context_free_8);
    api_.pcre2_set_max_varlookbehind_8(context.get(), UINT16_MAX);
    api_.pcre2_set_parens_nest_limit_8(context.get(), UINT8_MAX);
    int error = 0;
    std::size_t where = 0;
    LibraryHandle<pcre2_code> code(
        api_.pcre2_compile_8(units(translated), translated.size(), options | PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY,
                             &error, &where, context.get()),
        api_.pcre2_code_free_8);
    if (!code) throw Error("cannot compile the pattern '{}': {}", printable(pattern_), describe(error));
    jit_ = jit_ && api_.pcre2_jit_compile_8(code.get(), PCRE2_JIT_COMPLETE) == 0;  // A system may forbid it.
    return code;
  }

  void prepare_for_utf8() {
    if (!utf8_code_) utf8_code_ = compile(translate_pattern(pattern_, Subjects::utf8).pattern, PCRE2_UTF);
    code_ = utf8_code_.get();
    if (is_utf8(subject_)) return;
    repaired_.clear();
    std::uint32_t origin = 0;
    for_each_character(subject_, [&](char32_t code, std::string_view bytes) {
      append_character(repaired_, code);
      origins_.resize(repaired_.size(), origin);
      origin += static_cast<std::uint32_t>(bytes.size());
    });
    origins_.push_back(origin);
    subject_ = repaired_.view();
  }

  bool find(std::size_t from, std::uint32_t options) {
    const auto match = jit_ ? api_.pcre2_jit_match_8 : api_.pcre2_match_8;
    const int result = match(code_, units(subject_), subject_.size(), from, options | PCRE2_NO_UTF_CHECK, match_.get(),
                             context_.get());
    if (result == PCRE2_ERROR_NOMATCH) return false;
    if (result < 0) {
      throw Error(
          "the pattern '{}' backtracks too much on '{}'\n  hint: avoid a repetition inside another, or make it "
          "possessive, as in (a++)*+",
          printable(pattern_), printable(subject_));
    }
    // 0 means that the groups added for dangling references found no room.
    groups_set_ = result == 0 ? SIZE_MAX : static_cast<std::size_t>(result);
    return true;
  }

  const Pcre2& api_ = pcre2();
  std::string pattern_;
  std::size_t longest_subject_;
  bool uses_last_match_;
  bool jit_;
  LibraryHandle<pcre2_code> ascii_code_;
  LibraryHandle<pcre2_code> utf8_code_{nullptr, api_.pcre2_code_free_8};
  LibraryHandle<pcre2_match_context> context_{api_.pcre2_match_context_create_8(nullptr),
                                              api_.pcre2_match_context_free_8};
  LibraryHandle<pcre2_match_data> match_;
  const std::size_t* offsets_;
  std::size_t groups_set_ = 0;

  const pcre2_code* code_ = nullptr;
  std::string_view subject_;
  Buffer repaired_;
  std::vector<std::uint32_t> origins_;  ///< For each byte of a repaired subject, where it came from.
};

Regex::Regex(std::string_view pattern) : translation_(translate_pattern(pattern, Subjects::ascii_lines)) {
  if (!translation_.plain_text) engine_ = std::make_unique<Engine>(pattern, translation_);
}

Regex::Regex(Regex&&) noexcept = default;
Regex::~Regex() = default;

std::optional<std::size_t> Regex::group_named(std::string_view name) const {
  const auto found = translation_.named_groups.find(name);
  if (found == translation_.named_groups.end()) return std::nullopt;
  return found->second;
}

bool Regex::find_first(std::string_view text) {
  text_ = text;
  return engine_ ? keep_match(engine_->find_first(text)) : find_plain(0);
}

bool Regex::find_next() { return engine_ ? keep_match(engine_->find_next()) : find_plain(end_); }

bool Regex::find_plain(std::size_t from) {
  start_ = find_bytes(text_, *translation_.plain_text, from);
  end_ = start_ + translation_.plain_text->size();
  return start_ != std::string_view::npos;
}

bool Regex::keep_match(bool found) {
  if (found) {
    start_ = engine_->offset(0);
    end_ = engine_->offset(1);
  }
  return found;
}

std::optional<std::string_view> Regex::group(std::size_t number) const {
  if (number == 0) return match();
  if (!engine_->took_part(number)) return std::nullopt;
  const std::size_t start = engine_->offset(2 * number);
  return text_.substr(start, engine_->offset((2 * number) + 1) - start);
}

Replacement::Replacement(std::string_view text) : spelling_(text), pieces_(1) {
  while (!text.empty() && fault_.empty()) {
    Piece& piece = pieces_.back();
    if (text.front() != '$') {
      if (text == "\\") fault_ = "ends with a backslash";
      if (text.size() > 1 && text.front() == '\\') text.remove_prefix(1);
      piece.text += text.front();
      text.remove_prefix(1);
      continue;
    }
    piece.is_name = text.starts_with("${") && text.contains('}');
    text.remove_prefix(piece.is_name ? 2 : 1);
    piece.reference = text.substr(0, piece.is_name ? text.find('}') : text.find_first_not_of("0123456789"));
    if (piece.reference.empty())
      fault_ = "has a '$' that names no group\n  hint: in a string literal, a plain $ is written \\\\$";
    text.remove_prefix(piece.reference.size() + (piece.is_name ? 1 : 0));
    pieces_.emplace_back();
  }
}

void Replacement::append_group(Buffer& out, const Regex& regex, const Piece& piece) const {
  std::string_view rest;
  std::size_t number = 0;
  if (piece.is_name) {
    number = regex.group_named(piece.reference).value_or(SIZE_MAX);
  } else {
    rest = piece.reference;
    const auto extended = [&] { return (number * 10) + static_cast<std::size_t>(rest.front() - '0'); };
    for (bool is_first = true; !rest.empty() && (is_first || extended() <= regex.groups()); is_first = false) {
      number = extended();
      rest.remove_prefix(1);
    }
  }
  if (number > regex.groups())
    throw Error("the replacement '{}' names a group that the pattern lacks", printable(spelling_));
  out.append(regex.group(number).value_or(""));
  if (!rest.empty()) out.append(rest);
}

void Replacement::append_replaced(Buffer& out, Regex& regex, std::string_view text) const {
  const std::size_t start = out.size();
  std::size_t from = 0;
  for (bool found = regex.find_first(text); found; found = regex.find_next()) {
    if (!fault_.empty()) throw Error("the replacement '{}' {}", printable(spelling_), fault_);
    out.append(text.substr(from, regex.match_start() - from));
    for (const Piece& piece : pieces_) {
      if (!piece.text.empty()) out.append(piece.text);
      if (!piece.reference.empty()) append_group(out, regex, piece);
      check_string_size(out.size() - start);
    }
    from = regex.match_end();
  }
  out.append(text.substr(from));
}

}  // namespace rowpipe
