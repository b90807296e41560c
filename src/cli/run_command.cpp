#include "cli/run_command.hpp"

#include "cli/cli11.hpp"
#include "cli/job_flags.hpp"
#include "cli/report.hpp"
#include "cli/run_plan.hpp"
#include "cluster/cluster.hpp"
#include "exec/executor.hpp"

namespace rowpipe {
namespace {

void declare_input(CLI::App& app, RunArguments& arguments) {
  app.add_option("input", arguments.inputs,
                 "Files, folders or globs, of text, ORC or Parquet; none or - is standard input")
      ->type_name("PATH...");
  app.option_defaults()->group("Input");
  app.add_flag("--header", arguments.header, "Each file's first line names its columns; scripts do not see it");
  app.add_option("--skip-lines", arguments.skip_lines, "Pass over this many lines at the top of each file")
      ->type_name("N");
  app.add_option("--columns", arguments.columns, "Keep just these columns, in this order")->type_name("COLS");
  app.add_option("--delimiter", arguments.delimiter, "What separates fields, all through the job (default: tab)")
      ->type_name("CHAR");
  app.add_flag("--csv", arguments.csv, "Read and write quoted CSV; scripts see and print escaped TSV");
  app.add_option("--encoding", arguments.encoding, "The input's character set; scripts and output get UTF-8")
      ->type_name("NAME");
  app.add_flag("--escape-input", arguments.escape_input,
               R"(Send tabs, line ends and \ in ORC or Parquet as \t, \n, \r and \\)");
}

void declare_steps(CLI::App& app, RunArguments& arguments) {
  app.option_defaults()->group("Steps, in the order given");
  const auto step = [&](const char* name, const char* value, const char* help) {
    const auto note = [&arguments, name](const std::string& text) { arguments.steps.emplace_back(name, text); };
    app.add_option_function<std::string>(name, note, help)->trigger_on_parse()->type_name(value);
  };
  const auto switch_on = [&](const char* name, const char* help) {
    app.add_flag_callback(name, [&arguments, name] { arguments.steps.emplace_back(name); }, help)->trigger_on_parse();
  };
  step("--map", "CMD", "A shell command that each share of the rows goes through");
  step("--reduce", "CMD", "A shell command after a shuffle; alone, it means --cluster-by 1");
  step("--as", "NAMES", "Names for the columns that the script before it prints");
  step("--cluster-by", "COLS", "Both distribute and sort by these");
  step("--distribute-by", "COLS", "Rows that agree on these share a reducer");
  step("--sort-by", "COLS", "The order in which each reducer gets its rows");
  step("--combine", "CMD", "A partial reducer for each share, sorted, before the shuffle");
  switch_on("--per-key", "Start the reducer afresh for each key, and print the key before its lines");
  switch_on("--no-key", "With --per-key, print only the reducer's lines");
}

void declare(CLI::App& app, RunArguments& arguments) {
  declare_input(app, arguments);
  declare_steps(app, arguments);
  app.option_defaults()->group("What scripts get");
  const auto repeated = [&](const char* name, std::vector<std::string>& values, const char* value, const char* help) {
    app.add_option(name, values, help)->allow_extra_args(false)->type_name(value);
  };
  repeated("--file", arguments.files, "FILE", "Put this in each task's folder");
  repeated("--archive", arguments.archives, "FILE[#NAME]", "Unpack this in each task's folder");
  repeated("--env", arguments.variables, "NAME=VALUE", "Set a variable");
  app.option_defaults()->group("Output");
  app.add_option(
         "-o,--output", arguments.output,
         "A file, compressed if its suffix says so; with a trailing /, a folder of parts (default: standard output)")
      ->type_name("PATH");
  app.add_flag("--tsv-output", arguments.tsv_output, "With --csv, write the escaped TSV as it is");
  app.add_flag("-S,--silent", arguments.options.silent, "Print no summary");
  app.option_defaults()->group("Options");
  add_job_flags(app, arguments.options);
}

}  // namespace

Subcommand run_command() {
  return {
      .name = "run",
      .summary = "Run a job over lines of text, with no SQL: map, shuffle and reduce, each optional",
      .synopsis = "[PATH...] [--map CMD] [--reduce CMD] [OPTIONS]",
      .notes =
          "COLS are numbers from 1, ranges or names, as in 3,5-7,city. A key may have :num and :desc, as in "
          "city,amount:num:desc. Keys belong to the --reduce that follows them, or else to the last one.",
      .examples =
          {{"Run a script on every core", "rowpipe run logs/*.gz --map 'python3 parse.py' -o events.tsv.zst"},
           {"Count the rows of each city",
            "rowpipe run sales.csv --csv --header --cluster-by city --per-key --reduce 'wc -l'"},
           {"Give a reducer each user's rows in order of time",
            "rowpipe run clicks.tsv --distribute-by 1 --sort-by 1,2:num --reduce 'python3 sessions.py'"},
           {"Count words, and put the commonest first",
            R"(rowpipe run book.txt --map "tr -s ' ' '\n'" --cluster-by 1 --reduce ./count.py --sort-by 2:num:desc)"}},
      .declare = [](CLI::App& app) -> Subcommand::Action {
        const auto arguments = std::make_shared<RunArguments>();
        declare(app, *arguments);
        return [arguments] {
          return with_report_file(arguments->options.report, [&] {
            Cancellation cancellation;
            run_job(plan_run(*arguments), cluster::engine_for, cancellation);
            return 0;
          });
        };
      }};
}

}  // namespace rowpipe
