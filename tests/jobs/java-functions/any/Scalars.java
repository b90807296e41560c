import java.io.*;
import java.nio.file.*;
import java.util.*;
import org.apache.hadoop.hive.ql.exec.*;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.UDFType;
import org.apache.hadoop.hive.ql.udf.generic.*;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.objectinspector.primitive.*;

public class Scalars {
  public abstract static class Generic extends GenericUDF {
    ObjectInspector[] inputs;

    public ObjectInspector initialize(ObjectInspector[] arguments) {
      inputs = arguments;
      return PrimitiveObjectInspectorFactory.javaStringObjectInspector;
    }

    public String getDisplayString(String[] children) {
      return "generic";
    }
  }

  /** Gives its argument back, as Java's objects and not as Writables. */
  public static class Echo extends Generic {
    public ObjectInspector initialize(ObjectInspector[] arguments) {
      inputs = arguments;
      return ObjectInspectorUtils.getStandardObjectInspector(
          arguments[0], ObjectInspectorUtils.ObjectInspectorCopyOption.JAVA);
    }

    public Object evaluate(DeferredObject[] arguments) throws HiveException {
      return ObjectInspectorUtils.copyToStandardJavaObject(arguments[0].get(), inputs[0]);
    }
  }

  public static class Same extends Generic {
    public ObjectInspector initialize(ObjectInspector[] arguments) {
      return arguments[0];
    }

    public Object evaluate(DeferredObject[] arguments) throws HiveException {
      return arguments[0].get();
    }
  }

  /** The value as Java spells it. */
  public static class Spell extends Generic {
    public Object evaluate(DeferredObject[] arguments) throws HiveException {
      Object value = ObjectInspectorUtils.copyToStandardJavaObject(arguments[0].get(), inputs[0]);
      return value == null ? null : value.toString();
    }
  }

  public static class Constant extends Generic {
    public Object evaluate(DeferredObject[] arguments) {
      return inputs[0] instanceof ConstantObjectInspector constant ? "" + constant.getWritableConstantValue() : "no";
    }
  }

  public static class Lifecycle extends Generic {
    private String greeting;
    private int calls;

    public void configure(MapredContext context) {
      greeting = context.getJobConf().get("my.greeting");
      context.getReporter().getCounter("my", "counter").increment(1);
    }

    public Object evaluate(DeferredObject[] arguments) {
      calls++;
      return greeting;
    }

    public void close() {
      System.err.println("closed after " + calls);
    }
  }

  public static class Requiring extends Generic {
    public String[] getRequiredFiles() {
      return new String[] {System.getenv("NEEDED_FILE")};
    }

    public String[] getRequiredJars() {
      return new String[] {System.getenv("NEEDED_JAR")};
    }

    public Object evaluate(DeferredObject[] arguments) throws HiveException {
      try {
        return Files.readString(Path.of("needed.txt")) + Class.forName("Library").getField("VERSION").get(null);
      } catch (IOException | ReflectiveOperationException failure) {
        throw new HiveException(failure);
      }
    }
  }

  public static class Count extends UDF {
    private int calls;

    public int evaluate() {
      return ++calls;
    }
  }

  @UDFType(deterministic = false)
  public static class CountEach extends Count {}

  public static class Resource extends UDF {
    public String evaluate(String name) throws IOException {
      try (InputStream content = Thread.currentThread().getContextClassLoader().getResourceAsStream(name)) {
        return content == null ? null : new String(content.readAllBytes());
      }
    }
  }

  /** Keeps a row's value in a static field, as a function may where each task has its own JVM. */
  public static class Careless extends UDF {
    private static long kept;

    public long evaluate(long value) {
      kept = value;
      Thread.yield();
      return kept;
    }
  }

  @UDFType(deterministic = false)
  public static class Process extends UDF {
    public long evaluate() {
      return ProcessHandle.current().pid();
    }
  }

  public static class Property extends UDF {
    public String evaluate(String name) {
      return System.getProperty(name);
    }
  }

  public static class Misbehave extends UDF {
    private static final List<long[]> HOARD = new ArrayList<>();

    public int evaluate(String how, int n) {
      if (n == 2) {
        act(how);
      }
      return n;
    }

    private static void act(String how) {
      switch (how) {
        case "throw" -> throw new IllegalStateException("no good", new ArithmeticException("the root"));
        case "exit" -> System.exit(3);
        case "halt" -> Runtime.getRuntime().halt(4);
        case "recurse" -> act(how);
        case "gulp" -> HOARD.add(new long[1 << 30]);
        case "print" -> System.out.println("chatter");
        case "interrupt" -> Thread.currentThread().interrupt();
        case "log" -> org.slf4j.LoggerFactory.getLogger("mine").warn("a warning");
        default -> {
          if (how.equals("leak")) {
            System.getProperties().put("hoard", HOARD);
          }
          while (true) {
            HOARD.add(new long[1000]);
          }
        }
      }
    }
  }

  public static class BrokenAtBirth extends UDF {
    private static final int LIMIT = Integer.parseInt("many");
  }
}
