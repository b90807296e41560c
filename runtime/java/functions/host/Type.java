package rowpipe.functions;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** One of Hive's types. `size` is a precision or a length, and only a STRUCT's members have names. */
record Type(Kind kind, int size, int scale, String name, List<Type> members) {
  /** In the order of the protocol's numbers. */
  enum Kind {
    VOID, BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DECIMAL, STRING, VARCHAR, CHAR, BINARY, DATE,
    TIMESTAMP, INTERVAL_YEAR_MONTH, INTERVAL_DAY_TIME, ARRAY, MAP, STRUCT, UNIONTYPE;

    /** The bytes of a value, or 0 if they vary. */
    int width() {
      return switch (this) {
        case VOID, BOOLEAN -> 1;
        case TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DATE, INTERVAL_YEAR_MONTH -> 8;
        case DECIMAL, TIMESTAMP, INTERVAL_DAY_TIME -> 16;
        default -> 0;
      };
    }

    boolean isBytes() {
      return this == STRING || this == VARCHAR || this == CHAR || this == BINARY;
    }

    boolean hasOffsets() {
      return isBytes() || this == ARRAY || this == MAP;
    }
  }

  static Type of(Kind kind, Type... members) {
    return new Type(kind, 0, 0, "", List.of(members));
  }

  Type named(String newName) {
    return new Type(kind, size, scale, newName, members);
  }

  Type member(int index) {
    return members.get(index);
  }

  @Override
  public String toString() {
    String word = kind.name().toLowerCase(Locale.ROOT);
    StringJoiner inside = new StringJoiner(",", word + "<", ">").setEmptyValue(word);
    members.forEach(member -> inside.add(member.name.isEmpty() ? member.toString() : member.name + ":" + member));
    return switch (kind) {
      case DECIMAL -> word + "(" + size + "," + scale + ")";
      case VARCHAR, CHAR -> word + "(" + size + ")";
      default -> inside.toString();
    };
  }
}
