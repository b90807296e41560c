package rowpipe.functions;

import java.sql.Date;
import java.sql.Timestamp;
import java.time.LocalDate;
import org.apache.hadoop.hive.serde2.io.DateWritable;
import org.apache.hadoop.hive.serde2.io.TimestampWritable;

/**
 * Dates and timestamps up to Hive 2.3. These are moments in the JVM's zone, on a calendar that is Julian until 1582,
 * so they are converted by their fields.
 */
final class Times {
  private Times() {}

  static Object date(long day) {
    return new DateWritable(Date.valueOf(LocalDate.ofEpochDay(day)));
  }

  static Object timestamp(Column column, int row) {
    return new TimestampWritable(Timestamp.valueOf(column.getDateTime(row)));
  }

  static long day(Object date) {
    return ((Date) date).toLocalDate().toEpochDay();
  }

  static void add(Object timestamp, ColumnBuilder to) {
    to.addTimestamp(((Timestamp) timestamp).toLocalDateTime());
  }
}
