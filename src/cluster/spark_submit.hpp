#pragma once

#include <string>
#include <vector>

#include "base/cancellation.hpp"
#include "base/file.hpp"
#include "plan/job_options.hpp"

/// What it takes to start a Spark application. What is made stays in the cache.
namespace rowpipe::cluster {

/// The user's spark-submit, with arguments up to the driver's jar.
std::vector<std::string> submit_command(const plan::JobOptions& options);

/// This program with all its files, as Installation.java expects them.
fs::path installation_archive(bool silent, const Cancellation& cancellation);

}  // namespace rowpipe::cluster
