#pragma once

#include "cluster/messages.hpp"
#include "writes/snapshot.hpp"

namespace rowpipe::cluster {

/// All of a job's Setting but what is shipped or staged. Throws if the job has input that only this machine can read.
Setting setting_of(const plan::Job& job, const Snapshot& inputs);

/// In a task, while no other thread reads the environment: makes the process as the setting says.
void take_on(const Setting& setting);

}  // namespace rowpipe::cluster
