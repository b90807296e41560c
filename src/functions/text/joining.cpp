#include <algorithm>
#include <utility>

#include "codec/utf8.hpp"
#include "functions/call.hpp"
#include "functions/families.hpp"
#include "functions/text/arguments.hpp"
#include "text/bytes.hpp"

namespace rowpipe::functions {
namespace {

Type concatenation_type(const Expressions& parts) {
  const auto all_are = [&](auto... kinds) {
    return !parts.empty() &&
           std::ranges::all_of(parts, [&](const Expression& part) { return ((part.type.kind == kinds) || ...); });
  };
  if (all_are(Kind::binary)) return {.kind = Kind::binary};
  if (!all_are(Kind::character, Kind::varchar)) return {};
  Type type{.kind = Kind::character};
  for (const Expression& part : parts) {
    if (part.type.kind == Kind::varchar) type.kind = Kind::varchar;
    type.precision += part.type.precision;
    if (type.precision > (type.kind == Kind::varchar ? UINT16_MAX : UINT8_MAX)) return {};
  }
  return type;
}

Expression bind_concat(Call& call) {
  Expressions strings;
  for (const Expression& part : call.arguments()) {
    strings.push_back(part.type.is_nested() ? call.call("$json", {part}) : call.cast(part, Kind::string));
  }
  return call.native(concatenation_type(call.arguments()), strings, [](Rest parts, Buffer& out) {
    for (std::size_t index = 0; index < parts.size(); ++index) {
      if (parts[index].is_null()) return false;
      out.append(parts[index].get<std::string_view>());
    }
    return true;
  });
}

Expression bind_concat_ws(Call& call) {
  Expressions arguments;
  for (std::size_t index = 0; index < call.size(); ++index) {
    const bool is_array = index > 0 && call[index].type.kind == Kind::array;
    if (is_array && call[index].type.members[0].is_nested()) call.reject(index, "a string or an array of strings");
    arguments.push_back(is_array ? call.cast(call[index], array_of(Kind::string)) : call.as(index, Kind::string));
  }
  return call.native(Kind::string, arguments, [](std::string_view separator, Rest parts, Buffer& out) {
    const std::size_t start = out.size();
    bool is_first = true;
    for (std::size_t index = 0; index < parts.size(); ++index) {
      const Cell part = parts[index];
      if (part.is_null()) continue;
      if (!std::exchange(is_first, false)) out.append(separator);
      if (part.column->kind != Kind::array) {
        out.append(part.get<std::string_view>());
        continue;
      }
      for (std::size_t position = 0; position < part.size(); ++position) {
        if (position > 0) out.append(separator);
        const Cell element = part.element(position);
        out.append(element.is_null() ? "null" : element.get<std::string_view>());
        check_string_size(out.size() - start);
      }
    }
  });
}

std::uint64_t at_least_zero(std::int64_t count) { return static_cast<std::uint64_t>(std::max<std::int64_t>(count, 0)); }

/// Appends the start of `text`, which has that many UTF-16 units at least. Half a character is '?', as in Hive.
void append_units(Buffer& out, std::string_view text, std::size_t units) {
  std::size_t size = 0;
  while (units > 0) {
    const Character character = first_character(text.substr(size));
    if (utf16_units(character.code) > units) break;
    units -= utf16_units(character.code);
    size += character.size;
  }
  out.append(text.substr(0, size));
  if (units > 0) out.append('?');
}

template <bool on_left>
Expression bind_pad(Call& call) {
  call.refuses_some({1});
  return call.native(Kind::string, [](std::string_view text, std::int64_t length, std::string_view pad, Buffer& out) {
    if (pad.empty()) return false;
    if (length < 0) throw Error("cannot pad a string to the length {}", length);
    const auto wanted = static_cast<std::size_t>(length);
    const std::size_t present = utf16_length(text);
    if (present > wanted) {
      append_units(out, text, wanted);
      return true;
    }
    if (!on_left) out.append(text);
    const std::size_t pad_length = utf16_length(pad);
    append_copies(out, pad, (wanted - present) / pad_length);
    append_units(out, pad, (wanted - present) % pad_length);
    if (on_left) out.append(text);
    return true;
  });
}

Expression bind_elt(Call& call) {
  Expressions arguments = all_as_strings(call);
  arguments[0] = call.as(0, Kind::integer);
  return call.native(Kind::string, arguments, [](std::int64_t position, Rest choices) {
    return position >= 1 && std::cmp_less_equal(position, choices.size())
               ? std::optional(choices[static_cast<std::size_t>(position - 1)])
               : std::nullopt;
  });
}

Expression bind_field(Call& call) {
  Expressions arguments;
  for (std::size_t index = 0; index < call.size(); ++index) {
    if (call[index].type.is_nested()) call.reject(index, "a scalar");
    // Hive converts nothing here, so values of different kinds are never equal.
    arguments.push_back(call[index].type.kind == call[0].type.kind ? call[index] : literal({}, call[0].type));
  }
  return call.native(Kind::integer, call.unify(std::move(arguments)),
                     [](std::optional<Cell> wanted, Rest choices) -> std::int64_t {
                       for (std::size_t index = 0; wanted && index < choices.size(); ++index) {
                         if (compare(*wanted, choices[index]) == 0) return static_cast<std::int64_t>(index) + 1;
                       }
                       return 0;
                     });
}

constexpr auto table = std::to_array<Function>({
    {"concat ||", "[str...]", "Joins strings, or BINARY values. The result is NULL if any of them is.", bind_concat},
    {"concat_ws", "separator, str...",
     "Joins strings and arrays of strings with a separator, skipping NULL arguments.\n"
     "A NULL inside an array is the word null.",
     bind_concat_ws},
    {"repeat", "str, count", "Returns count copies of str, joined.",
     [](Call& call) {
       return call.native(Kind::string, [](std::string_view text, std::int64_t count, Buffer& out) {
         append_copies(out, text, at_least_zero(count));
       });
     }},
    {"space", "count", "Returns count spaces.",
     [](Call& call) {
       return call.native(Kind::string,
                          [](std::int64_t count, Buffer& out) { append_copies(out, " ", at_least_zero(count)); });
     }},
    {"lpad", "str, len, pad", "Cuts str to len characters, or fills it with pad on the left. An empty pad gives NULL.",
     bind_pad<true>},
    {"rpad", "str, len, pad", "Cuts str to len characters, or fills it with pad on the right. An empty pad gives NULL.",
     bind_pad<false>},
    {"elt", "n, str...", "Returns string number n, from 1, or NULL if there is none.", bind_elt},
    {"field", "value, choice...",
     "Returns the place of the first choice that equals value and has its type, from 1, or else 0.", bind_field},
});

}  // namespace

Functions joining() { return table; }

}  // namespace rowpipe::functions
