package rowpipe.functions;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.DefaultUDFMethodResolver;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.exec.UDFArgumentException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF.DeferredObject;
import org.apache.hadoop.hive.serde2.objectinspector.ConstantObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/** A UDF or a GenericUDF. */
@SuppressWarnings("deprecation")
final class HiveScalar extends Instance.Called {
  private interface RowForm {
    Object evaluate(Object[] arguments) throws Throwable;
  }

  private static final class Argument implements DeferredObject {
    Object value;

    @Override
    public void prepare(int version) {}

    @Override
    public Object get() {
      return value;
    }
  }

  private final HiveArguments arguments;
  private final Writer writer;
  private RowForm rowForm;
  private BatchForm batchForm;
  private GenericUDF toClose;
  private boolean hasRequirements;

  HiveScalar(Class<?> type, Definition definition) throws Throwable {
    UDFType traits = type.getAnnotation(UDFType.class);
    boolean deterministic = traits == null || traits.deterministic() && !traits.stateful();
    arguments = new HiveArguments(definition.arguments);
    boolean planning = definition.is("planning");
    boolean foldable = planning && deterministic && arguments.areConstant();
    Object function = Invoker.create(type);
    ObjectInspector result = function instanceof UDF plain
        ? bind(plain, definition)
        : bind((GenericUDF) function, definition, !planning || foldable);
    results = new ColumnBuilder(HiveTypes.of(result));
    writer = HiveWriters.of(result, results);
    if (!planning) {
      batchForm = BatchForm.find(type, definition, results);
    } else if (deterministic && result instanceof ConstantObjectInspector constant) {
      writeConstant(constant);
    } else if (foldable && !hasRequirements) {
      writer.write(rowForm.evaluate(arguments.read(definition.arguments, 0)));
    }
  }

  private ObjectInspector bind(UDF function, Definition definition) throws Exception {
    TaskContext.offer(function, definition, true, context -> {});
    Method evaluate = resolve(function, Arrays.asList(arguments.types));
    arguments.suit(evaluate);
    HiveMethod method = new HiveMethod(evaluate, arguments.inspectors);
    rowForm = values -> method.call(function, values);
    require("required_jar", function.getRequiredJars());
    require("required_file", function.getRequiredFiles());
    return method.result();
  }

  /**
   * Hive's resolver takes the first method that has exactly the arguments' types. Finding that here saves it from
   * setting up all of Hive's built-in functions, which takes longer than starting the JVM.
   */
  private static Method resolve(UDF function, List<TypeInfo> types) throws UDFArgumentException {
    if (function.getResolver().getClass() == DefaultUDFMethodResolver.class) {
      for (Method method : function.getClass().getMethods()) {
        if (method.getName().equals("evaluate")
            && types.equals(TypeInfoUtils.getParameterTypeInfos(method, types.size()))) {
          return method;
        }
      }
    }
    return function.getResolver().getEvalMethod(types);
  }

  /** Like Hive's planner, this neither configures nor closes a function that is only asked for its type. */
  private ObjectInspector bind(GenericUDF function, Definition definition, boolean willRun) throws Exception {
    if (willRun) {
      TaskContext.offer(function, definition, true, function::configure);
      toClose = function;
    }
    ObjectInspector result = function.initialize(arguments.inspectors.clone());
    Argument[] deferred = new Argument[arguments.types.length];
    Arrays.setAll(deferred, i -> new Argument());
    DeferredObject[] passed = Arrays.copyOf(deferred, deferred.length, DeferredObject[].class);
    rowForm = values -> {
      for (int i = 0; i < values.length; i++) {
        deferred[i].value = values[i];
      }
      return function.evaluate(passed);
    };
    require("required_jar", function.getRequiredJars());
    require("required_file", function.getRequiredFiles());
    return result;
  }

  private void require(String kind, String[] paths) {
    if (paths != null) {
      hasRequirements = true;
      for (String path : paths) {
        Collections.addAll(facts, kind, path);
      }
    }
  }

  private void writeConstant(ConstantObjectInspector constant) {
    // A primitive's value is a Writable whatever its inspector prefers.
    ObjectInspector writable = constant.getCategory() == ObjectInspector.Category.PRIMITIVE
        ? HiveTypes.writableInspector(results.type)
        : constant;
    HiveWriters.of(writable, results).write(constant.getWritableConstantValue());
  }

  @Override
  void call(Column[] columns, int rows) throws Throwable {
    try {
      if (batchForm != null && batchForm.call(columns, rows)) {
        return;
      }
    } catch (LinkageError builtForAnotherHive) {
      batchForm = null;
    }
    results.clear();
    for (int row = 0; row < rows; row++) {
      blamed = row + 1;
      writer.write(rowForm.evaluate(arguments.read(columns, row)));
    }
  }

  @Override
  void close() throws Exception {
    if (toClose != null) {
      toClose.close();
    }
  }
}
