#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "codec/text_format.hpp"
#include "codec/type.hpp"

namespace rowpipe {

/// How often one kind of fault was seen. Those that agree in all but count and example add up.
struct AuditFinding {
  std::string subject;
  std::string noun;
  std::string fault;
  std::uint64_t count = 0;
  std::string example;

  std::string text() const;
};

/// Counts the faults in a script's output that Hive passes over in silence. Any thread may report.
class Audit {
public:
  /// Under `strict`, the first fault is thrown as an Error.
  Audit(std::string subject, bool strict) : subject_(std::move(subject)), strict_(strict) {}

  void ragged(std::uint64_t rows, std::string_view first_line, std::size_t fields, std::size_t expected);
  /// Call for a field that is not the NULL marker and yet gave NULL.
  void unparsable(const Column& column, std::string_view field);

  std::vector<AuditFinding> findings() const;

private:
  struct Finding {
    std::uint64_t count = 0;
    std::string example;
  };
  template <class Describe>
  void note(Finding& finding, std::uint64_t count, std::string_view fault, Describe example);

  std::string subject_;
  bool strict_;
  mutable std::mutex mutex_;
  Finding missing_;
  Finding extra_;
  Finding unparsable_;
};

/// What the lines of a stream hold.
struct Layout {
  Schema schema;
  TextFormat format;
  /// We wrote the lines: each has all its fields, and each field is the text that we would write for its value.
  bool clean = false;
  std::shared_ptr<Audit> audit;  ///< Set for a script's output.
};

}  // namespace rowpipe
