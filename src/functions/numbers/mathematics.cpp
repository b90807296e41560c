#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

#include "functions/call.hpp"
#include "functions/decimal.hpp"
#include "functions/families.hpp"
#include "functions/numbers/java_random.hpp"
#include "functions/operators/wrap.hpp"

namespace rowpipe::functions {
namespace {

using Real = std::optional<double>;

/// One kernel serves all functions of one DOUBLE, whose own cost hides that of the pointer.
Expression apply(Call& call, Real (*function)(double)) {
  return call.native(Kind::float64, [function](double x) { return function(x); });
}

template <double (*function)(double)>
Expression anywhere(Call& call) {
  return apply(call, [](double x) -> Real { return function(x); });
}

Real natural_logarithm(double x) { return x <= 0 ? Real() : std::log(x); }

Expression logarithm(Call& call) {
  if (call.size() == 1) return apply(call, natural_logarithm);
  return call.native(Kind::float64,
                     [](double base, double x) { return base <= 1 || x <= 0 ? Real() : std::log(x) / std::log(base); });
}

Expression power(Call& call) {
  return call.native(Kind::float64, [](double base, double exponent) {
    // C gives 1 for these, and Java does not.
    if (std::abs(base) == 1 && !std::isfinite(exponent)) return std::numeric_limits<double>::quiet_NaN();
    return std::pow(base, exponent);
  });
}

/// Java widens TINYINT and SMALLINT before it computes.
Kind promoted(const Type& type) { return type.kind == Kind::bigint ? Kind::bigint : Kind::integer; }

Expression absolute(Call& call) {
  const Type& type = call[0].type;
  if (type.kind == Kind::decimal) return call.native(type, [](Int128 x) { return x < 0 ? -x : x; });
  if (!type.is_integral()) return call.native(Kind::float64, [](double x) { return std::abs(x); });
  return call.native(promoted(type), [wrap = Wrap(promoted(type))](std::int64_t x) {
    return x < 0 ? wrap(static_cast<std::int64_t>(-Int128{x})) : x;
  });
}

Expression sign(Call& call) {
  if (call[0].type.kind == Kind::decimal) {
    return call.native(Kind::integer, [](Int128 x) { return static_cast<std::int64_t>(std::clamp<Int128>(x, -1, 1)); });
  }
  return apply(call, [](double x) -> Real {
    if (x == 0) return 0;
    return x > 0 ? 1 : -1;
  });
}

/// The one numeric type that holds the first `count` arguments, with text as DOUBLE.
Type shared_number_type(const Call& call, std::size_t count) {
  Type shared{.kind = Kind::null};
  for (std::size_t i = 0; i < count; ++i) {
    const Type& type = call[i].type;
    if (!type.is_numeric() && !type.is_text() && type.kind != Kind::null) call.reject(i, "a number");
    shared =
        common_type(shared, type.is_text() ? Type{.kind = Kind::float64} : type).value_or(Type{.kind = Kind::float64});
  }
  return shared.kind == Kind::null ? Type{.kind = Kind::float64} : shared;
}

Expression positive_modulo(Call& call) {
  const Type type = shared_number_type(call, 2);
  const Expressions operands{call.as(0, type), call.as(1, type)};
  if (type.is_integral()) {
    return call.native(
        type, operands,
        [wrap = Wrap(promoted(type))](std::int64_t x, std::int64_t divisor) -> std::optional<std::int64_t> {
          if (divisor == 0) return std::nullopt;
          if (divisor == -1) return 0;
          const std::int64_t rest = x % divisor;
          const std::int64_t sum = wrap(static_cast<std::int64_t>(Int128{rest} + divisor));
          return rest >= 0 && divisor > 0 && sum > 0 ? rest : sum % divisor;
        });
  }
  if (type.kind == Kind::decimal) {
    return call.native(type, operands, [](Int128 x, Int128 divisor) -> std::optional<Int128> {
      if (divisor == 0) return std::nullopt;
      const Int128 rest = x % divisor;
      return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
    });
  }
  return call.native(type, operands, [single = type.kind == Kind::float32](double x, double divisor) {
    const double sum = std::fmod(x, divisor) + divisor;
    return divisor == 0 ? Real() : std::fmod(single ? static_cast<float>(sum) : sum, divisor);
  });
}

Expression factorial(Call& call) {
  return call.native(Kind::bigint, [](std::int64_t n) -> std::optional<std::int64_t> {
    if (n < 0 || n > 20) return std::nullopt;
    std::int64_t product = 1;
    for (; n > 1; --n) product *= n;
    return product;
  });
}

enum class Shift : std::uint8_t { left, right, right_unsigned };

template <Shift direction>
Expression shift(Call& call) {
  const Kind kind = promoted(call[0].type);
  const bool wide = kind == Kind::bigint;
  return call.native(kind, {call.as(0, kind), call.as(1, Kind::bigint)},
                     [wide, wrap = Wrap(kind)](std::int64_t x, std::int64_t count) {
                       count &= wide ? 63 : 31;
                       if constexpr (direction == Shift::left) return wrap(x << count);
                       if constexpr (direction == Shift::right) return x >> count;
                       return wrap(static_cast<std::int64_t>(
                           (wide ? static_cast<std::uint64_t>(x) : static_cast<std::uint32_t>(x)) >> count));
                     });
}

Expression extreme(Call& call, int wanted_order) {
  Type type{.kind = Kind::null};
  for (std::size_t i = 0; i < call.size(); ++i) {
    std::optional<Type> common = comparison_type(type, call[i].type);
    if (!common || call[i].type.is_nested()) call.reject(i, i == 0 ? "a scalar" : to_string(type));
    type = std::move(*common);
  }
  Expressions values;
  for (const Expression& value : call.arguments()) values.push_back(call.cast(value, type));
  return call.native(type, values, [wanted_order](Cell best, Rest others) -> std::optional<Cell> {
    for (std::size_t i = 0; i < others.size(); ++i) {
      if (others[i].is_null()) return std::nullopt;
      if (compare(others[i], best) * wanted_order > 0) best = others[i];
    }
    return best;
  });
}

template <class Number>
std::int64_t bucket_of(Number x, Number from, Number to, std::int64_t buckets) {
  if (buckets <= 0) throw Error("width_bucket needs at least one bucket, not {}", buckets);
  if (from == to) throw Error("the two bounds of width_bucket must differ");
  if (!(from < to ? x >= from : x <= from)) return 0;
  if (from < to ? x >= to : x <= to) return buckets + 1;
  const Number share = static_cast<Number>(buckets) * (x - from) / (to - from);
  return share < static_cast<Number>(buckets) ? static_cast<std::int64_t>(share) + 1 : buckets;
}

Expression width_bucket(Call& call) {
  call.refuses_some({1, 2, 3});
  // With up to this many digits, a difference times a number of buckets fits 128 bits.
  constexpr int exact_digits = 28;
  Type type = shared_number_type(call, 3);
  if (type.is_integral()) type = decimal_type_for(type);
  const bool exact = type.kind == Kind::decimal && type.precision <= exact_digits;
  if (!exact) type = {.kind = Kind::float64};
  const Expressions operands{call.as(0, type), call.as(1, type), call.as(2, type), call.as(3, Kind::integer)};
  if (exact) {
    return call.native(Kind::integer, operands, [](Int128 x, Int128 from, Int128 to, std::int64_t buckets) {
      return bucket_of(x, from, to, buckets);
    });
  }
  return call.native(Kind::integer, operands, [](double x, double from, double to, std::int64_t buckets) {
    return bucket_of(x, from, to, buckets);
  });
}

Expression random_number(Call& call) {
  call.make_volatile();
  return call.native(Kind::float64, call.size() == 0 ? Expressions() : Expressions{call.as(0, Kind::bigint)},
                     [generator = std::optional<JavaRandom>()](Rest seed) mutable {
                       if (!generator && seed.size() == 0) {
                         std::random_device device;
                         generator.emplace((std::int64_t{device()} << 16) ^ device());
                       } else if (!generator) {
                         generator.emplace(seed[0].is_null() ? 0 : seed[0].get<std::int64_t>());
                       }
                       return generator->next_double();
                     });
}

constexpr auto table = std::to_array<Function>({
    {"abs", "x", "Returns x without its sign.", absolute},
    {"sign", "x", "Returns 1, 0 or -1 as x is positive, zero or negative.", sign},
    {"pmod", "x, divisor", "Returns the remainder of x by the divisor, with the divisor's sign.", positive_modulo},
    {"e", "", "Returns the base of natural logarithms.",
     [](Call&) { return literal({std::numbers::e}, {.kind = Kind::float64}); }},
    {"pi", "", "Returns the ratio of a circle's circumference to its diameter.",
     [](Call&) { return literal({std::numbers::pi}, {.kind = Kind::float64}); }},
    {"exp", "x", "Returns e to the power x.", anywhere<std::exp>},
    {"ln", "x", "Returns the natural logarithm of x, or NULL unless x is positive.", logarithm},
    {"log", "[base, ]x", "Returns the logarithm of x in a base above 1, e by default, or NULL unless x is positive.",
     logarithm},
    {"log10", "x", "Returns the logarithm of x in base 10, or NULL unless x is positive.",
     [](Call& call) { return apply(call, [](double x) { return x <= 0 ? Real() : std::log10(x); }); }},
    {"log2", "x", "Returns the logarithm of x in base 2, or NULL unless x is positive.",
     [](Call& call) {
       return apply(call, [](double x) { return x <= 0 ? Real() : std::log(x) / std::numbers::ln2; });
     }},
    {"pow power", "base, exponent", "Raises the base to a power.", power},
    {"sqrt", "x", "Returns the square root of x, or NULL if x is negative.",
     [](Call& call) { return apply(call, [](double x) { return x < 0 ? Real() : std::sqrt(x); }); }},
    {"cbrt", "x", "Returns the cube root of x.",
     [](Call& call) {
       return apply(call, [](double x) -> Real { return static_cast<double>(std::cbrt(static_cast<long double>(x))); });
     }},
    {"sin", "x", "Returns the sine of x radians.", anywhere<std::sin>},
    {"cos", "x", "Returns the cosine of x radians.", anywhere<std::cos>},
    {"tan", "x", "Returns the tangent of x radians.", anywhere<std::tan>},
    {"asin", "x", "Returns the angle whose sine is x, in radians.", anywhere<std::asin>},
    {"acos", "x", "Returns the angle whose cosine is x, in radians.", anywhere<std::acos>},
    {"atan", "x", "Returns the angle whose tangent is x, in radians.", anywhere<std::atan>},
    {"sinh", "x", "Returns the hyperbolic sine of x.", anywhere<std::sinh>},
    {"cosh", "x", "Returns the hyperbolic cosine of x.", anywhere<std::cosh>},
    {"tanh", "x", "Returns the hyperbolic tangent of x.", anywhere<std::tanh>},
    {"degrees", "x", "Converts radians to degrees.",
     [](Call& call) { return apply(call, [](double x) -> Real { return x * (180 / std::numbers::pi); }); }},
    {"radians", "x", "Converts degrees to radians.",
     [](Call& call) { return apply(call, [](double x) -> Real { return x * (std::numbers::pi / 180); }); }},
    {"factorial", "n", "Returns the product of 1 to n, or NULL unless n is from 0 to 20.", factorial},
    {"shiftleft", "x, count", "Moves the bits of x left. The count is taken modulo 32, or 64 for a BIGINT.",
     shift<Shift::left>},
    {"shiftright", "x, count", "Moves the bits of x right, keeping its sign.", shift<Shift::right>},
    {"shiftrightunsigned", "x, count", "Moves the bits of x right, filling with zeros.", shift<Shift::right_unsigned>},
    {"greatest", "first, second, ...", "Returns the largest argument, or NULL if any is NULL.",
     [](Call& call) { return extreme(call, 1); }},
    {"least", "first, second, ...", "Returns the smallest argument, or NULL if any is NULL.",
     [](Call& call) { return extreme(call, -1); }},
    {"width_bucket", "x, from, to, buckets",
     "Cuts a range into equal buckets, and returns the one that x is in, from 1.\nBefore the range it gives 0, and "
     "after it buckets + 1.",
     width_bucket},
    {"rand", "[seed]",
     "Returns a random number from 0 up to 1.\nWith a seed, each task gives the sequence of Java's Random.",
     random_number},
});

}  // namespace

Functions mathematics() { return table; }

}  // namespace rowpipe::functions
