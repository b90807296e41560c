package rowpipe.functions;

import java.time.Instant;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.serde2.io.DateWritableV2;
import org.apache.hadoop.hive.serde2.io.TimestampWritableV2;

/** Dates and timestamps from Hive 3.1 on, which like ours have no zone and one calendar. */
final class Times {
  private Times() {}

  static Object date(long day) {
    return new DateWritableV2((int) day);
  }

  static Object timestamp(Column column, int row) {
    Instant time = column.getInstant(row);
    return new TimestampWritableV2(Timestamp.ofEpochSecond(time.getEpochSecond(), time.getNano()));
  }

  static long day(Object date) {
    return ((Date) date).toEpochDay();
  }

  static void add(Object timestamp, ColumnBuilder to) {
    Timestamp time = (Timestamp) timestamp;
    to.addTimestamp(time.toEpochSecond(), time.getNanos());
  }
}
