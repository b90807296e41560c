package rowpipe.functions;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLConnection;
import java.nio.channels.ServerSocketChannel;

/** Runs users' Java functions for the engine, which hands it a listening socket as its standard input. */
public final class Host {
  private static final long STACK_BYTES = 8 << 20;

  private Host() {}

  public static void main(String[] arguments) throws IOException {
    ServerSocketChannel listener = (ServerSocketChannel) System.inheritedChannel();
    prepare();
    while (true) {
      accept(listener);
    }
  }

  static void prepare() {
    Heap.prepare();
    System.setIn(InputStream.nullInputStream());
    // A jar may be replaced between two queries.
    URLConnection.setDefaultUseCaches("jar", false);
    Runtime.getRuntime().addShutdownHook(new Thread(Failures::reportExit));
  }

  static void accept(ServerSocketChannel listener) throws IOException {
    Thread thread = new Thread(null, new Connection(listener.accept()), "function", STACK_BYTES);
    thread.setDaemon(true);
    thread.start();
  }
}
