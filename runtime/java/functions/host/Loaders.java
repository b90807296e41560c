package rowpipe.functions;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps class loaders from query to query. Hive gives each task a JVM, so functions keep formatters and results in
 * static fields with no thought of threads. A loader therefore serves one thread at a time, unless the user shares it.
 */
final class Loaders {
  private static final class Entry {
    String function;
    String version;
    FunctionLoader loader;
    Thread user;
    int leases;
  }

  private static final List<Entry> ENTRIES = new ArrayList<>();

  private Loaders() {}

  static synchronized FunctionLoader lease(Definition definition) throws IOException {
    boolean shared = definition.is("property.static_load") || definition.setting("rowpipe.java.share.classes", false);
    String function = definition.get("name") + " " + definition.get("symbol");
    String version = shared + stamps(definition.jars);
    ENTRIES.removeIf(entry -> entry.function.equals(function) && !entry.version.equals(version));
    Entry chosen = null;
    for (Entry entry : ENTRIES) {
      boolean mine = shared || entry.leases > 0 && entry.user == Thread.currentThread();
      if (entry.function.equals(function) && (mine || chosen == null && entry.leases == 0)) {
        chosen = entry;
      }
    }
    if (chosen == null) {
      chosen = new Entry();
      chosen.function = function;
      chosen.version = version;
      chosen.loader = new FunctionLoader(definition.jars);
      ENTRIES.add(chosen);
    }
    chosen.user = Thread.currentThread();
    chosen.leases++;
    return chosen.loader;
  }

  static synchronized void release(FunctionLoader loader) {
    for (Entry entry : ENTRIES) {
      entry.leases -= entry.loader == loader ? 1 : 0;
    }
  }

  /** After a failure, static fields may be half set, or fill the heap. This allocates nothing. */
  static synchronized void discard(FunctionLoader loader) {
    for (int i = ENTRIES.size() - 1; i >= 0; i--) {
      if (ENTRIES.get(i).loader == loader) {
        ENTRIES.remove(i);
      }
    }
  }

  private static String stamps(List<String> jars) throws IOException {
    StringBuilder stamps = new StringBuilder();
    for (String jar : jars) {
      try {
        stamps.append(jar).append(Files.readAttributes(Path.of(jar), "unix:ino,size,ctime"));
      } catch (NoSuchFileException absent) {
        throw new Refusal("the jar " + jar + " does not exist");
      }
    }
    return stamps.toString();
  }
}
