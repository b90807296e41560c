#include <algorithm>
#include <charconv>

#include "base/error.hpp"
#include "base/secrets.hpp"
#include "hosts/remote_module.hpp"
#include "modules/rpc/channel.hpp"
#include "modules/rpc/messages.hpp"

namespace rowpipe::rpc {
namespace {

using functions::ColumnView;

/// CREATE FUNCTION has checked its range.
std::size_t number_property(const plan::UserFunction& function, const std::string& name, std::size_t usual) {
  const auto found = function.properties.find(name);
  return found == function.properties.end() ? usual : std::stoul(found->second);
}

std::string address_of(const plan::UserFunction& function) {
  const std::string_view address =
      function.properties.at(function.properties.contains("file") ? "file" : "object_file");
  const std::size_t colon = address.rfind(':');
  const std::string_view digits = address.substr(colon + 1);
  std::uint16_t port = 0;
  if (colon == 0 || colon == std::string_view::npos || address.find_first_of("/@?#%, ") != std::string_view::npos ||
      std::from_chars(digits.begin(), digits.end(), port).ptr != digits.end() || port == 0) {
    throw Error("the address of the remote function {} must be HOST:PORT, not \"{}\"", function.name,
                printable(without_secrets(address)));
  }
  return std::string(address);
}

/// One remote function. Its copies share a connection.
class Service {
public:
  explicit Service(const plan::UserFunction& function)
      : name_(function.name),
        symbol_(function.symbol),
        address_(address_of(function)),
        signature_(function.signature.value_or({})),
        batch_size_(number_property(function, "batch_size", 512)),
        in_flight_(number_property(function, "calls_in_flight", 4)),
        channel_(address_, std::chrono::milliseconds(number_property(function, "timeout_ms", 60'000))) {}

  void check(const std::stop_token& stop) const {
    naming_failures([&] {
      require_arguments(signature_.parameters.size());
      const std::string request = check_request(symbol_, signature_);
      read_check_reply(channel_.call("/doris.PFunctionService/check_fn", {&request, 1}, 1, stop).front());
    });
  }

  void call(std::span<const ColumnView> arguments, std::size_t rows, functions::ColumnBuilder& out,
            const std::stop_token& stop) const {
    naming_failures([&] {
      require_arguments(arguments.size());
      const std::vector<RowRange> batches = cut(arguments, rows);
      std::vector<std::string> requests;
      requests.reserve(batches.size());
      for (const RowRange batch : batches) requests.push_back(call_request(symbol_, arguments, batch));
      const auto replies = channel_.call("/doris.PFunctionService/fn_call", requests, in_flight_, stop);
      for (std::size_t index = 0; index < batches.size(); ++index) {
        read_call_reply(replies[index], signature_.result, batches[index].count, out);
      }
    });
  }

private:
  static void require_arguments(std::size_t count) {
    if (count == 0) throw Error("it needs an argument, since only those tell a service how many rows a call has");
  }

  void naming_failures(const auto& action) const {
    try {
      action();
    } catch (const Error& error) {
      throw Error("function {} ({} at {}): {}", name_, printable(symbol_), address_, error.what());
    }
  }

  /// A gRPC server refuses a request above 4 MiB unless it is told otherwise, so long strings make for shorter batches.
  std::vector<RowRange> cut(std::span<const ColumnView> arguments, std::size_t rows) const {
    constexpr std::size_t most_bytes = std::size_t{2} << 20U;
    std::vector<RowRange> batches;
    std::size_t batch_bytes = 0;
    for (std::size_t row = 0; row < rows; ++row) {
      std::size_t bytes = 0;
      for (const ColumnView& column : arguments) {
        if (functions::storage_of(column.kind) == functions::Storage::bytes && !column.is_null(row)) {
          bytes += column.get<std::string_view>(row).size();
        }
      }
      if (batches.empty() || batches.back().count == batch_size_ || batch_bytes + bytes > most_bytes) {
        batches.push_back({.first = row, .count = 0});
        batch_bytes = 0;
      }
      ++batches.back().count;
      batch_bytes += bytes;
    }
    return batches;
  }

  std::string name_;
  std::string symbol_;
  std::string address_;
  plan::Signature signature_;
  std::size_t batch_size_;
  std::size_t in_flight_;
  Channel channel_;
};

class RemoteKernel final : public functions::Kernel {
public:
  explicit RemoteKernel(Service service) : service_(std::move(service)) {}

  std::unique_ptr<Kernel> clone() const override {
    auto copy = std::make_unique<RemoteKernel>(service_);
    copy->watch(stop_);
    return copy;
  }
  void run(std::span<const ColumnView> arguments, std::size_t rows, functions::ColumnBuilder& out) override {
    service_.call(arguments, rows, out, stop_);
  }
  void watch(const std::stop_token& stop) override { stop_ = stop; }

private:
  Service service_;
  std::stop_token stop_;
};

}  // namespace
}  // namespace rowpipe::rpc

void rowpipe_check_remote(const rowpipe::plan::UserFunction& function, const std::stop_token& stop) {
  rowpipe::rpc::Service(function).check(stop);
}

void rowpipe_remote_kernel(const rowpipe::plan::UserFunction& function,
                           std::unique_ptr<rowpipe::functions::Kernel>& result) {
  result = std::make_unique<rowpipe::rpc::RemoteKernel>(rowpipe::rpc::Service(function));
}
