package rowpipe.functions;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rowpipe.functions.Channel.Kind;
import rowpipe.functions.Channel.Message;

/** Answers the requests of one connection. */
final class Connection implements Runnable {
  private record Open(Instance instance, FunctionLoader loader) {}

  private final SocketChannel socket;
  private final Channel channel;
  private final Map<Integer, Open> instances = new HashMap<>();

  Connection(SocketChannel socket) {
    this.socket = socket;
    channel = new Channel(socket);
  }

  @Override
  public void run() {
    try (socket) {
      for (Message request = channel.receive(); request != null; request = channel.receive()) {
        String failure = answer(request);
        if (failure != null) {
          int blamed = abandon(request.instance());
          Heap.recover(failure);
          channel.send(Kind.FAILURE, request.instance(), blamed, ColumnBuilder.ofStrings(List.of(failure)));
        }
      }
    } catch (IOException | UncheckedIOException gone) {
      // The engine has dropped the connection, as it does when a query is stopped.
    } catch (OutOfMemoryError full) {
      Heap.abort();
    }
    for (Open open : instances.values()) {
      Loaders.release(open.loader);
    }
  }

  /** Returns null, or the text of a failure. The exception itself would keep the function's classes alive. */
  private String answer(Message request) {
    try {
      ColumnBuilder[] columns = request.kind() == Kind.DESCRIBE || request.kind() == Kind.OPEN
          ? load(request)
          : work(request);
      channel.send(Kind.DONE, request.instance(), request.rows(), columns);
      return null;
    } catch (Throwable failure) {
      return Failures.text(failure);
    }
  }

  /** Lets go of all that a failed instance holds, which may be the whole heap. Returns the row that it was on. */
  private int abandon(int number) {
    Thread.currentThread().setContextClassLoader(null);
    Open open = instances.remove(number);
    if (open == null) {
      return 0;
    }
    Loaders.discard(open.loader);
    return open.instance.blamed;
  }

  private ColumnBuilder[] load(Message request) throws Throwable {
    Definition definition = new Definition(request.columns());
    boolean doris = definition.get("contract").equals("doris");
    FunctionLoader loader = Loaders.lease(definition);
    try {
      Thread.currentThread().setContextClassLoader(loader);
      Class<?> function = loader.function(definition.get("symbol"));
      if (request.kind() == Kind.DESCRIBE) {
        List<String> facts = doris ? Doris.describe(function, definition) : Hive.describe(function);
        Loaders.release(loader);
        return new ColumnBuilder[] {ColumnBuilder.ofStrings(facts)};
      }
      int number = request.instance();
      Instance instance = doris
          ? Doris.open(function, definition)
          : Hive.open(function, definition, rows -> channel.send(Kind.ROWS, number, rows[0].rows(), rows));
      instances.put(number, new Open(instance, loader));
      return new ColumnBuilder[] {ColumnBuilder.ofStrings(instance.facts), instance.results};
    } catch (Throwable failure) {
      Loaders.discard(loader);
      throw failure;
    }
  }

  private ColumnBuilder[] work(Message request) throws Throwable {
    Open open = instances.get(request.instance());
    if (open == null && request.kind() == Kind.CLOSE) {
      return new ColumnBuilder[0];
    }
    Thread.currentThread().setContextClassLoader(open.loader);
    Instance instance = open.instance;
    instance.blamed = 0;
    instance.results.clear();
    Column[] columns = request.columns();
    switch (request.kind()) {
      case CALL -> ((Instance.Called) instance).call(columns, request.rows());
      case FINISH -> ((Aggregate) instance).finish(columns[0], columns[1]);
      case FOLD -> {
        return new ColumnBuilder[] {((Aggregate) instance).fold(columns[0])};
      }
      default -> {
        instance.close();
        Loaders.release(instances.remove(request.instance()).loader);
        return new ColumnBuilder[0];
      }
    }
    instance.blamed = 0;
    return instance instanceof HiveTable ? new ColumnBuilder[0] : new ColumnBuilder[] {instance.results};
  }
}
