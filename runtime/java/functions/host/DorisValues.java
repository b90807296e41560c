package rowpipe.functions;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Columns as the plain Java classes of Doris's contract, and back. */
@SuppressWarnings("deprecation") // A java.util.Date is converted by its fields.
final class DorisValues {
  private static final String JODA = "org.joda.time.";

  private DorisValues() {}

  /** Whether Doris pairs the class with the type. */
  static boolean fits(Type type, Class<?> declared) {
    Class<?> java = MethodType.methodType(declared).wrap().returnType();
    String name = java.getName();
    return switch (type.kind()) {
      case BOOLEAN -> java == Boolean.class;
      case TINYINT -> java == Byte.class;
      case SMALLINT -> java == Short.class;
      case INT -> java == Integer.class;
      case BIGINT -> java == Long.class;
      case FLOAT -> java == Float.class;
      case DOUBLE -> java == Double.class;
      case DECIMAL -> java == BigDecimal.class || java == BigInteger.class && type.scale() == 0;
      case STRING, VARCHAR, CHAR -> java == String.class;
      case BINARY -> java == byte[].class || java == Byte[].class;
      case DATE -> java == LocalDate.class || java == Date.class || name.equals(JODA + "LocalDate");
      case TIMESTAMP ->
          java == LocalDateTime.class || name.equals(JODA + "LocalDateTime") || name.equals(JODA + "DateTime");
      case ARRAY, STRUCT -> java == List.class || java == ArrayList.class;
      case MAP -> java == Map.class || java == HashMap.class;
      default -> false;
    };
  }

  /** `java` is a class that fits, or Object for the usual one. */
  static Reader reader(Type type, Class<?> java) throws NoSuchMethodException {
    if (java.getName().startsWith(JODA)) {
      return jodaReader(type, java);
    }
    Reader[] members = new Reader[type.members().size()];
    for (int i = 0; i < members.length; i++) {
      members[i] = reader(type.member(i), Object.class);
    }
    return switch (type.kind()) {
      case BOOLEAN -> Column::getBoolean;
      case TINYINT -> (column, row) -> (byte) column.getLong(row);
      case SMALLINT -> (column, row) -> (short) column.getLong(row);
      case INT -> (column, row) -> (int) column.getLong(row);
      case BIGINT -> Column::getLong;
      case FLOAT -> (column, row) -> (float) column.getDouble(row);
      case DOUBLE -> Column::getDouble;
      case DECIMAL ->
          java == BigInteger.class ? (column, row) -> column.getDecimal(row).toBigInteger() : Column::getDecimal;
      case STRING, VARCHAR, CHAR -> Column::getString;
      case BINARY -> java != Byte[].class ? Column::getBytes : (column, row) -> {
        Byte[] boxed = new Byte[column.length(row)];
        Arrays.setAll(boxed, i -> column.bytes[column.start(row) + i]);
        return boxed;
      };
      case DATE -> (column, row) -> {
        LocalDate date = LocalDate.ofEpochDay(column.getLong(row));
        return java == Date.class
            ? new Date(date.getYear() - 1900, date.getMonthValue() - 1, date.getDayOfMonth())
            : date;
      };
      case TIMESTAMP -> Column::getDateTime;
      case ARRAY, MAP, STRUCT -> Reader.ofCollection(type.kind(), members);
      default -> throw new Refusal("Doris's contract has no Java class for " + type);
    };
  }

  /** Joda-Time may be the function's own copy, so its classes cannot be named here. They all parse ISO 8601. */
  private static Reader jodaReader(Type type, Class<?> java) throws NoSuchMethodException {
    Constructor<?> parser = java.getConstructor(Object.class);
    Reader usual = reader(type, Object.class);
    return (column, row) -> parser.newInstance(usual.read(column, row).toString());
  }

  /** The writer takes null. */
  static Writer writer(ColumnBuilder to) {
    Writer[] members = new Writer[to.members.length];
    Arrays.setAll(members, i -> writer(to.members[i]));
    Writer writer = switch (to.type.kind()) {
      case BOOLEAN -> value -> to.addBoolean((Boolean) value);
      case TINYINT -> value -> to.addLong((Byte) value);
      case SMALLINT -> value -> to.addLong((Short) value);
      case INT -> value -> to.addLong((Integer) value);
      case BIGINT -> value -> to.addLong((Long) value);
      case FLOAT -> value -> to.addDouble((Float) value);
      case DOUBLE -> value -> to.addDouble((Double) value);
      case DECIMAL ->
          value -> to.addDecimal(value instanceof BigInteger whole ? new BigDecimal(whole) : (BigDecimal) value);
      case STRING, VARCHAR, CHAR -> value -> to.addString((String) value);
      case BINARY -> value -> {
        byte[] bytes = value instanceof Byte[] boxed ? unboxed(boxed) : (byte[]) value;
        to.addBytes(bytes, 0, bytes.length);
      };
      case DATE -> value -> to.addDate(date(value).toEpochDay());
      case TIMESTAMP -> value -> to.addTimestamp(value instanceof LocalDateTime time
          ? time
          : LocalDateTime.parse(value.toString().replaceFirst("(Z|[-+]\\d\\d:[\\d:.]+)$", "")));
      case ARRAY, MAP, STRUCT -> value -> Writer.writeCollection(value, members, to);
      default -> throw new Refusal("Doris's contract has no Java class for " + to.type);
    };
    return writer.orNull(to);
  }

  private static LocalDate date(Object value) {
    if (value instanceof Date old) {
      return LocalDate.of(old.getYear() + 1900, old.getMonth() + 1, 1).plusDays(old.getDate() - 1);
    }
    return value instanceof LocalDate date ? date : LocalDate.parse(value.toString());
  }

  private static byte[] unboxed(Byte[] boxed) {
    byte[] bytes = new byte[boxed.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = boxed[i];
    }
    return bytes;
  }
}
