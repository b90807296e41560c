#include <libxml/parser.h>
#include <libxml/xpath.h>
#include <libxml/xpathInternals.h>

#include <cmath>
#include <limits>

#include "base/shared_library.hpp"
#include "codec/utf8.hpp"
#include "functions/call.hpp"
#include "functions/families.hpp"
#include "functions/text/arguments.hpp"
#include "functions/text/compiled.hpp"
#include "functions/text/digits.hpp"
#include "text/bytes.hpp"

namespace rowpipe::functions {
namespace {

struct Libxml {
  SharedLibrary library{"libxml2.so.16"};
  ROWPIPE_IMPORT(library, xmlCtxtGetLastError);
  ROWPIPE_IMPORT(library, xmlCtxtReadMemory);
  ROWPIPE_IMPORT(library, xmlFreeDoc);
  ROWPIPE_IMPORT(library, xmlFreeParserCtxt);
  ROWPIPE_IMPORT(library, xmlNewParserCtxt);
  ROWPIPE_IMPORT(library, xmlNodeSetName);
  ROWPIPE_IMPORT(library, xmlXPathCastToBoolean);
  ROWPIPE_IMPORT(library, xmlXPathCastToNumber);
  ROWPIPE_IMPORT(library, xmlXPathCompiledEval);
  ROWPIPE_IMPORT(library, xmlXPathConvertString);
  ROWPIPE_IMPORT(library, xmlXPathCtxtCompile);
  ROWPIPE_IMPORT(library, xmlXPathFreeCompExpr);
  ROWPIPE_IMPORT(library, xmlXPathFreeContext);
  ROWPIPE_IMPORT(library, xmlXPathFreeObject);
  ROWPIPE_IMPORT(library, xmlXPathNewContext);
  ROWPIPE_IMPORT(library, xmlXPathOrderDocElems);
  ROWPIPE_IMPORT(library, xmlXPathRegisterNs);
  ROWPIPE_IMPORT(library, xmlXPathSetErrorHandler);
};

const Libxml& libxml() {
  static const Libxml loaded;
  return loaded;
}

const xmlChar* to_xml(const std::string& text) { return reinterpret_cast<const xmlChar*>(text.c_str()); }
std::string_view from_xml(const xmlChar* text) { return text == nullptr ? "" : reinterpret_cast<const char*>(text); }

void drop_prefix(xmlNode* node) {
  node->ns = nullptr;
  const std::string_view name = from_xml(node->name);
  if (name.contains(':')) libxml().xmlNodeSetName(node, to_xml(std::string(name.substr(name.find(':') + 1))));
}

/// Hive's parser knows no namespaces, and its paths see only what follows a name's colon.
void drop_namespaces(xmlNode* node) {
  for (; node != nullptr; node = node->next) {
    if (node->type != XML_ELEMENT_NODE) continue;
    drop_prefix(node);
    for (xmlAttr* attribute = node->properties; attribute != nullptr; attribute = attribute->next)
      drop_prefix(reinterpret_cast<xmlNode*>(attribute));
    drop_namespaces(node->children);
  }
}

class XPath {
public:
  explicit XPath(std::string_view path) : path_(path) {
    api_.xmlXPathSetErrorHandler(context_.get(), [](void*, const xmlError*) {}, nullptr);
    // So that a name with a prefix finds nothing, where it would be an error.
    std::string word;
    for (const char byte : path) {
      if (byte == ':' && !word.empty()) api_.xmlXPathRegisterNs(context_.get(), to_xml(word), to_xml(word));
      const bool continues =
          is_ascii_alphanumeric(code_of(byte)) || code_of(byte) >= 0x80 || std::string_view("_-.").contains(byte);
      continues ? word.push_back(byte) : word.clear();
    }
    expression_.reset(api_.xmlXPathCtxtCompile(context_.get(), to_xml(path_)));
  }

  /// The result lasts until the next call. It is null for an empty document or a malformed path.
  xmlXPathObject* evaluate(std::string_view xml) {
    result_.reset();
    if (xml.empty() || !expression_) return nullptr;
    parse(xml);
    context_->doc = document_.get();
    context_->node = reinterpret_cast<xmlNode*>(document_.get());
    result_.reset(api_.xmlXPathCompiledEval(expression_.get(), context_.get()));
    if (!result_) throw Error("cannot evaluate the XPath '{}'", printable(path_));
    return result_.get();
  }

  std::string_view result_as_string() {
    result_.reset(api_.xmlXPathConvertString(result_.release()));
    return from_xml(result_->stringval);
  }

private:
  void parse(std::string_view xml) {
    if (!is_utf8(xml)) {
      repaired_.clear();
      append_valid_utf8(repaired_, xml);
      xml = repaired_.view();
    }
    // A parser keeps every name that it has met, so none is used twice.
    const LibraryHandle<xmlParserCtxt> parser(api_.xmlNewParserCtxt(), api_.xmlFreeParserCtxt);
    constexpr int options = XML_PARSE_NOENT | XML_PARSE_NO_XXE | XML_PARSE_NONET | XML_PARSE_NOCDATA |
                            XML_PARSE_IGNORE_ENC | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_HUGE;
    document_.reset(
        api_.xmlCtxtReadMemory(parser.get(), xml.data(), static_cast<int>(xml.size()), nullptr, "UTF-8", options));
    if (!document_) {
      const xmlError* const error = api_.xmlCtxtGetLastError(parser.get());
      throw Error("'{}' is not well-formed XML: {}", printable(xml),
                  trim(error != nullptr && error->message != nullptr ? error->message : ""));
    }
    drop_namespaces(document_->children);
    api_.xmlXPathOrderDocElems(document_.get());
  }

  const Libxml& api_ = libxml();
  std::string path_;
  Buffer repaired_;
  LibraryHandle<xmlXPathContext> context_{api_.xmlXPathNewContext(nullptr), api_.xmlXPathFreeContext};
  LibraryHandle<xmlXPathCompExpr> expression_{nullptr, api_.xmlXPathFreeCompExpr};
  LibraryHandle<xmlDoc> document_{nullptr, api_.xmlFreeDoc};
  LibraryHandle<xmlXPathObject> result_{nullptr, api_.xmlXPathFreeObject};
};

/// Malformed XML is a usual error. Being volatile keeps it from a guarded row even in the key of a join.
void hold_guards(Call& call) {
  if (!call[0].constant) call.make_volatile();
}

Expression bind_nodes(Call& call) {
  hold_guards(call);
  return call.native(array_of(Kind::string), [paths = Compiled<XPath>()](std::string_view xml, std::string_view path,
                                                                         ColumnBuilder& out) mutable {
    const xmlXPathObject* const result = paths(path).evaluate(xml);
    if (result != nullptr && result->type != XPATH_NODESET) {
      throw Error("the XPath '{}' gives a value, not nodes\n  hint: use xpath_string or xpath_double", printable(path));
    }
    const xmlNodeSet* const nodes = result != nullptr ? result->nodesetval : nullptr;
    for (int index = 0; nodes != nullptr && index < nodes->nodeNr; ++index) {
      const xmlNode* const node = nodes->nodeTab[index];
      if (node->type == XML_ATTRIBUTE_NODE) {
        out.member(0).add(from_xml(node->children != nullptr ? node->children->content : nullptr));
      } else if (node->type == XML_TEXT_NODE || node->type == XML_COMMENT_NODE || node->type == XML_PI_NODE) {
        out.member(0).add(from_xml(node->content));
      }
    }
    out.end_list();
  });
}

Expression bind_string(Call& call) {
  hold_guards(call);
  return call.native(
      Kind::string, [paths = Compiled<XPath>()](std::string_view xml, std::string_view path_text, Buffer& out) mutable {
        XPath& path = paths(path_text);
        const xmlXPathObject* const result = path.evaluate(xml);
        if (result == nullptr) return false;
        if (result->type != XPATH_NUMBER || !std::isfinite(result->floatval)) {
          out.append(path.result_as_string());
          return true;
        }
        // libxml2 would round to 15 digits, and use an exponent.
        const Digits digits(result->floatval);
        if (result->floatval < 0) out.append('-');
        digits.append_to(out, std::min(0, digits.point() - 1), digits.point());
        if (digits.count() > digits.point()) out.append('.');
        digits.append_to(out, digits.point(), digits.count());
        return true;
      });
}

Expression bind_boolean(Call& call) {
  hold_guards(call);
  return call.native(Kind::boolean, [paths = Compiled<XPath>()](std::string_view xml, std::string_view path) mutable {
    xmlXPathObject* const result = paths(path).evaluate(xml);
    return result != nullptr ? std::optional(libxml().xmlXPathCastToBoolean(result) != 0) : std::nullopt;
  });
}

Expression bind_double(Call& call) {
  hold_guards(call);
  return call.native(Kind::float64, [paths = Compiled<XPath>()](std::string_view xml, std::string_view path) mutable {
    xmlXPathObject* const result = paths(path).evaluate(xml);
    return result != nullptr ? std::optional(libxml().xmlXPathCastToNumber(result)) : std::nullopt;
  });
}

/// Java's conversion, which unlike CAST never gives NULL.
template <class Integer, class Narrow, Kind kind>
Expression bind_integer(Call& call) {
  return call.native(kind, {bind_double(call)}, [](double value) -> std::int64_t {
    using Limits = std::numeric_limits<Integer>;
    if (std::isnan(value)) return 0;
    if (value >= static_cast<double>(Limits::max())) return static_cast<Narrow>(Limits::max());
    return static_cast<Narrow>(static_cast<Integer>(std::max(value, static_cast<double>(Limits::min()))));
  });
}

constexpr auto table = std::to_array<Function>({
    {"xpath", "xml, path",
     "Returns an array with the value of each text node or attribute that an XPath 1.0 expression finds.\n"
     "Namespaces are ignored and external entities are not read. Malformed XML is an error.",
     bind_nodes},
    {"xpath_string", "xml, path", "Returns the text of the first node that path finds, or an empty string.",
     bind_string},
    {"xpath_boolean", "xml, path", "Returns whether path finds a node or is true.", bind_boolean},
    {"xpath_double xpath_number", "xml, path", "Returns what path finds as a DOUBLE, or NaN if that is no number.",
     bind_double},
    {"xpath_float", "xml, path", "Returns what path finds as a FLOAT, or NaN if that is no number.",
     [](Call& call) { return call.cast(bind_double(call), Kind::float32); }},
    {"xpath_long", "xml, path", "Returns what path finds as a BIGINT, or 0 if that is no number.",
     bind_integer<std::int64_t, std::int64_t, Kind::bigint>},
    {"xpath_int", "xml, path", "Returns what path finds as an INT, or 0 if that is no number.",
     bind_integer<std::int32_t, std::int32_t, Kind::integer>},
    {"xpath_short", "xml, path", "Returns what path finds as a SMALLINT, or 0 if that is no number.",
     bind_integer<std::int32_t, std::int16_t, Kind::smallint>},
});

}  // namespace

Functions xpath() { return table; }

}  // namespace rowpipe::functions
