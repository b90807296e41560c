package rowpipe.functions;

import static java.util.Locale.ROOT;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** Doris's contract: methods found by name, on plain Java classes that fit a declared signature. */
final class Doris {
  private Doris() {}

  static List<String> describe(Class<?> function, Definition definition) throws Throwable {
    open(function, definition);
    return List.of("role", definition.get("role"));
  }

  static Instance open(Class<?> function, Definition definition) throws Throwable {
    return definition.get("role").equals("aggregate")
        ? new Stateful(Invoker.create(function), definition)
        : new Scalar(Invoker.create(function), definition);
  }

  /** The method whose parameters after the first `skipped` fit the types, and whose result fits any that is given. */
  private static Method fitting(Object function, String name, int skipped, Type[] parameters, Type result) {
    List<String> others = new ArrayList<>();
    for (Method method : function.getClass().getMethods()) {
      if (!method.getName().equals(name) || method.isBridge()) {
        continue;
      }
      Class<?>[] declared = method.getParameterTypes();
      boolean fits = declared.length == skipped + parameters.length
          && (result == null || DorisValues.fits(result, method.getReturnType()));
      for (int i = 0; fits && i < parameters.length; i++) {
        fits = DorisValues.fits(parameters[i], declared[skipped + i]);
      }
      if (fits) {
        return method;
      }
      others.add("\nit has " + method.getReturnType().getSimpleName() + " " + name
          + Arrays.stream(declared).map(Class::getSimpleName).collect(Collectors.joining(", ", "(", ")")));
    }
    throw new Refusal("class " + function.getClass().getName() + " has no public method " + name + " that takes "
        + (skipped == 0 ? "" : "a State and ")
        + Arrays.stream(parameters).map(Type::toString).collect(Collectors.joining(", ", "(", ")"))
        + (result == null ? "" : " and returns " + result) + String.join("", others));
  }

  /** A method that takes a row's arguments, after `skipped` others. */
  private static final class RowMethod {
    final Object[] values;
    private final Object function;
    private final Invoker invoker;
    private final Reader[] readers;

    RowMethod(Object function, String name, int skipped, Type[] types, Type result) throws Exception {
      Method method = fitting(function, name, skipped, types, result);
      this.function = function;
      invoker = new Invoker(method);
      values = new Object[skipped + types.length];
      readers = new Reader[types.length];
      for (int i = 0; i < types.length; i++) {
        readers[i] = DorisValues.reader(types[i], method.getParameterTypes()[skipped + i]);
      }
    }

    Object call(Column[] columns, int row) throws Throwable {
      for (int i = 0; i < readers.length; i++) {
        values[values.length - readers.length + i] = readers[i].readOrNull(columns[i], row);
      }
      return invoker.call(function, values);
    }
  }

  /** A table function is one of these that gives an array. */
  private static final class Scalar extends Instance.Called {
    private final RowMethod evaluate;
    private final Writer writer;

    Scalar(Object function, Definition definition) throws Throwable {
      evaluate = new RowMethod(function, "evaluate", 0, definition.argumentTypes(), definition.result);
      results = new ColumnBuilder(definition.result);
      writer = DorisValues.writer(results);
      boolean steady = List.of("stable", "immutable").contains(definition.get("property.volatility").toLowerCase(ROOT));
      if (steady && definition.is("planning") && definition.get("role").equals("scalar")
          && Arrays.stream(definition.arguments).allMatch(argument -> argument.rows == 1)) {
        Object constant = evaluate.call(definition.arguments, 0);
        // The engine sees to always_nullable, as it runs the call.
        if (constant != null) {
          writer.write(constant);
        }
      }
    }

    @Override
    void call(Column[] columns, int rows) throws Throwable {
      for (int row = 0; row < rows; row++) {
        blamed = row + 1;
        writer.write(evaluate.call(columns, row));
      }
    }
  }

  /** An aggregate, whose methods take a State. */
  private static final class Stateful extends Aggregate {
    private final Object function;
    private final RowMethod add;
    private final Invoker create;
    private final Invoker serialize;
    private final Invoker deserialize;
    private final Invoker merge;
    private final Invoker getValue;
    private final Invoker destroy;
    private final Writer writer;

    Stateful(Object function, Definition definition) throws Exception {
      this.function = function;
      create = method("create", 0);
      add = new RowMethod(function, "add", 1, definition.argumentTypes(), null);
      serialize = method("serialize", 2);
      deserialize = method("deserialize", 2);
      merge = method("merge", 2);
      getValue = new Invoker(fitting(function, "getValue", 1, new Type[0], definition.result));
      destroy = method("destroy", 1);
      results = new ColumnBuilder(definition.result);
      writer = DorisValues.writer(results);
    }

    private Invoker method(String name, int parameters) throws IllegalAccessException {
      Method method = Invoker.named(function.getClass(), name);
      if (method.getParameterCount() != parameters) {
        throw new Refusal("the number of parameters of " + name + " must be " + parameters);
      }
      return new Invoker(method);
    }

    @Override
    void foldRows(Column[] columns, int first, int end, Bytes to) throws Throwable {
      Object state = create.call(function);
      add.values[0] = state;
      for (int row = first; row < end; row++) {
        blamed = row + 1;
        add.call(columns, row);
      }
      blamed = 0;
      serialize.call(function, state, new DataOutputStream(to));
      destroy.call(function, state);
    }

    @Override
    Object newFinalState() throws Throwable {
      return create.call(function);
    }

    @Override
    void merge(Object state, byte[] bytes, int start, int length) throws Throwable {
      Object other = create.call(function);
      deserialize.call(function, other, new DataInputStream(new ByteArrayInputStream(bytes, start, length)));
      // `other` is not destroyed, since the state may have taken its collections.
      merge.call(function, state, other);
    }

    @Override
    void conclude(Object state) throws Throwable {
      writer.write(getValue.call(function, state));
      destroy.call(function, state);
    }
  }
}
