#pragma once

#include "java/hive_version.hpp"
#include "plan/fragment.hpp"

namespace rowpipe::hosts {

/// The Hive that a Java function runs on. java::runtime_files() lists what another machine needs for it.
java::HiveVersion hive_version_for(const plan::UserFunction& function, const plan::QueryContext& context);

}  // namespace rowpipe::hosts
