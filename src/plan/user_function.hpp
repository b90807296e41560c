#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "codec/type.hpp"
#include "codec/value.hpp"
#include "plan/resource.hpp"

namespace rowpipe::plan {

/// What is known of a call's argument before any row is.
struct Argument {
  Type type;
  std::optional<Value> constant;
};

/// The types that Doris's form of CREATE FUNCTION declares.
struct Signature {
  std::vector<Type> parameters;
  bool variadic = false;  ///< The last parameter repeats.
  Type result;
};

/// A function that CREATE FUNCTION made, with all that it takes to run it. Paths are absolute and local.
struct UserFunction {
  enum class Contract : std::uint8_t { hive, doris, python, native, remote };
  enum class Role : std::uint8_t { scalar, aggregate, table };

  std::string name;
  Contract contract = Contract::hive;
  Role role = Role::scalar;
  std::string symbol;
  std::optional<Signature> signature;  ///< For every contract but Hive's.
  /// Its own: jars; a Python file or zip; or a shared library.
  std::vector<std::string> files;
  std::vector<std::string> added_jars;  ///< The session's, which are searched after its own.
  std::vector<Resource> resources;      ///< What it finds in its working folder.
  std::string source;                   ///< Inline Python.
  /// Doris's PROPERTIES, with keys in lower case.
  std::map<std::string, std::string> properties;
};

/// One place where a query calls a user's function.
struct UserCall {
  UserFunction function;
  std::vector<Argument> arguments;
  Type result;  ///< For a table function, a STRUCT of its columns.
  bool distinct = false;
  bool all_columns = false;  ///< An aggregate is called with a star.
  bool windowing = false;
};

}  // namespace rowpipe::plan
