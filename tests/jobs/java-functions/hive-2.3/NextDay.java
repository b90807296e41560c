import java.sql.Timestamp;
import org.apache.hadoop.hive.ql.exec.UDF;

public class NextDay extends UDF {
  public Timestamp evaluate(Timestamp time) {
    return Timestamp.valueOf(time.toLocalDateTime().plusDays(1));
  }
}
