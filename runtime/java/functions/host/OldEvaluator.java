package rowpipe.functions;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import org.apache.hadoop.hive.ql.exec.UDAFEvaluator;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** An old aggregate as a generic one. Hive's own bridge reflects on each row, and sets up all its built-ins first. */
@SuppressWarnings("deprecation")
final class OldEvaluator extends GenericUDAFEvaluator {
  private record Buffer(UDAFEvaluator state) implements AggregationBuffer {}

  private final Class<? extends UDAFEvaluator> type;
  private final Constructor<? extends UDAFEvaluator> constructor;
  private final Method iterate;
  private HiveMethod input;
  private HiveMethod output;

  OldEvaluator(Class<? extends UDAFEvaluator> type, HiveArguments arguments) {
    this.type = type;
    constructor = Invoker.constructor(type);
    iterate = Invoker.named(type, "iterate");
    arguments.suit(iterate);
  }

  @Override
  public ObjectInspector init(Mode mode, ObjectInspector[] parameters) throws HiveException {
    super.init(mode, parameters);
    try {
      input = new HiveMethod(mode == Mode.FINAL ? Invoker.named(type, "merge") : iterate, parameters);
      output = new HiveMethod(Invoker.named(type, mode == Mode.PARTIAL1 ? "terminatePartial" : "terminate"));
    } catch (IllegalAccessException failure) {
      throw new HiveException(failure);
    }
    return output.result();
  }

  @Override
  public AggregationBuffer getNewAggregationBuffer() throws HiveException {
    try {
      Buffer buffer = new Buffer(constructor.newInstance());
      reset(buffer);
      return buffer;
    } catch (ReflectiveOperationException failure) {
      throw new HiveException(failure);
    }
  }

  @Override
  public void reset(AggregationBuffer buffer) {
    ((Buffer) buffer).state.init();
  }

  @Override
  public void iterate(AggregationBuffer buffer, Object[] arguments) throws HiveException {
    call(input, buffer, arguments);
  }

  @Override
  public void merge(AggregationBuffer buffer, Object partial) throws HiveException {
    call(input, buffer, new Object[] {partial});
  }

  @Override
  public Object terminatePartial(AggregationBuffer buffer) throws HiveException {
    return call(output, buffer);
  }

  @Override
  public Object terminate(AggregationBuffer buffer) throws HiveException {
    return call(output, buffer);
  }

  private static Object call(HiveMethod method, AggregationBuffer buffer, Object... arguments) throws HiveException {
    try {
      return method.call(((Buffer) buffer).state, arguments);
    } catch (Error | RuntimeException unchecked) {
      throw unchecked;
    } catch (Throwable failure) {
      throw new HiveException(failure);
    }
  }
}
