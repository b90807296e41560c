#include "cli/streaming/command.hpp"

#include <algorithm>
#include <cctype>
#include <chrono>

#include "base/log.hpp"
#include "cli/cli11.hpp"
#include "cli/job_flags.hpp"
#include "cli/report.hpp"
#include "cli/streaming/job_conf.hpp"
#include "cli/streaming/planner.hpp"
#include "cluster/cluster.hpp"
#include "exec/executor.hpp"
#include "plan/own_settings.hpp"

namespace rowpipe {
namespace {

using streaming::Arguments;
using Texts = std::vector<std::string>;

constexpr const char* hadoop_group = "Hadoop options";

std::pair<std::string, std::string> assignment(std::string_view text, std::string_view flag) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals == 0)
    throw Error("{} takes NAME=VALUE, not {}", flag, printable(text));
  return {std::string(trim(text.substr(0, equals))), std::string(text.substr(equals + 1))};
}

void set(Arguments& arguments, const std::pair<std::string, std::string>& property) {
  const auto& [name, value] = property;
  if (!plan::apply_own_setting(arguments.options, name, value) && name.starts_with("rowpipe.")) {
    throw Error("there is no setting {} for a streaming job", name);
  }
  arguments.settings.set(name, value);
}

/// Hadoop cuts the text at spaces. That is done here only if each piece is a variable, so that no value loses its end.
void add_variables(Arguments& arguments, const std::string& text) {
  const auto is_variable = [](std::string_view word) {
    const auto in_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
    return word.contains('=') && word[0] != '=' && std::ranges::all_of(word.substr(0, word.find('=')), in_name);
  };
  std::vector<std::string_view> words = split(text, ' ');
  if (!std::ranges::all_of(words, is_variable)) words = {text};
  for (const std::string_view word : words) {
    const auto [name, value] = assignment(word, "-cmdenv");
    arguments.options.environment[name] = value;
  }
}

/// Flags take effect in the order in which they are declared, so the later of two overrules the earlier.
class Flags {
public:
  Flags(CLI::App& app, Arguments& arguments) : app_(app), arguments_(arguments) {}

  void declare() {
    CLI::Option* const help = app_.get_help_ptr();
    const std::string usual_group = help->get_group();
    app_.option_defaults()->group(hadoop_group);
    declare_job();
    declare_settings();
    declare_leftovers();
    app_.option_defaults()->group(usual_group);
    app_.add_flag("-S,--silent", arguments_.options.silent, "Print no summary");
    app_.add_flag("--hadoop-log", arguments_.hadoop_log)->group("");
    add_job_flags(app_, arguments_.options);
  }

private:
  CLI::Option* value(const char* name, auto& target, const char* kind, const char* help) {
    return app_.add_option(name, target, help)->type_name(kind);
  }

  /// A flag that takes one value each time.
  CLI::Option* each(const char* name, const char* kind, const char* help,
                    const std::function<void(Arguments&, const std::string&)>& apply) {
    const auto apply_all = [&arguments = arguments_, apply](const Texts& texts) {
      for (const std::string& text : texts) apply(arguments, text);
    };
    return app_.add_option_function<Texts>(name, apply_all, help)->allow_extra_args(false)->type_name(kind);
  }

  void setting(const char* name, const char* kind, const char* help, const Texts& settings) {
    each(name, kind, help, [settings](Arguments& arguments, const std::string& text) {
      for (const std::string& setting : settings) arguments.settings.set(setting, text);
    });
  }

  void declare_job() {
    value("--input", arguments_.inputs, "PATH...", "Files, folders or globs; each file has a mapper of its own");
    value("--output", arguments_.output, "DIR", "A folder that does not exist yet");
    value("--mapper", arguments_.mapper, "CMD", "A command, which no shell reads");
    value("--combiner", arguments_.combiner, "CMD", "A reducer for the mappers' output, before the shuffle");
    value("--reducer", arguments_.reducer, "CMD", "A command, `aggregate` or NONE; with none, rows are only sorted");
    value("--files,--cacheFile", arguments_.files, "FILE[#NAME],...", "Put these in each task's folder");
    value("--archives,--cacheArchive", arguments_.archives, "FILE[#NAME],...", "Unpack these in each task's folder");
    value("--file", arguments_.packaged, "FILE...", "As -files");
    each("--cmdenv", "NAME=VALUE", "A variable for the scripts", add_variables);
    value("--inputformat", arguments_.input_format, "CLASS",
          "TextInputFormat, KeyValueTextInputFormat, NLineInputFormat or CombineTextInputFormat");
    value("--outputformat", arguments_.output_format, "CLASS", "TextOutputFormat or NullOutputFormat");
    app_.add_flag("--lazyOutput", arguments_.lazy_output, "Write no empty part files");
  }

  void declare_settings() {
    each("--conf,--additionalconfspec", "FILE", "Settings, in Hadoop's XML; or spark.NAME=VALUE, for a cluster",
         [](Arguments& arguments, const std::string& path) {
           if (path.starts_with("spark.") && path.contains('=')) return add_spark_setting(arguments.options, path);
           for (const auto& property : streaming::read_conf_file(path)) set(arguments, property);
         });
    setting("--fs,--dfs", "URL", "Where paths with no scheme are (default: this machine)", {"fs.defaultFS"});
    each("-D,--jobconf", "NAME=VALUE", "A setting, by its old or its new name",
         [](Arguments& arguments, const std::string& text) { set(arguments, assignment(text, "-D")); });
    setting("--numReduceTasks", "N", "How many reducers and part files (default: 1); 0 leaves out the shuffle",
            {"mapreduce.job.reduces"});
    setting("--partitioner", "CLASS", "HashPartitioner or KeyFieldBasedPartitioner", {"mapred.partitioner.class"});
    setting("--io", "text|keyonlytext|typedbytes|rawbytes", "What the scripts read and write",
            {"stream.map.input", "stream.map.output", "stream.reduce.input", "stream.reduce.output"});
  }

  /// These matter to a cluster or to Java.
  void declare_leftovers() {
    each("--libjars,--jt,--tokenCacheFile", "", "", [](Arguments&, const std::string&) {})->group("");
    app_.add_flag("--verbose,--debug,--background")->group("");
    each("--mapdebug,--reducedebug", "", "", [](Arguments&, const std::string& script) {
      log_line(formatted("rowpipe: warning: {} will not run, since a failure shows the task's stderr itself", script));
    })->group("");
    each("--inputreader", "", "", [](Arguments&, const std::string&) {
      throw Error("-inputreader is not supported: no Java runs in a streaming job");
    })->group("");
  }

  CLI::App& app_;
  Arguments& arguments_;
};

/// Gives Hadoop's flags their second dash.
void respell(const CLI::App& app, Texts& arguments) {
  for (bool is_value = false; std::string& word : arguments) {
    if (std::exchange(is_value, false) || !word.starts_with('-') || word == "-") continue;
    if (word == "-info") word = "-help";
    if (word.size() > 2 && word[1] != '-' && app.get_option_no_throw("-" + word) != nullptr) word.insert(0, "-");
    const CLI::Option* const option = app.get_option_no_throw(word);
    is_value = option != nullptr && option->get_items_expected_min() > 0;
  }
}

void log_as_hadoop(const JobCounters& counters) {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  std::string text = formatted("{:%F %T} INFO mapreduce.Job: Counters: {}", now, counters.size());
  for (const std::string* group = nullptr; const auto& [names, total] : counters) {
    if (group == nullptr || *group != names.first) text += "\n\t" + names.first;
    group = &names.first;
    text += formatted("\n\t\t{}={}", names.second, total);
  }
  log_line(text);
}

int run_streaming(const Arguments& arguments) {
  if (arguments.inputs.empty() || arguments.output.empty()) {
    throw Error("{} is required\n  hint: see rowpipe streaming --help",
                arguments.inputs.empty() ? "-input" : "-output");
  }
  try {
    return with_report_file(arguments.options.report, [&] {
      Cancellation cancellation;
      const JobCounters counters = run_job(streaming::plan_job(arguments), cluster::engine_for, cancellation);
      if (arguments.hadoop_log) log_as_hadoop(counters);
      return 0;
    });
  } catch (const streaming::LaunchError& error) {
    report(error);
    return streaming::LaunchError::status;
  }
}

}  // namespace

Subcommand streaming_command() {
  return {.name = "streaming",
          .summary = "Run a Hadoop Streaming job, with the arguments that its jar takes",
          .synopsis = "-input PATH... -output DIR [-mapper CMD] [-reducer CMD] [OPTIONS]",
          .notes = "The exit status is 5 if an input is missing or the output exists, and 1 for any other failure.",
          .examples = {{"Count words",
                        "rowpipe streaming -files map.py,reduce.py -input books -output counts -mapper map.py "
                        "-reducer reduce.py"},
                       {"Sort on two fields, and partition on the first",
                        "rowpipe streaming -D stream.num.map.output.key.fields=2 "
                        "-D mapreduce.partition.keypartitioner.options=-k1,1 -partitioner KeyFieldBasedPartitioner "
                        "-numReduceTasks 4 -input clicks -output sessions -mapper cat -reducer sessions.py"}},
          .declare = [](CLI::App& app) -> Subcommand::Action {
            const auto arguments = std::make_shared<Arguments>();
            Flags(app, *arguments).declare();
            return [arguments] { return run_streaming(*arguments); };
          },
          .respell = respell,
          .one_dash_group = hadoop_group};
}

}  // namespace rowpipe
