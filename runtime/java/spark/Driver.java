package rowpipe.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.spark.ExecutorLostFailure;
import org.apache.spark.Partition;
import org.apache.spark.Partitioner;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.PartitionCoalescer;
import org.apache.spark.rdd.PartitionGroup;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.util.CollectionAccumulator;
import scala.Option;
import scala.Tuple2;

/**
 * Runs stages of native tasks on Spark for the rowpipe process that started it. It knows nothing of rows or plans.
 *
 * <p>A message is a count and that many pieces of bytes, each after its size. These requests come on standard input:
 *
 * <pre>
 * start
 * cores                                           gives how many tasks can run at once
 * ship PATH
 * run STAGE PARTITIONS INLETS PLAN ASSIGNMENT...  gives the tasks' reports
 * fetch STAGE (PARTITION CHUNK)...                gives those blocks
 * end                                             stops the last request, and forgets all stages
 * </pre>
 *
 * INLETS are earlier stages, of which each task reads its own partition, or all if the number follows a star. The
 * reply to `end` is `ended`, and to the others `done ...` or `failed CAUSE`. At any time there may be
 * `news STAGE BYTES` and `warning TEXT`.
 */
public final class Driver extends SparkListener {
  private static final String NEWS = "rowpipe news ";
  private static final long PATIENCE_SECONDS = 30;

  /** A stage's blocks by NativeTask.key(). One more partition holds the reports, so they are of the same attempts. */
  private record Exchange(JavaPairRDD<Long, byte[]> blocks, int partitions) {}

  /** Gives each task its own partition of an exchange, or all but that of the reports. */
  private record Reading(boolean all, int partitions) implements PartitionCoalescer, Serializable {
    @Override
    public PartitionGroup[] coalesce(int tasks, RDD<?> exchange) {
      Partition[] sent = exchange.partitions();
      PartitionGroup[] groups = new PartitionGroup[tasks];
      for (int task = 0; task < tasks; ++task) {
        groups[task] = new PartitionGroup(Option.empty());
        for (int at = all ? 0 : task; at < (all ? partitions : task + 1); ++at) {
          groups[task].partitions().addOne(sent[at]);
        }
      }
      return groups;
    }
  }

  private static final class ByKey extends Partitioner {
    private static final long serialVersionUID = 1;
    private final int count;

    ByKey(int count) {
      this.count = count;
    }

    @Override
    public int numPartitions() {
      return count;
    }

    @Override
    public int getPartition(Object key) {
      return NativeTask.partitionOf((Long) key);
    }
  }

  private final String installation;
  private final DataOutputStream replies;
  private final Map<Integer, Exchange> exchanges = new HashMap<>();
  private final Set<Long> runningTasks = ConcurrentHashMap.newKeySet();
  private volatile JavaSparkContext spark;
  private volatile boolean anyTaskStarted;

  private Driver(String installation, DataOutputStream replies) {
    this.installation = installation;
    this.replies = replies;
  }

  /** The arguments are the archive of the program, and the file for replies. */
  public static void main(String[] arguments) throws IOException {
    var replies = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(arguments[1], true)));
    var driver = new Driver(arguments[0], replies);
    var requests = new DataInputStream(System.in);
    ExecutorService inTurn = Executors.newSingleThreadExecutor();
    try {
      for (Future<?> last = null; ; ) {
        List<byte[]> request = new ArrayList<>();
        for (int left = requests.readInt(); left > 0; --left) request.add(NativeTask.readPiece(requests));
        if (last != null && text(request.get(0)).equals("end")) last.cancel(true);
        last = inTurn.submit(() -> driver.serve(request));
      }
    } catch (IOException closed) {
      System.exit(0); // Spark's own hook ends the application.
    }
  }

  private void serve(List<byte[]> request) {
    try {
      switch (text(request.get(0))) {
        case "start" -> reply("done", start());
        case "cores" -> reply("done", cores());
        case "ship" -> reply("done", ship(text(request.get(1))));
        case "run" -> reply("done", run(request));
        case "fetch" -> reply("done", fetch(request));
        default -> reply("ended", end());
      }
    } catch (Throwable failure) {
      if (text(request.get(0)).equals("end")) System.exit(1);
      reply("failed", words(gist(failure.toString())));
    }
  }

  private List<byte[]> start() {
    spark = new JavaSparkContext(new SparkConf());
    spark.sc().addSparkListener(this);
    ship(installation);
    var watch = Executors.newSingleThreadScheduledExecutor();
    watch.schedule(this::warnIfWaiting, PATIENCE_SECONDS, TimeUnit.SECONDS);
    return List.of();
  }

  private void warnIfWaiting() {
    if (anyTaskStarted || spark.sc().getExecutorMemoryStatus().size() > 1) return;
    reply("warning", words("still waiting for an executor; has any worker the free cores and memory for one?"));
  }

  private List<byte[]> cores() {
    spark.parallelize(List.of(0), 1).count(); // Only executors that have registered count.
    return words(spark.defaultParallelism().toString());
  }

  private List<byte[]> ship(String path) {
    spark.addFile(new File(path).toURI().toString());
    return List.of();
  }

  private List<byte[]> run(List<byte[]> request) {
    int stage = number(request.get(1));
    int partitions = number(request.get(2));
    List<byte[]> assignments = new ArrayList<>(request.subList(5, request.size()));
    JavaRDD<byte[]> tasks = spark.parallelize(assignments, assignments.size());
    JavaRDD<Tuple2<Integer, byte[]>> inputs = tasks.map(assignment -> new Tuple2<>(-1, assignment));
    String[] inlets = text(request.get(3)).isEmpty() ? new String[0] : text(request.get(3)).split(" ");
    for (int position = 0; position < inlets.length; ++position) {
      int inlet = position;
      JavaRDD<byte[]> blocks = blocksOf(inlets[inlet], assignments.size());
      inputs = inputs.zipPartitions(blocks.map(block -> new Tuple2<>(inlet, block)), NativeTask::chain);
    }
    CollectionAccumulator<byte[]> news = spark.sc().collectionAccumulator(NEWS + stage);
    byte[] plan = request.get(4);
    JavaPairRDD<Long, byte[]> output =
        inputs.mapPartitionsToPair(input -> new NativeTask(plan, input, partitions, news));
    spark.setJobDescription("rowpipe, stage " + stage);
    if (partitions == 0) return output.values().collect();
    var exchange = new Exchange(output.partitionBy(new ByKey(partitions + 1)), partitions);
    exchanges.put(stage, exchange);
    return exchange.blocks.values().collectPartitions(new int[] {partitions})[0];
  }

  private JavaRDD<byte[]> blocksOf(String inlet, int tasks) {
    Exchange exchange = exchanges.get(Integer.valueOf(inlet.replace("*", "")));
    JavaRDD<byte[]> blocks = exchange.blocks.values();
    var reading = new Reading(inlet.startsWith("*"), exchange.partitions);
    return blocks.wrapRDD(blocks.rdd().coalesce(tasks, false, Option.apply(reading), null));
  }

  private List<byte[]> fetch(List<byte[]> request) {
    HashSet<Long> keys = new HashSet<>();
    for (int at = 2; at < request.size(); at += 2) {
      keys.add(NativeTask.key(number(request.get(at)), number(request.get(at + 1))));
    }
    int[] partitions = keys.stream().mapToInt(NativeTask::partitionOf).distinct().toArray();
    JavaPairRDD<Long, byte[]> all = exchanges.get(number(request.get(1))).blocks;
    List<byte[]> blocks = new ArrayList<>();
    for (List<byte[]> some : all.filter(block -> keys.contains(block._1())).values().collectPartitions(partitions)) {
      blocks.addAll(some);
    }
    return blocks;
  }

  /** Waits for the tasks to stop, so that none writes while the job's folders are removed. */
  private List<byte[]> end() throws InterruptedException {
    spark.cancelAllJobs();
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (!runningTasks.isEmpty() && System.nanoTime() < deadline) Thread.sleep(2);
    runningTasks.clear();
    for (Exchange exchange : exchanges.values()) exchange.blocks.rdd().cleanShuffleDependencies(false);
    exchanges.clear();
    return List.of();
  }

  @Override
  public void onTaskStart(SparkListenerTaskStart event) {
    anyTaskStarted = true;
    runningTasks.add(event.taskInfo().taskId());
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd event) {
    runningTasks.remove(event.taskInfo().taskId());
    passOn(event.taskInfo().accumulables().iterator());
    if (event.reason() instanceof TaskFailedReason lost
        && (lost.countTowardsTaskFailures() || lost instanceof ExecutorLostFailure)) {
      reply("warning", words("Spark lost a task on " + event.taskInfo().host() + ": " + gist(lost.toErrorString())));
    }
  }

  @Override
  public void onExecutorMetricsUpdate(SparkListenerExecutorMetricsUpdate event) {
    for (var tasks = event.accumUpdates().iterator(); tasks.hasNext(); ) passOn(tasks.next()._4().iterator());
  }

  private void passOn(scala.collection.Iterator<AccumulableInfo> updates) {
    while (updates.hasNext()) {
      AccumulableInfo info = updates.next();
      if (info.name().isEmpty() || !info.name().get().startsWith(NEWS) || info.update().isEmpty()) continue;
      byte[] stage = info.name().get().substring(NEWS.length()).getBytes(UTF_8);
      for (Object news : (List<?>) info.update().get()) reply("news", List.of(stage, (byte[]) news));
    }
  }

  private synchronized void reply(String kind, List<byte[]> pieces) {
    try {
      replies.writeInt(pieces.size() + 1);
      NativeTask.writePiece(replies, kind.getBytes(UTF_8));
      for (byte[] piece : pieces) NativeTask.writePiece(replies, piece);
      replies.flush();
    } catch (IOException closed) {
      // The requests have ended too, and main() sees to that.
    }
  }

  /** A failure's text up to its stack trace. */
  private static String gist(String failure) {
    return failure.split("\n\tat |\n\nDriver stacktrace")[0].strip().replace("\n", "\n  ");
  }

  private static List<byte[]> words(String text) {
    return List.of(text.getBytes(UTF_8));
  }

  private static String text(byte[] bytes) {
    return new String(bytes, UTF_8);
  }

  private static int number(byte[] bytes) {
    return Integer.parseInt(text(bytes));
  }
}
