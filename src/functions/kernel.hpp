#pragma once

#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "functions/column.hpp"

/// A kernel is written as a lambda over one row, which is compiled into a loop over a batch.
///
/// Its parameters take the arguments in order:
///
///     bool, int64_t, double, Int128, string_view   as in Value; a NULL gives NULL without a call
///     Cell                                         any type, read in place; a NULL gives NULL without a call
///     std::optional of any of these                sees NULL
///     const Value&                                 any type, copied, so slow; sees NULL
///     Rest                                         all the remaining arguments; sees NULL
///
/// It returns bool, int64_t, double, Int128, string_view, std::string, Cell or Value, or an optional of one.
/// Or it has one more parameter to write to:
///
///     Buffer&          append the string to what is there; return nothing, or false for NULL
///     ColumnBuilder&   add exactly one row; return nothing
///
/// Each thread runs its own copy of the lambda at each call site, so a mutable one may keep caches and scratch
/// space in its captures. It may throw an Error, which ends the query.
namespace rowpipe::functions {

class Kernel {
public:
  Kernel() = default;
  Kernel(const Kernel&) = delete;
  Kernel& operator=(const Kernel&) = delete;
  virtual ~Kernel() = default;

  virtual std::unique_ptr<Kernel> clone() const = 0;
  /// Adds `rows` rows to `out`.
  virtual void run(std::span<const ColumnView> arguments, std::size_t rows, ColumnBuilder& out) = 0;
  /// A kernel that waits for another process gives up once `stop` is requested.
  virtual void watch(const std::stop_token& /*stop*/) {}
};

struct BoundKernel {
  std::unique_ptr<Kernel> kernel;
  std::vector<Type> parameters;
  Type result;
  bool is_volatile = false;
};

struct Rest {
  std::span<const ColumnView> columns;
  std::size_t row;

  std::size_t size() const { return columns.size(); }
  Cell operator[](std::size_t index) const { return {&columns[index], row}; }
};

namespace detail {

template <class T>
constexpr bool is_optional = false;
template <class T>
constexpr bool is_optional<std::optional<T>> = true;

template <class T>
constexpr bool is_output = std::is_same_v<T, Buffer> || std::is_same_v<T, ColumnBuilder>;

template <class T>
constexpr bool skips_null = !is_optional<T> && !is_output<T> && !std::is_same_v<T, Value> && !std::is_same_v<T, Rest>;

/// The type that an argument is converted to for a parameter, or Kind::null to leave it as it is.
template <class T>
constexpr Kind wanted_kind = std::is_same_v<T, std::string_view> ? Kind::string
                             : std::is_same_v<T, std::int64_t>   ? Kind::bigint
                             : std::is_same_v<T, double>         ? Kind::float64
                             : std::is_same_v<T, bool>           ? Kind::boolean
                                                                 : Kind::null;
template <class T>
constexpr Kind wanted_kind<std::optional<T>> = wanted_kind<T>;

template <class T>
[[gnu::always_inline]] inline decltype(auto) parameter(std::span<const ColumnView> columns, std::size_t index,
                                                       std::size_t row, ColumnBuilder& out) {
  if constexpr (std::is_same_v<T, Buffer>) {
    return out.text();
  } else if constexpr (std::is_same_v<T, ColumnBuilder>) {
    return out;
  } else if constexpr (std::is_same_v<T, Rest>) {
    return Rest{columns.subspan(index), row};
  } else if constexpr (std::is_same_v<T, Cell>) {
    return Cell{&columns[index], row};
  } else if constexpr (std::is_same_v<T, Value>) {
    return Cell{&columns[index], row}.value();
  } else if constexpr (is_optional<T>) {
    return columns[index].is_null(row) ? T() : T(parameter<typename T::value_type>(columns, index, row, out));
  } else {
    return columns[index].get<T>(row);
  }
}

template <class Body, class Result, class... Parameters>
class RowKernel final : public Kernel {
public:
  static constexpr std::array<Kind, sizeof...(Parameters)> wanted{wanted_kind<Parameters>...};

  explicit RowKernel(Body body) : body_(std::move(body)) {}

  std::unique_ptr<Kernel> clone() const override { return std::unique_ptr<Kernel>(new RowKernel(body_)); }
  void run(std::span<const ColumnView> arguments, std::size_t rows, ColumnBuilder& out) override {
    loop(arguments, rows, out, std::index_sequence_for<Parameters...>());
  }

private:
  template <std::size_t... index>
  void loop(std::span<const ColumnView> in, std::size_t rows, ColumnBuilder& out, std::index_sequence<index...>) {
    constexpr bool writes_text = (std::is_same_v<Parameters, Buffer> || ...);
    for (std::size_t row = 0; row < rows; ++row) {
      if (((skips_null<Parameters> && in[index].is_null(row)) || ...)) {
        out.add_null();
      } else if constexpr (std::is_void_v<Result>) {
        body_(parameter<Parameters>(in, index, row, out)...);
        if constexpr (writes_text) out.end_text();
      } else if constexpr (writes_text) {
        body_(parameter<Parameters>(in, index, row, out)...) ? out.end_text() : out.add_null();
      } else {
        out.add(body_(parameter<Parameters>(in, index, row, out)...));
      }
    }
  }

  Body body_;
};

template <class Body, class Result, class... Parameters>
RowKernel<Body, Result, std::remove_cvref_t<Parameters>...> kernel_for(Result (Body::*)(Parameters...));
template <class Body, class Result, class... Parameters>
RowKernel<Body, Result, std::remove_cvref_t<Parameters>...> kernel_for(Result (Body::*)(Parameters...) const);

template <class Body>
using KernelFor = decltype(kernel_for(&Body::operator()));

}  // namespace detail

}  // namespace rowpipe::functions
