#include "cli/job_flags.hpp"

#include <CLI/CLI.hpp>

#include "base/error.hpp"
#include "base/secrets.hpp"
#include "places/path.hpp"
#include "plan/own_settings.hpp"

namespace rowpipe {

void add_job_flags(CLI::App& app, plan::JobOptions& options) {
  for (const plan::OwnSetting& setting : plan::own_settings()) {
    const std::string flag = formatted("--{}", setting.flag);
    const auto set = [&options, &setting, flag](const std::string& text) { setting.set(options, text, flag); };
    if (setting.value.empty()) {
      app.add_flag_callback(flag, [set] { set("true"); }, std::string(setting.help));
    } else {
      app.add_option_function<std::string>(flag == "--jobs" ? "-j," + flag : flag, set, std::string(setting.help))
          ->type_name(std::string(setting.value));
    }
  }
  app.add_option_function<std::vector<std::string>>(
         "--mount", [](const std::vector<std::string>& mappings) { std::ranges::for_each(mappings, places::mount); },
         "Use a folder in place of a prefix, as in hdfs://nn/data=./data")
      ->allow_extra_args(false)
      ->type_name("PREFIX=DIR");
  app.add_option_function<std::string>(
         "--master",
         [&options](const std::string& master) {
           if (master.empty()) throw Error("--master needs a value, such as spark://host:7077 or local");
           options.master = master == "local" ? "" : master;
         },
         "A Spark cluster to run on, such as spark://host:7077 (default: local, which is this machine)")
      ->type_name("URL");
  if (app.get_option_no_throw("--conf") != nullptr) return;
  app.add_option_function<std::vector<std::string>>(
         "--conf",
         [&options](const std::vector<std::string>& settings) {
           for (const std::string& setting : settings) add_spark_setting(options, setting);
         },
         "A setting for Spark, as for spark-submit")
      ->allow_extra_args(false)
      ->type_name("NAME=VALUE");
}

void add_spark_setting(plan::JobOptions& options, const std::string& setting) {
  const std::size_t equals = setting.find('=');
  if (!setting.starts_with("spark.") || equals == std::string::npos) {
    throw Error("--conf takes a setting of Spark's, as in spark.cores.max=100, not \"{}\"",
                printable(setting.substr(0, equals)));
  }
  if (is_secret(setting.substr(0, equals))) remember_secret(setting.substr(equals + 1));
  options.spark_settings.push_back(setting);
}

}  // namespace rowpipe
