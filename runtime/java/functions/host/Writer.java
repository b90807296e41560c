package rowpipe.functions;

import java.util.List;
import java.util.Map;

/** Adds an object that is not null to the column that it was made for. */
@FunctionalInterface
interface Writer {
  void write(Object value);

  /** The writer that takes null as well. */
  default Writer orNull(ColumnBuilder to) {
    return value -> {
      if (value == null) {
        to.addNull();
      } else {
        write(value);
      }
    };
  }

  /** Adds a Map, or a List of elements or fields, or null. `members` take null. */
  static void writeCollection(Object value, Writer[] members, ColumnBuilder to) {
    if (value == null) {
      to.addNull();
      return;
    }
    switch (to.type.kind()) {
      case ARRAY -> {
        for (Object element : (List<?>) value) {
          members[0].write(element);
        }
      }
      case MAP -> {
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          members[0].write(entry.getKey());
          members[1].write(entry.getValue());
        }
      }
      default -> {
        List<?> fields = (List<?>) value;
        for (int i = 0; i < members.length; i++) {
          members[i].write(i < fields.size() ? fields.get(i) : null);
        }
      }
    }
    to.addNested();
  }
}
