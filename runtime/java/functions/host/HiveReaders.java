package rowpipe.functions;

import java.time.Instant;
import java.util.function.Supplier;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.common.type.HiveIntervalDayTime;
import org.apache.hadoop.hive.common.type.HiveIntervalYearMonth;
import org.apache.hadoop.hive.serde2.io.ByteWritable;
import org.apache.hadoop.hive.serde2.io.DoubleWritable;
import org.apache.hadoop.hive.serde2.io.HiveCharWritable;
import org.apache.hadoop.hive.serde2.io.HiveDecimalWritable;
import org.apache.hadoop.hive.serde2.io.HiveIntervalDayTimeWritable;
import org.apache.hadoop.hive.serde2.io.HiveIntervalYearMonthWritable;
import org.apache.hadoop.hive.serde2.io.HiveVarcharWritable;
import org.apache.hadoop.hive.serde2.io.ShortWritable;
import org.apache.hadoop.hive.serde2.objectinspector.StandardUnionObjectInspector.StandardUnion;
import org.apache.hadoop.io.BooleanWritable;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.FloatWritable;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;

/** Reads columns as the objects of Hive's standard writable inspectors. */
final class HiveReaders {
  private interface Filler<T> {
    void fill(T writable, Column column, int row);
  }

  private HiveReaders() {}

  /** With `reuse`, a number or a text lasts until the next row is read, as it does in Hive. */
  static Reader of(Type type, boolean reuse) {
    Reader[] members = new Reader[type.members().size()];
    for (int i = 0; i < members.length; i++) {
      members[i] = of(type.member(i), false);
    }
    return switch (type.kind()) {
      case VOID -> (column, row) -> null;
      case BOOLEAN -> filling(reuse, BooleanWritable::new, (to, column, row) -> to.set(column.getBoolean(row)));
      case TINYINT -> filling(reuse, ByteWritable::new, (to, column, row) -> to.set((byte) column.getLong(row)));
      case SMALLINT -> filling(reuse, ShortWritable::new, (to, column, row) -> to.set((short) column.getLong(row)));
      case INT -> filling(reuse, IntWritable::new, (to, column, row) -> to.set((int) column.getLong(row)));
      case BIGINT -> filling(reuse, LongWritable::new, (to, column, row) -> to.set(column.getLong(row)));
      case FLOAT -> filling(reuse, FloatWritable::new, (to, column, row) -> to.set((float) column.getDouble(row)));
      case DOUBLE -> filling(reuse, DoubleWritable::new, (to, column, row) -> to.set(column.getDouble(row)));
      case DECIMAL -> filling(reuse, HiveDecimalWritable::new, HiveReaders::setDecimal);
      case STRING ->
          filling(reuse, Text::new, (to, column, row) -> to.set(column.bytes, column.start(row), column.length(row)));
      case VARCHAR -> filling(reuse, HiveVarcharWritable::new, (to, column, row) -> to.set(column.getString(row)));
      case CHAR ->
          filling(reuse, HiveCharWritable::new, (to, column, row) -> to.set(column.getString(row), type.size()));
      // Functions often take getBytes() for the value, and do not ask for its length.
      case BINARY -> (column, row) -> new BytesWritable(column.getBytes(row));
      case DATE -> (column, row) -> Times.date(column.getLong(row));
      case TIMESTAMP -> Times::timestamp;
      case INTERVAL_YEAR_MONTH ->
          (column, row) -> new HiveIntervalYearMonthWritable(new HiveIntervalYearMonth((int) column.getLong(row)));
      case INTERVAL_DAY_TIME -> (column, row) -> {
        Instant span = column.getInstant(row);
        return new HiveIntervalDayTimeWritable(new HiveIntervalDayTime(span.getEpochSecond(), span.getNano()));
      };
      case ARRAY, MAP, STRUCT -> Reader.ofCollection(type.kind(), members);
      case UNIONTYPE -> (column, row) -> {
        byte tag = (byte) column.members[0].getLong(row);
        return new StandardUnion(tag, members[tag + 1].readOrNull(column.members[tag + 1], row));
      };
    };
  }

  static void setDecimal(HiveDecimalWritable to, Column column, int row) {
    if (column.isNarrow(row) && column.low(row) != Long.MIN_VALUE) {
      to.setFromLongAndScale(column.low(row), column.type.scale());
    } else {
      to.set(HiveDecimal.create(column.getDecimal(row)));
    }
  }

  private static <T> Reader filling(boolean reuse, Supplier<T> maker, Filler<T> filler) {
    T kept = reuse ? maker.get() : null;
    return (column, row) -> {
      T writable = reuse ? kept : maker.get();
      filler.fill(writable, column, row);
      return writable;
    };
  }
}
