import org.apache.hadoop.hive.ql.exec.vector.*;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor.*;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;

/** Gives its argument back. The batch form says on standard error that it ran. */
@VectorizedExpressions(Copy.Batch.class)
public class Copy extends GenericUDF {
  public ObjectInspector initialize(ObjectInspector[] arguments) {
    return arguments[0];
  }

  public Object evaluate(DeferredObject[] arguments) throws HiveException {
    return arguments[0].get();
  }

  public String getDisplayString(String[] children) {
    return "copy";
  }

  public static class Batch extends VectorExpression {
    public Batch() {}

    public Batch(int input, int output) {
      super(input, output);
    }

    public void evaluate(VectorizedRowBatch batch) {
      System.err.println("batch of " + outputTypeInfo);
      batch.cols[inputColumnNum[0]].copySelected(false, null, batch.size, batch.cols[outputColumnNum]);
    }

    public String vectorExpressionParameters() {
      return "";
    }

    public Descriptor getDescriptor() {
      return new Builder()
          .setMode(Mode.PROJECTION)
          .setNumArguments(1)
          .setArgumentTypes(ArgumentType.ALL_FAMILY)
          .setInputExpressionTypes(InputExpressionType.COLUMN)
          .build();
    }
  }
}
