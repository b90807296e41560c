package rowpipe.functions;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.UDAF;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationBuffer;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFResolver2;
import org.apache.hadoop.hive.ql.udf.generic.SimpleGenericUDAFParameterInfo;
import org.apache.hadoop.hive.serde2.ByteStream;
import org.apache.hadoop.hive.serde2.lazy.ByteArrayRef;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryFactory;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinarySerDe;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryStruct;
import org.apache.hadoop.hive.serde2.lazybinary.LazyBinaryUtils;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorFactory;
import org.apache.hadoop.hive.serde2.objectinspector.StructObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;

/**
 * A UDAF or a GenericUDAFResolver, with an evaluator for each mode. A partial result travels as it does through Hive's
 * shuffle, as the field of a LazyBinary row: functions cast to those classes, and no two steps can share an object.
 */
@SuppressWarnings("deprecation")
final class HiveAggregate extends Aggregate {
  private final Object resolver;
  private final Definition definition;
  private final HiveArguments arguments;
  private final List<GenericUDAFEvaluator> evaluators = new ArrayList<>();
  private final ByteStream.Output encoded = new ByteStream.Output();
  private final LazyBinarySerDe.BooleanRef warned = new LazyBinarySerDe.BooleanRef(false);
  private GenericUDAFEvaluator whole;
  private Writer wholeWriter;
  private GenericUDAFEvaluator first;
  private GenericUDAFEvaluator last;
  private Writer lastWriter;
  private StructObjectInspector sentRow;
  private StructObjectInspector receivedRow;

  HiveAggregate(Object resolver, Definition definition) throws Throwable {
    this.resolver = resolver;
    this.definition = definition;
    arguments = new HiveArguments(definition.arguments);
    // Here Hive takes one step, and a function that is meant for nothing else may be unable to take two.
    if (definition.is("windowing") || !definition.setting("hive.map.aggr", true)) {
      whole = evaluator(false);
      wholeWriter = writerFor(whole.init(Mode.COMPLETE, arguments.inspectors.clone()));
    } else {
      prepareSteps();
    }
  }

  private GenericUDAFEvaluator evaluator(boolean isMap) throws Exception {
    GenericUDAFEvaluator evaluator;
    if (resolver instanceof UDAF old) {
      evaluator = new OldEvaluator(old.getResolver().getEvaluatorClass(Arrays.asList(arguments.types)), arguments);
    } else if (resolver instanceof GenericUDAFResolver2 informed) {
      evaluator = informed.getEvaluator(new SimpleGenericUDAFParameterInfo(arguments.inspectors.clone(),
          definition.is("windowing"), definition.is("distinct"), definition.is("all_columns")));
    } else {
      evaluator = ((GenericUDAFResolver) resolver).getEvaluator(arguments.types.clone());
    }
    if (evaluator == null) {
      throw new Refusal("it has no evaluator for " + Arrays.toString(arguments.types));
    }
    if (!definition.is("planning")) {
      TaskContext.offer(evaluator, definition, isMap, evaluator::configure);
      evaluators.add(evaluator);
    }
    return evaluator;
  }

  private Writer writerFor(ObjectInspector result) {
    Type type = HiveTypes.of(result);
    if (results == null) {
      results = new ColumnBuilder(type);
    } else if (!type.toString().equals(results.type.toString())) {
      throw new Refusal("its result is " + results.type + " in one mode and " + type + " in another");
    }
    return HiveWriters.of(result, results);
  }

  private void prepareSteps() throws Exception {
    if (first != null) {
      return;
    }
    first = evaluator(true);
    ObjectInspector partial = first.init(Mode.PARTIAL1, arguments.inspectors.clone());
    if (partial == null) {
      throw new Refusal("it gave null in place of its partial result's ObjectInspector");
    }
    sentRow = ObjectInspectorFactory.getStandardStructObjectInspector(List.of("partial"), List.of(partial));
    receivedRow = (StructObjectInspector) LazyBinaryUtils.getLazyBinaryObjectInspectorFromTypeInfo(
        TypeInfoUtils.getTypeInfoFromObjectInspector(sentRow));
    last = evaluator(false);
    ObjectInspector[] received = {receivedRow.getAllStructFieldRefs().get(0).getFieldObjectInspector()};
    lastWriter = writerFor(last.init(Mode.FINAL, received));
  }

  private AggregationBuffer iterate(GenericUDAFEvaluator evaluator, Column[] columns, int from, int end)
      throws Throwable {
    AggregationBuffer buffer = evaluator.getNewAggregationBuffer();
    for (int row = from; row < end; row++) {
      blamed = row + 1;
      evaluator.iterate(buffer, arguments.read(columns, row));
    }
    blamed = 0;
    return buffer;
  }

  @Override
  void foldRows(Column[] columns, int from, int end, Bytes to) throws Throwable {
    prepareSteps();
    Object[] row = {first.terminatePartial(iterate(first, columns, from, end))};
    encoded.reset();
    LazyBinarySerDe.serialize(encoded, row, sentRow, true, warned);
    to.write(encoded.getData(), 0, encoded.getLength());
  }

  @Override
  boolean concludeAtOnce(Column[] columns, int from, int end) throws Throwable {
    if (whole != null) {
      wholeWriter.write(whole.terminate(iterate(whole, columns, from, end)));
    }
    return whole != null;
  }

  @Override
  Object newFinalState() throws Exception {
    prepareSteps();
    return last.getNewAggregationBuffer();
  }

  @Override
  void merge(Object state, byte[] bytes, int start, int length) throws Exception {
    ByteArrayRef reference = new ByteArrayRef();
    reference.setData(bytes);
    LazyBinaryStruct row = (LazyBinaryStruct) LazyBinaryFactory.createLazyBinaryObject(receivedRow);
    row.init(reference, start, length);
    last.merge((AggregationBuffer) state, row.getField(0));
  }

  @Override
  void conclude(Object state) throws Exception {
    lastWriter.write(last.terminate((AggregationBuffer) state));
  }

  @Override
  void close() throws Exception {
    for (GenericUDAFEvaluator evaluator : evaluators) {
      evaluator.close();
    }
  }
}
