#pragma once

#include <map>
#include <stop_token>
#include <string>

namespace rowpipe::places {

using Settings = std::map<std::string, std::string>;

/// Puts a job's settings in force. Those of Hadoop's client, such as fs.s3a.* and dfs.*, count.
void configure(const Settings& settings);

/// Those that count, for another process to configure itself with.
Settings settings_in_force();

/// A data path as Hadoop reads it: if the job sets fs.defaultFS, one with no scheme is there, and a relative one is
/// below the user's home.
std::string qualified(std::string_view path);

/// From now on, transfers end when this is stopped.
void set_interrupt(std::stop_token token);

}  // namespace rowpipe::places
