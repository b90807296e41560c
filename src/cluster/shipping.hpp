#pragma once

#include <map>

#include "cluster/driver.hpp"
#include "cluster/messages.hpp"
#include "resources/archive_cache.hpp"

/// The files that scripts and functions need, on their way to the workers.
namespace rowpipe::cluster {

/// Ships the job's files and Python environments, building those that it lacks, and notes them in the setting.
void ship_files(const plan::Job& job, Setting& setting, Driver& driver, JobContext& context);

/// On a worker: the shipped files, for as long as it lives.
class Delivery {
public:
  /// Spark has put its files in `arrived`, and `own` lasts as long as they do. The stage's paths and variables become
  /// the worker's.
  Delivery(Stage& stage, fs::path arrived, fs::path own, Cancellation& cancellation);

private:
  fs::path unwrap(const Shipment& shipment);
  fs::path link_into(const fs::path& folder, const Shipment& shipment) const;

  fs::path arrived_;
  fs::path own_;
  Cancellation& cancellation_;
  std::map<std::string, resources::ArchiveLease> folders_;
};

}  // namespace rowpipe::cluster
