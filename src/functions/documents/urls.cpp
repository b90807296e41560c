#include "functions/call.hpp"
#include "functions/documents/url.hpp"
#include "functions/families.hpp"
#include "functions/text/arguments.hpp"
#include "functions/text/compiled.hpp"
#include "text/regex/regex.hpp"

namespace rowpipe::functions {
namespace {

using Text = std::optional<std::string_view>;

/// A part's name, or QUERY:key.
class Selector {
public:
  explicit Selector(std::string_view name) : part_(url_part_named(name)) {
    if (name.starts_with("QUERY:")) *this = Selector(name.substr(6), UrlPart::query);
  }
  /// Hive takes the key as a pattern.
  Selector(std::string_view key, UrlPart part)
      : part_(part), parameter_(std::make_unique<Regex>(formatted("(&|^){}=([^&]*)", key))) {}

  Text from(const std::optional<Url>& url) const {
    const Text text = url ? url->part(part_) : std::nullopt;
    if (!parameter_ || !text) return text;
    return parameter_->find_first(*text) ? parameter_->group(2) : std::nullopt;
  }

private:
  UrlPart part_;
  std::unique_ptr<Regex> parameter_;
};

Expression bind_parse_url(Call& call) {
  call.refuses_some({2});
  if (call.size() == 2) {
    return call.native(Kind::string, [](std::string_view text, std::string_view part) -> Text {
      const std::optional<Url> url = Url::parse(text);
      return url ? url->part(url_part_named(part)) : std::nullopt;
    });
  }
  return call.native(Kind::string,
                     [keys = Compiled<Selector>()](std::string_view text, std::string_view part,
                                                   std::string_view key) mutable -> Text {
                       return part == "QUERY" ? keys(key, UrlPart::query).from(Url::parse(text)) : std::nullopt;
                     });
}

Expression bind_parse_url_tuple(Call& call) {
  return call.native(tuple_type(call), all_as_strings(call),
                     [selectors = std::vector<Compiled<Selector>>(call.size() - 1)](Text text, Rest names,
                                                                                    ColumnBuilder& out) mutable {
                       const std::optional<Url> url = text.and_then(Url::parse);
                       for (std::size_t index = 0; index < names.size(); ++index) {
                         out.member(index).add(names[index].is_null()
                                                   ? std::nullopt
                                                   : selectors[index](names[index].get<std::string_view>()).from(url));
                       }
                       out.end_record();
                     });
}

constexpr auto table = std::to_array<Function>({
    {"parse_url", "url, part[, key]",
     "Returns a part of url, not decoded: PROTOCOL, AUTHORITY, USERINFO, HOST, PATH, QUERY, FILE or REF.\n"
     "With QUERY and a key, it returns that parameter's first value.\n"
     "The result is NULL unless the protocol is one that Java knows, such as http, https, ftp or file.",
     bind_parse_url},
    {"parse_url_tuple", "url, part...",
     "Makes one row with each part of url, as parse_url gives it. QUERY:key names a parameter.", bind_parse_url_tuple,
     Role::table},
});

}  // namespace

Functions urls() { return table; }

}  // namespace rowpipe::functions
