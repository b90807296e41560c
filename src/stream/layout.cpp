#include "stream/layout.hpp"

#include "base/error.hpp"

namespace rowpipe {

std::string AuditFinding::text() const {
  return formatted("{} {} {}; first: {}", subject, counted(count, noun), fault, example);
}

template <class Describe>
void Audit::note(Finding& finding, std::uint64_t count, std::string_view fault, Describe example) {
  if (strict_) throw Error("{} {}: {}\n  hint: this is an error under rowpipe.strict", subject_, fault, example());
  const std::scoped_lock lock(mutex_);
  if (finding.count == 0) finding.example = example();
  finding.count += count;
}

void Audit::ragged(std::uint64_t rows, std::string_view first_line, std::size_t fields, std::size_t expected) {
  const bool few = fields < expected;
  note(few ? missing_ : extra_, rows, few ? "a row with too few fields" : "a row with too many fields", [&] {
    return formatted("\"{}\" has {} for {}", printable(first_line), counted(fields, "field"),
                     counted(expected, "column"));
  });
}

void Audit::unparsable(const Column& column, std::string_view field) {
  if (field.empty() && !strict_) return;  // Many programs spell NULL so.
  note(unparsable_, 1, "a field of the wrong type",
       [&] { return formatted("\"{}\" for column {} {}", printable(field), column.name, to_string(column.type)); });
}

std::vector<AuditFinding> Audit::findings() const {
  const std::scoped_lock lock(mutex_);
  std::vector<AuditFinding> all;
  const auto add = [&](const Finding& finding, const char* noun, const char* fault) {
    if (finding.count > 0) all.emplace_back(subject_, noun, fault, finding.count, finding.example);
  };
  add(missing_, "row", "with too few fields, filled with NULL");
  add(extra_, "row", "with too many fields, the rest dropped");
  add(unparsable_, "field", "of the wrong type, read as NULL");
  return all;
}

}  // namespace rowpipe
