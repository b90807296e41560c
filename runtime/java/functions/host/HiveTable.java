package rowpipe.functions;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDTF;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;

/** A GenericUDTF. Its rows are sent as they come, so one input row may give any number. */
final class HiveTable extends Instance.Called {
  private static final int MOST_ROWS = 2048;
  private static final int MOST_BYTES = 4 << 20;

  private final GenericUDTF function;
  private final HiveArguments arguments;
  private final Consumer<ColumnBuilder[]> sink;
  private final boolean planning;
  private final Writer writer;
  private final ColumnBuilder origins = new ColumnBuilder(Type.of(Type.Kind.BIGINT));

  HiveTable(GenericUDTF function, Definition definition, Consumer<ColumnBuilder[]> sink) throws Throwable {
    this.function = function;
    this.sink = sink;
    arguments = new HiveArguments(definition.arguments);
    planning = definition.is("planning");
    function.setCollector(this::collect);
    if (!planning) {
      TaskContext.offer(function, definition, true, function::configure);
    }
    List<String> names = new ArrayList<>();
    while (names.size() < arguments.types.length) {
      names.add("_col" + names.size());
    }
    StructObjectInspector row = function.initialize(
        ObjectInspectorFactory.getStandardStructObjectInspector(names, Arrays.asList(arguments.inspectors)));
    results = new ColumnBuilder(HiveTypes.of(row));
    writer = HiveWriters.of(row, results);
  }

  @Override
  void call(Column[] columns, int rows) throws Throwable {
    for (int row = 0; row < rows; row++) {
      blamed = row + 1;
      function.process(arguments.read(columns, row));
    }
    flush();
  }

  @Override
  void close() throws Exception {
    if (!planning) {
      function.close();
      flush();
    }
  }

  /** Some functions forward from threads of their own. */
  private synchronized void collect(Object row) {
    if (writer == null) {
      throw new Refusal("it forwards a row from initialize");
    }
    writer.write(row);
    origins.addLong(Math.max(blamed - 1, 0));
    if (origins.rows() == MOST_ROWS || results.byteCount() > MOST_BYTES) {
      flush();
    }
  }

  private synchronized void flush() {
    if (origins.rows() == 0) {
      return;
    }
    ColumnBuilder[] columns = new ColumnBuilder[results.members.length + 1];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = i == 0 ? origins : results.members[i - 1];
      if (columns[i].rows() != origins.rows()) {
        throw new Refusal("it caught an exception from forward, which left a row unfinished");
      }
    }
    sink.accept(columns);
    origins.clear();
    results.clear();
  }
}
