#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace rowpipe::java {

/// The generations of Hive between which compiled functions may break, oldest first.
enum class HiveVersion : std::uint8_t { v2_3, v3_1, v4 };
inline constexpr std::array all_hive_versions{HiveVersion::v2_3, HiveVersion::v3_1, HiveVersion::v4};

using HiveVersions = std::bitset<all_hive_versions.size()>;

HiveVersions set_of(std::initializer_list<HiveVersion> versions);

/// Keeps only those that are `wanted`, unless that would leave none.
void narrow(HiveVersions& versions, HiveVersions wanted);

/// "2.3", "3.1" or "4".
std::string_view name_of(HiveVersion version);

/// An Error names the option as `spelled`.
HiveVersion parse_hive_version(std::string_view text, std::string_view spelled);

}  // namespace rowpipe::java
