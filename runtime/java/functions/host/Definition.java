package rowpipe.functions;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a `describe` or `open` request says of a function and its call. */
final class Definition {
  final Map<String, String> settings = new HashMap<>();
  /** Its own jars, then the session's. */
  final List<String> jars = new ArrayList<>();
  final Type result;
  /** A constant has one row. They last only for the request. */
  final Column[] arguments;
  private final Map<String, String> facts = new HashMap<>();

  Definition(Column[] columns) {
    List<String> added = new ArrayList<>();
    for (int i = 0; i < columns[0].rows; i += 2) {
      String name = columns[0].getString(i);
      String value = columns[0].getString(i + 1);
      switch (name) {
        case "file" -> jars.add(value);
        case "added_jar" -> added.add(value);
        default -> facts.put(name, value);
      }
    }
    added.removeAll(jars);
    jars.addAll(added);
    for (int i = 0; i < columns[1].rows; i += 2) {
      settings.put(columns[1].getString(i), columns[1].getString(i + 1));
    }
    result = columns[2].type;
    arguments = Arrays.copyOfRange(columns, 3, columns.length);
  }

  String get(String name) {
    return facts.getOrDefault(name, "");
  }

  boolean is(String name) {
    return get(name).equalsIgnoreCase("true");
  }

  boolean setting(String name, boolean fallback) {
    String value = settings.get(name);
    return value == null ? fallback : value.trim().equalsIgnoreCase("true");
  }

  Type[] argumentTypes() {
    Type[] types = new Type[arguments.length];
    for (int i = 0; i < types.length; i++) {
      types[i] = arguments[i].type;
    }
    return types;
  }
}
