package rowpipe.functions;

import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hive.ql.exec.Description;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;

/** Hive's contract, in which a function's superclass says what kind it is. */
@SuppressWarnings("deprecation")
final class Hive {
  private Hive() {}

  static List<String> describe(Class<?> function) {
    String role = role(function);
    Invoker.constructor(function);
    Description help = function.getAnnotation(Description.class);
    return help == null
        ? List.of("role", role)
        : List.of("role", role, "help", help.value(), "extended_help", help.extended());
  }

  /** A table function gives its rows to `sink`. */
  static Instance open(Class<?> function, Definition definition, Consumer<ColumnBuilder[]> sink) throws Throwable {
    return switch (role(function)) {
      case "scalar" -> new HiveScalar(function, definition);
      case "table" -> new HiveTable((GenericUDTF) Invoker.create(function), definition, sink);
      default -> new HiveAggregate(Invoker.create(function), definition);
    };
  }

  private static String role(Class<?> function) {
    if (UDF.class.isAssignableFrom(function) || GenericUDF.class.isAssignableFrom(function)) {
      return "scalar";
    }
    if (GenericUDTF.class.isAssignableFrom(function)) {
      return "table";
    }
    if (UDAF.class.isAssignableFrom(function) || GenericUDAFResolver.class.isAssignableFrom(function)) {
      return "aggregate";
    }
    throw new Refusal("class " + function.getName()
        + " is not a UDF, GenericUDF, GenericUDTF, UDAF or GenericUDAFResolver");
  }
}
