import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.ql.exec.UDF;

public class NextDay extends UDF {
  public Timestamp evaluate(Timestamp time) {
    return Timestamp.ofEpochSecond(time.toEpochSecond() + 86_400, time.getNanos());
  }
}
