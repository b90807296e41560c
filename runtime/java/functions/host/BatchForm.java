package rowpipe.functions;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.Arrays;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor.ArgumentType;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor.InputExpressionType;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedExpressions;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** The class that a function's @VectorizedExpressions names for a call's arguments. */
final class BatchForm {
  private static final int MOST_ARGUMENTS = 3;

  private final VectorExpression expression;
  /** A vector for each argument that is not a constant, and then the result's. */
  private final VectorizedRowBatch batch;
  private final ColumnBuilder results;

  /** Returns null if the row form is to be used. */
  static BatchForm find(Class<?> function, Definition definition, ColumnBuilder results) {
    VectorizedExpressions choices = function.getAnnotation(VectorizedExpressions.class);
    // Hive's planner has further rules for the batch forms of its own functions.
    if (choices == null || !(function.getClassLoader() instanceof FunctionLoader)
        || !definition.setting("hive.vectorized.execution.enabled", true) || !isPossible(definition, results.type)) {
      return null;
    }
    try {
      VectorExpressionDescriptor.Descriptor wanted = descriptor(definition.arguments);
      for (Class<? extends VectorExpression> choice : choices.value()) {
        if (Invoker.create(choice).getDescriptor().matches(wanted)) {
          return new BatchForm(choice, definition, results);
        }
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unusable) {
      System.err.println(definition.get("name") + " runs row by row, since its batch form cannot be used: "
          + Failures.text(unusable).lines().findFirst().orElse(""));
    }
    return null;
  }

  private static boolean isPossible(Definition definition, Type result) {
    return definition.arguments.length <= MOST_ARGUMENTS && Vectors.canHold(result)
        && Arrays.stream(definition.arguments)
            .allMatch(argument -> Vectors.canHold(argument.type) && !(argument.rows == 1 && argument.isNull(0)));
  }

  private static VectorExpressionDescriptor.Descriptor descriptor(Column[] arguments) {
    VectorExpressionDescriptor.Builder builder = new VectorExpressionDescriptor.Builder()
        .setMode(VectorExpressionDescriptor.Mode.PROJECTION)
        .setNumArguments(arguments.length);
    for (int i = 0; i < arguments.length; i++) {
      boolean constant = arguments[i].rows == 1;
      builder.setArgumentType(i, ArgumentType.fromHiveTypeName(arguments[i].type.toString()));
      builder.setInputExpressionType(i, constant ? InputExpressionType.SCALAR : InputExpressionType.COLUMN);
    }
    return builder.build();
  }

  private BatchForm(Class<? extends VectorExpression> type, Definition definition, ColumnBuilder results)
      throws ReflectiveOperationException {
    this.results = results;
    Column[] arguments = definition.arguments;
    int output = arguments.length;
    Constructor<?> constructor = Arrays.stream(type.getDeclaredConstructors())
        .filter(candidate -> candidate.getParameterCount() == output + 1)
        .findFirst()
        .orElseThrow(() -> new Refusal("no constructor takes the arguments and then the output column"));
    batch = new VectorizedRowBatch(output + 1);
    Object[] values = new Object[output + 1];
    for (int i = 0; i < output; i++) {
      if (arguments[i].rows == 1) {
        values[i] = Vectors.scalar(arguments[i], constructor.getParameterTypes()[i]);
      } else {
        values[i] = i;
        batch.cols[i] = Vectors.create(arguments[i].type);
      }
    }
    values[output] = output;
    batch.cols[output] = Vectors.create(results.type);
    constructor.setAccessible(true);
    expression = type.cast(constructor.newInstance(values));
    prepare(definition);
  }

  /** Calls those of the set-up methods that this version of Hive has. */
  private void prepare(Definition definition) throws ReflectiveOperationException {
    Configuration configuration = TaskContext.configuration(definition);
    TypeInfo[] inputs = Arrays.stream(definition.argumentTypes()).map(HiveTypes::info).toArray(TypeInfo[]::new);
    callIfPresent("setInputTypeInfos", inputs);
    callIfPresent("setOutputTypeInfo", HiveTypes.info(results.type));
    callIfPresent("setOutputType", results.type.toString());
    callIfPresent("transientInit", configuration);
    expression.init(configuration);
  }

  private void callIfPresent(String name, Object argument) throws ReflectiveOperationException {
    for (Method method : VectorExpression.class.getMethods()) {
      if (method.getName().equals(name)) {
        method.invoke(expression, Arrays.copyOf(new Object[] {argument}, method.getParameterCount()));
      }
    }
  }

  /** Returns false, with some results added, if these rows need the row form. */
  boolean call(Column[] columns, int rows) throws Exception {
    for (int first = 0; first < rows; first += VectorizedRowBatch.DEFAULT_SIZE) {
      int count = Math.min(rows - first, VectorizedRowBatch.DEFAULT_SIZE);
      batch.reset();
      batch.size = count;
      for (int i = 0; i < columns.length; i++) {
        if (batch.cols[i] != null && !Vectors.fill(batch.cols[i], columns[i], first, count)) {
          return false;
        }
      }
      expression.evaluate(batch);
      if (!Vectors.drain(batch.cols[columns.length], count, results)) {
        return false;
      }
    }
    return true;
  }
}
