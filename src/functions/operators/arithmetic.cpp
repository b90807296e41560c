#include <algorithm>
#include <cmath>

#include "functions/call.hpp"
#include "functions/decimal.hpp"
#include "functions/families.hpp"
#include "functions/operators/wrap.hpp"

namespace rowpipe::functions {
namespace {

using Unsigned = std::uint64_t;

bool is_temporal(const Type& type) { return type.kind >= Kind::date && type.kind <= Kind::interval_day_time; }

/// The type in which the operands meet. Text counts as DOUBLE.
Type operand_type(const Call& call) {
  Type result{.kind = Kind::null};
  for (std::size_t i = 0; i < call.size(); ++i) {
    const Type& type = call[i].type;
    if (!type.is_numeric() && !type.is_text() && type.kind != Kind::null) call.reject(i, "a number");
    result = common_type(result, type.is_text() ? Type{.kind = Kind::float64} : type).value_or(result);
  }
  const auto is_untyped = [](const Expression& operand) { return operand.type.kind == Kind::null; };
  if (result.kind == Kind::decimal && std::ranges::any_of(call.arguments(), is_untyped)) return {.kind = Kind::float64};
  return result;
}

/// An integer constant has just the digits that it needs, which keeps a quotient's scale small.
Expression as_decimal(const Call& call, std::size_t index) {
  const Expression& operand = call[index];
  Type type = decimal_type_for(operand.type);
  if (operand.type.is_integral() && operand.constant && !operand.constant->is_null()) {
    const Int128 value = std::get<std::int64_t>(operand.constant->data);
    type.precision = 1;
    while (std::max(value, -value) >= power_of_ten(type.precision)) ++type.precision;
  }
  return call.cast(operand, type);
}

struct Add {
  static Type type(const Type& a, const Type& b) {
    const int scale = std::max(a.scale, b.scale);
    return bounded_decimal(std::max(a.precision - a.scale, b.precision - b.scale) + scale + 1, scale);
  }
  static std::int64_t of(std::int64_t a, std::int64_t b) {
    return static_cast<std::int64_t>(static_cast<Unsigned>(a) + static_cast<Unsigned>(b));
  }
  static double of(double a, double b) { return a + b; }
  static auto of(Decimal a, Decimal b, const Type& type) { return add(a, b, type); }
  static constexpr bool divides = false;
};

struct Subtract : Add {
  static std::int64_t of(std::int64_t a, std::int64_t b) {
    return static_cast<std::int64_t>(static_cast<Unsigned>(a) - static_cast<Unsigned>(b));
  }
  static double of(double a, double b) { return a - b; }
  static auto of(Decimal a, Decimal b, const Type& type) { return add(a, {-b.unscaled, b.scale}, type); }
};

struct Multiply {
  static Type type(const Type& a, const Type& b) {
    return bounded_decimal(a.precision + b.precision + 1, a.scale + b.scale);
  }
  static std::int64_t of(std::int64_t a, std::int64_t b) {
    return static_cast<std::int64_t>(static_cast<Unsigned>(a) * static_cast<Unsigned>(b));
  }
  static double of(double a, double b) { return a * b; }
  static auto of(Decimal a, Decimal b, const Type& type) { return multiply(a, b, type); }
  static constexpr bool divides = false;
};

struct Divide {
  static Type type(const Type& a, const Type& b) {
    const int scale = std::max(6, a.scale + b.precision + 1);
    return bounded_decimal(a.precision - a.scale + b.scale + scale, scale);
  }
  static std::int64_t of(std::int64_t a, std::int64_t b) { return b == -1 ? Subtract::of(std::int64_t{0}, a) : a / b; }
  static double of(double a, double b) { return a / b; }
  static auto of(Decimal a, Decimal b, const Type& type) { return divide(a, b, type); }
  static constexpr bool divides = true;
};

struct Remainder {
  static Type type(const Type& a, const Type& b) {
    const int scale = std::max(a.scale, b.scale);
    return bounded_decimal(std::min(a.precision - a.scale, b.precision - b.scale) + scale, scale);
  }
  static std::int64_t of(std::int64_t a, std::int64_t b) { return b == -1 ? 0 : a % b; }
  static double of(double a, double b) { return std::fmod(a, b); }
  static auto of(Decimal a, Decimal b, const Type& type) { return remainder(a, b, type); }
  static constexpr bool divides = true;
};

template <class Operation>
Expression calculate(Call& call, const Type& type) {
  if (type.kind == Kind::null) return literal({}, type);
  if (type.kind == Kind::decimal) {
    const Expressions operands{as_decimal(call, 0), as_decimal(call, 1)};
    const Type result = Operation::type(operands[0].type, operands[1].type);
    return call.native(result, operands,
                       [result, left = operands[0].type.scale, right = operands[1].type.scale](Int128 a, Int128 b) {
                         return Operation::of(Decimal{a, left}, Decimal{b, right}, result);
                       });
  }
  const Expressions operands{call.cast(call[0], type), call.cast(call[1], type)};
  if (type.is_integral()) {
    return call.native(type, operands, [wrap = Wrap(type.kind)](std::int64_t a, std::int64_t b, ColumnBuilder& out) {
      Operation::divides&& b == 0 ? out.add_null() : out.add(wrap(Operation::of(a, b)));
    });
  }
  // A FLOAT operation equals the DOUBLE one, rounded.
  return call.native(type, operands, [narrow = type.kind == Kind::float32](double a, double b, ColumnBuilder& out) {
    const double result = Operation::of(a, b);
    Operation::divides&& b == 0 ? out.add_null() : out.add(narrow ? static_cast<float>(result) : result);
  });
}

template <class Operation>
Expression calculate(Call& call) {
  return calculate<Operation>(call, operand_type(call));
}

template <class Operation>
Expression add_or_subtract(Call& call) {
  if (!is_temporal(call[0].type) && !is_temporal(call[1].type)) return calculate<Operation>(call);
  return call.call(call.name() == "+" ? "$add_times" : "$subtract_times", call.arguments());
}

Expression true_quotient(Call& call) {
  const Type type = operand_type(call);
  return calculate<Divide>(call, type.kind == Kind::decimal ? type : Type{.kind = Kind::float64});
}

Expression whole_quotient(Call& call) {
  if (operand_type(call).is_integral()) return calculate<Divide>(call, {.kind = Kind::bigint});
  if (operand_type(call).kind != Kind::decimal) return call.cast(call.call("/", call.arguments()), Kind::bigint);
  // Division rounds, which could carry a quotient up to the next whole number.
  return evaluate_once(call[0], [&](const Expression& dividend) {
    return evaluate_once(call[1], [&](const Expression& divisor) {
      const Expression multiple = call.call("-", {dividend, call.call("%", {dividend, divisor})});
      return call.cast(call.call("round", {call.call("/", {multiple, divisor})}), Kind::bigint);
    });
  });
}

bool is_interval(const Type& type) {
  return type.kind == Kind::interval_year_month || type.kind == Kind::interval_day_time;
}

Expression signed_operand(const Call& call) {
  return is_interval(call[0].type) ? call[0] : call.cast(call[0], operand_type(call));
}

Expression negative(Call& call) {
  const Expression operand = signed_operand(call);
  const Type& type = operand.type;
  switch (storage_of(type.kind)) {
    case Storage::int64:
      return call.native(type, {operand},
                         [wrap = Wrap(type.kind)](std::int64_t a) { return wrap(Subtract::of(std::int64_t{0}, a)); });
    case Storage::float64:
      return call.native(type, {operand}, [](double a) { return -a; });
    case Storage::int128:
      return call.native(type, {operand}, [](Int128 a) { return -a; });
    default:
      return operand;
  }
}

template <class Body>
Expression bitwise(Call& call, Body body) {
  Kind kind = Kind::tinyint;
  for (std::size_t i = 0; i < call.size(); ++i) {
    if (!call[i].type.is_integral() && call[i].type.kind != Kind::null) call.reject(i, "an integer");
    kind = std::max(kind, call[i].type.kind);
  }
  return call.native(kind, body);
}

constexpr auto table = std::to_array<Function>({
    {"+", "a, b", "Adds numbers, or an interval to a time. Integers wrap around.", add_or_subtract<Add>},
    {"-", "a, b", "Subtracts numbers, times or intervals. Integers wrap around.", add_or_subtract<Subtract>},
    {"*", "a, b", "Multiplies numbers. Integers wrap around.", calculate<Multiply>},
    {"/", "a, b", "Divides without truncating. A zero divisor gives NULL.", true_quotient},
    {"div", "a, b", "Divides and truncates to a BIGINT. A zero divisor gives NULL.", whole_quotient},
    {"% mod", "a, b", "Returns the remainder, with the sign of a. A zero divisor gives NULL.", calculate<Remainder>},
    {"positive", "a", "Returns a.", [](Call& call) { return call[0].type.is_text() ? call[0] : signed_operand(call); }},
    {"negative", "a", "Returns minus a.", negative},
    {"&", "a, b", "Returns the bits set in both integers.",
     [](Call& call) { return bitwise(call, [](std::int64_t a, std::int64_t b) { return a & b; }); }},
    {"|", "a, b", "Returns the bits set in either integer.",
     [](Call& call) { return bitwise(call, [](std::int64_t a, std::int64_t b) { return a | b; }); }},
    {"^", "a, b", "Returns the bits set in just one of the integers.",
     [](Call& call) { return bitwise(call, [](std::int64_t a, std::int64_t b) { return a ^ b; }); }},
    {"~", "a", "Inverts each bit of an integer.",
     [](Call& call) { return bitwise(call, [](std::int64_t a) { return ~a; }); }},
});

}  // namespace

Functions arithmetic() { return table; }

}  // namespace rowpipe::functions
