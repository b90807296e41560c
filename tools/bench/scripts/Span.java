import java.util.Arrays;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.AbstractGenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ListObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.LongObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** The distance from a group's least number to its greatest. A partial result is the two. */
public class Span extends AbstractGenericUDAFResolver {
  @Override
  public GenericUDAFEvaluator getEvaluator(TypeInfo[] types) {
    return new Evaluator();
  }

  static class Ends extends GenericUDAFEvaluator.AbstractAggregationBuffer {
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
  }

  public static class Evaluator extends GenericUDAFEvaluator {
    private transient ListObjectInspector pair;
    private transient LongObjectInspector number;

    @Override
    public ObjectInspector init(Mode mode, ObjectInspector[] arguments) throws HiveException {
      super.init(mode, arguments);
      pair = arguments[0] instanceof ListObjectInspector list ? list : null;
      number = (LongObjectInspector) (pair == null ? arguments[0] : pair.getListElementObjectInspector());
      ObjectInspector result = PrimitiveObjectInspectorFactory.javaLongObjectInspector;
      boolean last = mode == Mode.FINAL || mode == Mode.COMPLETE;
      return last ? result : ObjectInspectorFactory.getStandardListObjectInspector(result);
    }

    @Override
    public AggregationBuffer getNewAggregationBuffer() {
      return new Ends();
    }

    @Override
    public void reset(AggregationBuffer buffer) {
      ((Ends) buffer).least = Long.MAX_VALUE;
      ((Ends) buffer).most = Long.MIN_VALUE;
    }

    @Override
    public void iterate(AggregationBuffer buffer, Object[] arguments) {
      if (arguments[0] != null) {
        widen((Ends) buffer, arguments[0], arguments[0]);
      }
    }

    @Override
    public Object terminatePartial(AggregationBuffer buffer) {
      return Arrays.asList(((Ends) buffer).least, ((Ends) buffer).most);
    }

    @Override
    public void merge(AggregationBuffer buffer, Object partial) {
      widen((Ends) buffer, pair.getListElement(partial, 0), pair.getListElement(partial, 1));
    }

    @Override
    public Object terminate(AggregationBuffer buffer) {
      Ends ends = (Ends) buffer;
      return ends.least > ends.most ? null : ends.most - ends.least;
    }

    private void widen(Ends ends, Object least, Object most) {
      ends.least = Math.min(ends.least, number.get(least));
      ends.most = Math.max(ends.most, number.get(most));
    }
  }
}
