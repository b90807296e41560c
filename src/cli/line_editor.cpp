#include "cli/line_editor.hpp"

#include <histedit.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/secrets.hpp"
#include "base/shared_library.hpp"
#include "cli/report.hpp"
#include "hiveql/syntax/lexer.hpp"

namespace rowpipe {
namespace {

struct Api {
  SharedLibrary library{"libedit.so.0"};
  ROWPIPE_IMPORT(library, el_init);
  ROWPIPE_IMPORT(library, el_end);
  ROWPIPE_IMPORT(library, el_set);
  ROWPIPE_IMPORT(library, el_get);
  ROWPIPE_IMPORT(library, el_gets);
  ROWPIPE_IMPORT(library, el_line);
  ROWPIPE_IMPORT(library, el_insertstr);
  ROWPIPE_IMPORT(library, el_resize);
  ROWPIPE_IMPORT(library, history_init);
  ROWPIPE_IMPORT(library, history_end);
  ROWPIPE_IMPORT(library, history);
};

const Api& api() {
  static const Api loaded;
  return loaded;
}

/// Makes this thread's text UTF-8, as HiveQL is, while libedit works.
class Utf8Locale {
public:
  Utf8Locale() : previous_(::uselocale(utf8())) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { ::uselocale(previous_); }

private:
  static locale_t utf8() {
    static auto* const locale = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return locale;
  }
  locale_t previous_;
};

/// Our ncurses knows only the terminals in .deps, and the machine's are named to it by a variable that scripts should
/// not see. No job runs yet, so no other thread reads the environment.
EditLine* start_editor() {
  // NOLINTBEGIN(concurrency-mt-unsafe)
  const bool given = std::getenv("TERMINFO_DIRS") != nullptr;
  ::setenv("TERMINFO_DIRS", "/etc/terminfo:/lib/terminfo:/usr/share/terminfo", 0);
  EditLine* editor = api().el_init("rowpipe", stdin, stderr, stderr);
  if (!given) ::unsetenv("TERMINFO_DIRS");
  // NOLINTEND(concurrency-mt-unsafe)
  return editor;
}

bool more_input_waits() {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  return ::poll(&input, 1, 0) > 0;
}

}  // namespace

struct LineEditor::State {
  fs::path history_file;
  std::function<std::vector<std::string>()> words;
  std::unique_ptr<History, void (*)(History*)> history{api().history_init(), api().history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor{start_editor(), api().el_end};
  HistEvent event{};
  std::string prompt;
  bool interrupted = false;

  static State& of(EditLine* editor) {
    void* state = nullptr;
    api().el_get(editor, EL_CLIENTDATA, &state);
    return *static_cast<State*>(state);
  }

  static char* on_prompt(EditLine* editor) { return of(editor).prompt.data(); }

  static unsigned char on_interrupt(EditLine* editor, int /*key*/) {
    of(editor).interrupted = true;
    return CC_EOF;
  }

  static unsigned char on_tab(EditLine* editor, int /*key*/) {
    try {
      return of(editor).complete();
    } catch (const std::exception& error) {
      report(error);
      return CC_REDISPLAY;
    }
  }

  unsigned char insert(const std::string& text) const {
    api().el_insertstr(editor.get(), text.c_str());
    return CC_REFRESH;
  }

  unsigned char complete() const {
    const LineInfo* line = api().el_line(editor.get());
    const char* start = line->cursor;
    while (start > line->buffer && is_word_byte(start[-1])) --start;
    const std::string typed(start, line->cursor);
    if (typed.empty() || more_input_waits()) return insert("\t");  // Indentation, or pasted text.

    const std::string prefix = to_lower(typed);
    std::set<std::string> choices;
    for (const std::string& word : words()) {
      if (word.starts_with(prefix)) choices.insert(word);
    }
    if (choices.empty()) return CC_ERROR;
    const std::string& first = *choices.begin();
    const std::string common(first.begin(), std::ranges::mismatch(first, *choices.rbegin()).in1);
    if (const std::string added = common.substr(prefix.size()); !added.empty()) {
      return insert(typed != prefix && typed == to_upper(typed) ? to_upper(added) : added);
    }
    log_line("\n" + join(std::vector(choices.begin(), choices.end()), "  "));
    return CC_REDISPLAY;
  }
};

LineEditor::LineEditor(fs::path history_file, std::function<std::vector<std::string>()> words) {
  constexpr int history_entries = 2000;
  const Utf8Locale locale;
  state_ = std::make_unique<State>(std::move(history_file), std::move(words));
  if (!state_->editor || !state_->history) throw Error("cannot start the line editor");
  api().history(state_->history.get(), &state_->event, H_SETSIZE, history_entries);
  api().history(state_->history.get(), &state_->event, H_SETUNIQUE, 1);
  api().history(state_->history.get(), &state_->event, H_LOAD, state_->history_file.c_str());
  const auto set = [&](int option, auto... values) { api().el_set(state_->editor.get(), option, values...); };
  set(EL_CLIENTDATA, state_.get());
  set(EL_EDITOR, "emacs");
  set(EL_PROMPT, &State::on_prompt);
  set(EL_HIST, api().history, state_->history.get());
  set(EL_ADDFN, "complete", "Complete a word", &State::on_tab);
  set(EL_ADDFN, "interrupt", "Abandon the statement", &State::on_interrupt);
  set(EL_SETTY, "-d", "-intr", nullptr);  // While a line is edited, Ctrl-C is a key and no signal.
  set(EL_BIND, "^I", "complete", nullptr);
  set(EL_BIND, "^C", "interrupt", nullptr);
  set(EL_BIND, "^R", "em-inc-search-prev", nullptr);
  set(EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  set(EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
}

LineEditor::~LineEditor() = default;

LineEditor::Input LineEditor::read(std::string prompt) {
  const Utf8Locale locale;
  state_->prompt = std::move(prompt);
  api().el_resize(state_->editor.get());
  int count = 0;
  const char* line = api().el_gets(state_->editor.get(), &count);
  if (std::exchange(state_->interrupted, false)) return {Input::Kind::interrupt};
  if (line == nullptr) return {Input::Kind::end};
  std::string text = line;
  if (text.ends_with('\n')) text.pop_back();
  return {.text = std::move(text)};
}

void LineEditor::remember(const std::string& entry) {
  if (without_secrets(entry) != entry) return;
  const Utf8Locale locale;
  std::error_code read_only;
  fs::create_directories(state_->history_file.parent_path(), read_only);
  api().history(state_->history.get(), &state_->event, H_ENTER, entry.c_str());
  api().history(state_->history.get(), &state_->event, H_SAVE, state_->history_file.c_str());
}

}  // namespace rowpipe
