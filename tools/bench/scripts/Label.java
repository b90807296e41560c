import org.apache.hadoop.hive.ql.exec.UDF;

public class Label extends UDF {
  public String evaluate(String addrAndName) {
    int bar = addrAndName.indexOf('|');
    return addrAndName.substring(bar + 1) + " of " + addrAndName.substring(0, bar);
  }
}
