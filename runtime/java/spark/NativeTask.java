package rowpipe.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.Iterator;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkFiles;
import org.apache.spark.TaskContext;
import org.apache.spark.util.CollectionAccumulator;
import org.apache.spark.util.TaskCompletionListener;
import org.apache.spark.util.Utils;
import scala.Tuple2;

/** One run of `rowpipe cluster-task`: it is sent all its input, and then gives keyed blocks and last its report. */
final class NativeTask implements Iterator<Tuple2<Long, byte[]>> {
  private static final int NEWS = 1;
  private static final int REPORT = 2;

  private final TaskContext context = TaskContext.get();
  private final int reportPartition;
  private final CollectionAccumulator<byte[]> news;
  private final Process process;
  private final DataInputStream frames;
  private boolean reported;

  /** The input is the assignment, under a negative number, and then blocks under those of their inlets. */
  NativeTask(byte[] plan, Iterator<Tuple2<Integer, byte[]>> input, int reportPartition,
      CollectionAccumulator<byte[]> news) throws IOException, URISyntaxException {
    this.reportPartition = reportPartition;
    this.news = news;
    process = command().start();
    context.addTaskCompletionListener((TaskCompletionListener) ended -> stop());
    frames = new DataInputStream(process.getInputStream());
    var pipe = new DataOutputStream(process.getOutputStream());
    try {
      writePiece(pipe, plan);
      while (input.hasNext()) {
        Tuple2<Integer, byte[]> piece = input.next();
        if (piece._1() >= 0) pipe.writeInt(piece._1());
        writePiece(pipe, piece._2());
      }
      pipe.close();
    } catch (IOException trouble) {
      throw crashed(trouble);
    }
  }

  private ProcessBuilder command() throws IOException, URISyntaxException {
    File arrived = new File(SparkFiles.getRootDirectory()).getCanonicalFile();
    File own = new File(localFolder(), "rowpipe").getAbsoluteFile();
    own.mkdir();
    String program = Installation.unpacked(arrived.toPath(), own.toPath()).toString();
    var builder = new ProcessBuilder(program, "cluster-task", arrived.getPath(), own.getPath(),
        Integer.toString(context.attemptNumber()), SparkEnv.get().conf().get("spark.task.cpus", "1"));
    File jar = new File(NativeTask.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Map<String, String> variables = builder.environment();
    variables.put("ROWPIPE_SPARK_CLASSPATH", jar + ":" + System.getProperty("java.class.path"));
    variables.putIfAbsent("ROWPIPE_CACHE", new File(own, "cache").getPath());
    variables.putIfAbsent("JAVA_HOME", System.getProperty("java.home"));
    return builder;
  }

  /** It goes with the application. A standalone worker gives its executors one in common, as YARN does anyway. */
  private static String localFolder() {
    String common = System.getenv("SPARK_EXECUTOR_DIRS");
    return common != null ? common.split(File.pathSeparator)[0] : Utils.getLocalDir(SparkEnv.get().conf());
  }

  @Override
  public boolean hasNext() {
    return !reported;
  }

  @Override
  public Tuple2<Long, byte[]> next() {
    try {
      // News comes twice a second, so a task that Spark has killed does not wait long.
      while (true) {
        context.killTaskIfInterrupted();
        int kind = frames.readInt();
        long key = key(frames.readInt(), frames.readInt());
        byte[] bytes = readPiece(frames);
        reported = kind == REPORT;
        if (kind != NEWS) return new Tuple2<>(reported ? key(reportPartition, 0) : key, bytes);
        news.reset();
        news.add(bytes);
      }
    } catch (IOException trouble) {
      throw crashed(trouble);
    }
  }

  /** Lets the process clear up, as it does at a signal or at its end, and waits for that. */
  private int stop() {
    if (!reported) process.toHandle().destroy();
    return process.onExit().join().exitValue();
  }

  private RuntimeException crashed(IOException trouble) {
    int status = stop();
    try {
      String said = new String(process.getErrorStream().readAllBytes(), UTF_8);
      return new IllegalStateException("rowpipe ended with status " + status + "\n" + said, trouble);
    } catch (IOException unreadable) {
      return new IllegalStateException("rowpipe ended with status " + status, trouble);
    }
  }

  static long key(int partition, int chunk) {
    return (long) partition << Integer.SIZE | chunk;
  }

  static int partitionOf(long key) {
    return (int) (key >>> Integer.SIZE);
  }

  static <T> Iterator<T> chain(Iterator<T> first, Iterator<T> second) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return first.hasNext() || second.hasNext();
      }

      @Override
      public T next() {
        return first.hasNext() ? first.next() : second.next();
      }
    };
  }

  static byte[] readPiece(DataInputStream from) throws IOException {
    byte[] bytes = new byte[from.readInt()];
    from.readFully(bytes);
    return bytes;
  }

  static void writePiece(DataOutputStream to, byte[] bytes) throws IOException {
    to.writeInt(bytes.length);
    to.write(bytes);
  }
}
