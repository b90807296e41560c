import java.util.*;
import org.apache.hadoop.hive.ql.exec.*;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.*;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.*;

/** Forwards the numbers up to its argument, and fails on a negative one. */
public class CountTo extends GenericUDTF {
  private IntObjectInspector input;

  public StructObjectInspector initialize(ObjectInspector[] arguments) {
    input = (IntObjectInspector) arguments[0];
    return ObjectInspectorFactory.getStandardStructObjectInspector(
        List.of("n"), List.of(PrimitiveObjectInspectorFactory.javaIntObjectInspector));
  }

  public void process(Object[] arguments) throws HiveException {
    if (input.get(arguments[0]) < 0) {
      throw new HiveException("cannot count down");
    }
    for (int n = 1; n <= input.get(arguments[0]); n++) {
      forward(new Object[] {n});
    }
  }

  public void close() {}
}
