import java.util.*;
import org.apache.hadoop.hive.ql.exec.*;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.*;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.*;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.io.LongWritable;

public class Aggregates {
  /** A sum. Its result also says which mode made it, and it has one object for all its partial results. */
  public static class Sum extends AbstractGenericUDAFResolver {
    public GenericUDAFEvaluator getEvaluator(TypeInfo[] types) {
      return new Evaluator();
    }
  }

  static class Total extends GenericUDAFEvaluator.AbstractAggregationBuffer {
    long value;
  }

  public static class Evaluator extends GenericUDAFEvaluator {
    private final LongWritable partial = new LongWritable();
    private Mode mode;
    private PrimitiveObjectInspector input;

    public ObjectInspector init(Mode mode, ObjectInspector[] arguments) {
      this.mode = mode;
      input = (PrimitiveObjectInspector) arguments[0];
      return mode == Mode.PARTIAL1
          ? PrimitiveObjectInspectorFactory.writableLongObjectInspector
          : PrimitiveObjectInspectorFactory.javaStringObjectInspector;
    }

    public AggregationBuffer getNewAggregationBuffer() {
      return new Total();
    }

    public void reset(AggregationBuffer buffer) {
      ((Total) buffer).value = 0;
    }

    public void iterate(AggregationBuffer buffer, Object[] arguments) {
      merge(buffer, arguments[0]);
    }

    public Object terminatePartial(AggregationBuffer buffer) {
      partial.set(((Total) buffer).value);
      return partial;
    }

    public void merge(AggregationBuffer buffer, Object value) {
      if (value != null) {
        ((Total) buffer).value = Math.addExact(((Total) buffer).value, PrimitiveObjectInspectorUtils.getLong(value, input));
      }
    }

    public Object terminate(AggregationBuffer buffer) {
      return mode + " " + ((Total) buffer).value;
    }
  }

  /** An old aggregate, with a class of its own as the partial result. */
  public static class Span extends UDAF {
    public static class Ends {
      Long least;
      Long most;
    }

    public static class Evaluator implements UDAFEvaluator {
      private Ends ends;

      public void init() {
        ends = new Ends();
      }

      public boolean iterate(Long value) {
        if (value != null) {
          ends.least = ends.least == null ? value : Math.min(ends.least, value);
          ends.most = ends.most == null ? value : Math.max(ends.most, value);
        }
        return true;
      }

      public Ends terminatePartial() {
        return ends;
      }

      public boolean merge(Ends other) {
        return iterate(other.least) && iterate(other.most);
      }

      public Long terminate() {
        return ends.least == null ? null : ends.most - ends.least;
      }
    }
  }
}
