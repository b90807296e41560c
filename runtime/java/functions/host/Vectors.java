package rowpipe.functions;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DecimalColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.DoubleColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.TimestampColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/**
 * Columns as Hive's vectors, and back. A vector does not say whether its times count in UTC or in the JVM's zone, nor
 * by which calendar, and functions differ. So times go into vectors only where these all agree.
 */
final class Vectors {
  private static final int SIZE = VectorizedRowBatch.DEFAULT_SIZE;
  private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
  private static final long FIRST_GREGORIAN_MILLISECOND = FIRST_GREGORIAN_DAY * 86_400_000;

  private Vectors() {}

  static boolean canHold(Type type) {
    return switch (type.kind()) {
      case VOID, INTERVAL_DAY_TIME, ARRAY, MAP, STRUCT, UNIONTYPE -> false;
      case TIMESTAMP -> ZoneId.systemDefault().normalized().equals(ZoneOffset.UTC);
      default -> true;
    };
  }

  static ColumnVector create(Type type) {
    return switch (type.kind()) {
      case FLOAT, DOUBLE -> new DoubleColumnVector(SIZE);
      case DECIMAL -> new DecimalColumnVector(SIZE, type.size(), type.scale());
      case STRING, VARCHAR, CHAR, BINARY -> new BytesColumnVector(SIZE);
      case TIMESTAMP -> new TimestampColumnVector(SIZE);
      default -> new LongColumnVector(SIZE);
    };
  }

  /** A constant, for a constructor's parameter. */
  static Object scalar(Column constant, Class<?> parameter) {
    return switch (constant.type.kind()) {
      case STRING, VARCHAR, CHAR, BINARY -> parameter == String.class ? constant.getString(0) : constant.getBytes(0);
      case BOOLEAN -> parameter == boolean.class ? (Object) constant.getBoolean(0) : constant.getBoolean(0) ? 1 : 0;
      case TINYINT, SMALLINT, INT -> (int) constant.getLong(0);
      case FLOAT -> (float) constant.getDouble(0);
      case DOUBLE -> constant.getDouble(0);
      case DECIMAL -> HiveDecimal.create(constant.getDecimal(0));
      case TIMESTAMP -> Timestamp.from(constant.getInstant(0));
      default -> constant.getLong(0);
    };
  }

  /** Returns false at a time that a vector cannot hold. */
  static boolean fill(ColumnVector vector, Column column, int first, int count) {
    for (int i = 0; i < count; i++) {
      int row = first + i;
      vector.isNull[i] = column.isNull(row);
      vector.noNulls &= !vector.isNull[i];
      if (vector instanceof BytesColumnVector texts) {
        // Each gets an array of its own, since much code decodes all of vector[i].
        texts.setRef(i, column.getBytes(row), 0, column.length(row));
      } else if (vector.isNull[i]) {
        fillNull(vector, i);
      } else if (vector instanceof LongColumnVector longs) {
        boolean isTruth = column.type.kind() == Type.Kind.BOOLEAN;
        longs.vector[i] = isTruth ? (column.getBoolean(row) ? 1 : 0) : column.getLong(row);
      } else if (vector instanceof DoubleColumnVector doubles) {
        doubles.vector[i] = column.getDouble(row);
      } else if (vector instanceof DecimalColumnVector decimals) {
        HiveReaders.setDecimal(decimals.vector[i], column, row);
      } else {
        Instant time = column.getInstant(row);
        ((TimestampColumnVector) vector).time[i] = time.toEpochMilli();
        ((TimestampColumnVector) vector).nanos[i] = time.getNano();
      }
      if (!vector.isNull[i] && isJulian(vector, i, column.type)) {
        return false;
      }
    }
    return true;
  }

  /** Hive's values for NULL, which code may compute with and then ignore. */
  private static void fillNull(ColumnVector vector, int i) {
    if (vector instanceof LongColumnVector longs) {
      longs.vector[i] = LongColumnVector.NULL_VALUE;
    } else if (vector instanceof DoubleColumnVector doubles) {
      doubles.vector[i] = DoubleColumnVector.NULL_VALUE;
    }
  }

  /** Returns false at a time that a vector cannot hold. */
  static boolean drain(ColumnVector vector, int count, ColumnBuilder to) {
    for (int row = 0; row < count; row++) {
      int i = vector.isRepeating ? 0 : row;
      if (!vector.noNulls && vector.isNull[i]) {
        to.addNull();
      } else if (isJulian(vector, i, to.type)) {
        return false;
      } else if (vector instanceof LongColumnVector longs) {
        addLong(longs.vector[i], to);
      } else if (vector instanceof DoubleColumnVector doubles) {
        to.addDouble(to.type.kind() == Type.Kind.FLOAT ? (float) doubles.vector[i] : doubles.vector[i]);
      } else if (vector instanceof DecimalColumnVector decimals) {
        to.addDecimal(decimals.vector[i].getHiveDecimal().bigDecimalValue());
      } else if (vector instanceof TimestampColumnVector times) {
        to.addTimestamp(Math.floorDiv(times.time[i], 1000), times.nanos[i]);
      } else {
        addBytes((BytesColumnVector) vector, i, to);
      }
    }
    return true;
  }

  private static boolean isJulian(ColumnVector vector, int i, Type type) {
    return vector instanceof TimestampColumnVector times
        ? times.time[i] < FIRST_GREGORIAN_MILLISECOND
        : type.kind() == Type.Kind.DATE && ((LongColumnVector) vector).vector[i] < FIRST_GREGORIAN_DAY;
  }

  private static void addLong(long value, ColumnBuilder to) {
    switch (to.type.kind()) {
      case BOOLEAN -> to.addBoolean(value != 0);
      case TINYINT -> to.addLong((byte) value);
      case SMALLINT -> to.addLong((short) value);
      case BIGINT -> to.addLong(value);
      case DATE -> to.addDate(value);
      default -> to.addLong((int) value);
    }
  }

  private static void addBytes(BytesColumnVector texts, int i, ColumnBuilder to) {
    if (texts.vector[i] == null) {
      throw new Refusal("its batch form left a result neither set nor NULL");
    } else if (to.type.size() > 0) {
      to.addString(new String(texts.vector[i], texts.start[i], texts.length[i], UTF_8));
    } else {
      to.addBytes(texts.vector[i], texts.start[i], texts.length[i]);
    }
  }
}
