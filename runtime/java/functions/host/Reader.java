package rowpipe.functions;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.Map;

/** Makes the object for a row that is not NULL. */
@FunctionalInterface
interface Reader {
  Object read(Column column, int row) throws Throwable;

  default Object readOrNull(Column column, int row) throws Throwable {
    return column.isNull(row) ? null : read(column, row);
  }

  /** For an ARRAY, MAP or STRUCT, which both contracts present as Java's collections. */
  static Reader ofCollection(Type.Kind kind, Reader[] members) {
    return switch (kind) {
      case ARRAY -> (column, row) -> {
        ArrayList<Object> elements = new ArrayList<>(column.length(row));
        for (int i = column.offset(row); i < column.offset(row + 1); i++) {
          elements.add(members[0].readOrNull(column.members[0], i));
        }
        return elements;
      };
      case MAP -> (column, row) -> {
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (int i = column.offset(row); i < column.offset(row + 1); i++) {
          entries.put(members[0].readOrNull(column.members[0], i), members[1].readOrNull(column.members[1], i));
        }
        return entries;
      };
      default -> (column, row) -> {
        ArrayList<Object> fields = new ArrayList<>(members.length);
        for (int i = 0; i < members.length; i++) {
          fields.add(members[i].readOrNull(column.members[i], row));
        }
        return fields;
      };
    };
  }
}
