import java.nio.charset.StandardCharsets;
import org.apache.hadoop.hive.ql.exec.UDF;
import org.apache.hadoop.hive.ql.exec.vector.*;
import org.apache.hadoop.hive.ql.exec.vector.VectorExpressionDescriptor.*;
import org.apache.hadoop.hive.ql.exec.vector.expressions.VectorExpression;

/** Joins two strings with the name of the form that ran. */
@VectorizedExpressions(Tag.Batch.class)
public class Tag extends UDF {
  public String evaluate(String text, String suffix) {
    return text == null ? null : text + " row " + suffix;
  }

  /** Written with the liberties of tutorials: a String for the scalar, and no regard for start and length. */
  public static class Batch extends VectorExpression {
    private int input;
    private String suffix;

    public Batch() {}

    public Batch(int input, String suffix, int outputColumn) {
      super(outputColumn);
      this.input = input;
      this.suffix = suffix;
    }

    public void evaluate(VectorizedRowBatch batch) {
      BytesColumnVector in = (BytesColumnVector) batch.cols[input];
      BytesColumnVector out = (BytesColumnVector) batch.cols[outputColumnNum];
      for (int i = 0; i < batch.size; i++) {
        if (in.isNull[i]) {
          out.noNulls = false;
          out.isNull[i] = true;
        } else {
          String text = new String(in.vector[i], StandardCharsets.UTF_8);
          out.setVal(i, (text + " batch " + suffix).getBytes(StandardCharsets.UTF_8));
        }
      }
    }

    public String vectorExpressionParameters() {
      return suffix;
    }

    public Descriptor getDescriptor() {
      return new Builder()
          .setMode(Mode.PROJECTION)
          .setNumArguments(2)
          .setArgumentTypes(ArgumentType.STRING_FAMILY, ArgumentType.STRING)
          .setInputExpressionTypes(InputExpressionType.COLUMN, InputExpressionType.SCALAR)
          .build();
    }
  }
}
