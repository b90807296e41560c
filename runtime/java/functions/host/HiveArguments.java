package rowpipe.functions;

import java.lang.reflect.Method;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.PrimitiveObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** A call's arguments as Hive presents them: an inspector for each, and each row's objects. */
final class HiveArguments {
  final TypeInfo[] types;
  final ObjectInspector[] inspectors;
  /** Null for a constant. */
  private final Reader[] readers;
  private final Object[] constants;
  private final Object[] values;

  HiveArguments(Column[] arguments) throws Throwable {
    types = new TypeInfo[arguments.length];
    inspectors = new ObjectInspector[arguments.length];
    readers = new Reader[arguments.length];
    constants = new Object[arguments.length];
    values = new Object[arguments.length];
    for (int i = 0; i < arguments.length; i++) {
      Type type = arguments[i].type;
      types[i] = HiveTypes.info(type);
      inspectors[i] = HiveTypes.writableInspector(type);
      if (arguments[i].rows == 1 && ObjectInspectorUtils.supportsConstantObjectInspector(inspectors[i])) {
        constants[i] = HiveReaders.of(type, false).readOrNull(arguments[i], 0);
        inspectors[i] = ObjectInspectorUtils.getConstantObjectInspector(inspectors[i], constants[i]);
      } else {
        readers[i] = HiveReaders.of(type, true);
      }
    }
  }

  /** Where the method takes a String, makes that straight from the bytes and not by way of a Text. */
  void suit(Method method) {
    Class<?>[] parameters = method.getParameterTypes();
    for (int i = 0; i < types.length && parameters.length > 0; i++) {
      Class<?> parameter = parameters[Math.min(i, parameters.length - 1)];
      if (types[i].getTypeName().equals("string") && (parameter == String.class || parameter == String[].class)) {
        inspectors[i] = PrimitiveObjectInspectorFactory.javaStringObjectInspector;
        readers[i] = isConstant(i) ? null : Column::getString;
        constants[i] = constants[i] == null ? null : constants[i].toString();
      }
    }
  }

  boolean isConstant(int position) {
    return readers[position] == null;
  }

  boolean areConstant() {
    for (Reader reader : readers) {
      if (reader != null) {
        return false;
      }
    }
    return true;
  }

  /** The array is reused. */
  Object[] read(Column[] columns, int row) throws Throwable {
    for (int i = 0; i < values.length; i++) {
      values[i] = readers[i] == null ? constants[i] : readers[i].readOrNull(columns[i], row);
    }
    return values;
  }
}
