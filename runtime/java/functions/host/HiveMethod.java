package rowpipe.functions;

import java.lang.reflect.Method;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDFUtils.ConversionHelper;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory.ObjectInspectorOptions;

/** A method of a plain UDF or an old aggregate, whose arguments Hive converts to what it declares. */
final class HiveMethod {
  private final Method method;
  private final Invoker invoker;
  private final ConversionHelper conversion;

  HiveMethod(Method method, ObjectInspector... arguments) throws IllegalAccessException, UDFArgumentException {
    this.method = method;
    invoker = new Invoker(method);
    conversion = new ConversionHelper(method, arguments);
  }

  ObjectInspector result() {
    return ObjectInspectorFactory.getReflectionObjectInspector(
        method.getGenericReturnType(), ObjectInspectorOptions.JAVA);
  }

  Object call(Object target, Object... arguments) throws Throwable {
    return invoker.call(target, conversion.convertIfNecessary(arguments));
  }
}
