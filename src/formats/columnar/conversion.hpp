#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "formats/columnar/cells.hpp"

namespace rowpipe::columnar {

/// For each wanted name, its place among a file's. One that is spelled the same wins over one in another case.
std::vector<std::optional<std::size_t>> match_names(std::span<const std::string> wanted,
                                                    std::span<const std::string> stored, bool by_position);

/// Says "holds ..., which does not fit ...", for the caller to say where.
class Misfit : public Error {
public:
  using Error::Error;
};

/// Reads values of the type that a file has as the type that its table has now.
class Conversion {
public:
  struct Rules {
    std::int64_t positional_levels = 0;  ///< In this many of the outermost levels, structs' fields match by position.
    bool exact = false;                  ///< A value that would change is a Misfit.
    bool widens_floats = false;          ///< A FLOAT stands for its exact value, and not for its shortest text.
    std::function<void(std::string_view)> on_unparsable;  ///< Given each text that is read as NULL, if it is set.
  };

  /// Nothing if the one cannot be read as the other.
  static std::optional<Conversion> between(const Type& stored, const Type& wanted, Rules rules);

  /// Whether each stored scalar is the wanted value as it stands.
  bool changes_nothing() const { return changes_nothing_; }

  /// Text that is not of the wanted type gives NULL, as in a text table. Throws Misfit for a number that the type
  /// cannot hold. The memory that `value` has is used again.
  void read(const Cells& cells, std::size_t row, Value& value) const;

private:
  void read_items(const Cells& cells, std::size_t row, Value::List& items) const;
  Value convert(const Value& value) const;

  Type stored_;
  Type wanted_;
  Rules rules_;
  bool changes_nothing_ = false;
  std::vector<Conversion> members_;
  std::size_t source_ = 0;  ///< Which member of the stored STRUCT, UNION, MAP or ARRAY around it this one reads.
};

}  // namespace rowpipe::columnar
