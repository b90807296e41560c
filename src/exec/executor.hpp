#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "base/cancellation.hpp"
#include "plan/plan.hpp"

namespace rowpipe {

class Engine;
struct EngineParts;
class Transaction;

using EngineMaker = std::unique_ptr<Engine> (*)(const EngineParts&);

/// Receives what a plan::Print prints: its header, then blocks of whole lines, in order. Calls never overlap.
using Printer = std::function<void(std::string_view)>;

/// The totals of scripts' counters, by group and name.
using JobCounters = std::map<std::pair<std::string, std::string>, std::int64_t>;

/// What becomes of a sample's rows for files and folders. Only those that will be thrown away may be written.
enum class Trial : std::uint8_t { print, write };

/// Runs a job to its end, logs its warnings and summary, and throws the first cause if it fails.
/// With no `printer`, rows go to standard output. With a `transaction`, outputs are only staged in it, for the
/// caller to commit.
JobCounters run_job(const plan::Job& planned, EngineMaker make_engine, Cancellation& cancellation,
                    const Printer& printer = {}, Transaction* transaction = nullptr, Trial trial = Trial::print);

}  // namespace rowpipe
