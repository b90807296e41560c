#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plan/resource.hpp"

namespace rowpipe {

/// What ADD has named. `kind` is "file", "archive" or "jar". A jar is not read until a Java function is used.
class AddedResources {
public:
  void add(std::string_view kind, const std::string& name);
  /// With no `names`, these two take all of the kind.
  void remove(std::string_view kind, std::span<const std::string> names);
  std::vector<std::string> list(std::string_view kind, std::span<const std::string> names) const;

  std::vector<plan::Resource> shipped() const;

private:
  struct Entry {
    std::string kind;
    std::string name;  ///< As it was written.
    plan::Resource resource;

    bool matches(std::string_view wanted_kind, std::span<const std::string> names) const;
  };
  std::vector<Entry> entries_;
};

}  // namespace rowpipe
