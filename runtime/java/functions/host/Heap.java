package rowpipe.functions;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;

/** Sees to it that a function which fills the heap is reported, and does not starve the next query. */
final class Heap {
  private static final Runtime JVM = Runtime.getRuntime();
  static final String HINT =
      "\nhint: Java functions have " + (JVM.maxMemory() >> 20) + " MiB between them; raise rowpipe.java.memory";
  /** The failure's text where there is no room to make one. */
  static final String FULL = OutOfMemoryError.class.getName() + HINT;
  private static final byte[] LAST_WORDS = (FULL + "\n").getBytes(UTF_8);
  private static final FileOutputStream ERRORS = new FileOutputStream(FileDescriptor.err);

  private Heap() {}

  /** Makes the fields above while there is room. */
  static void prepare() {}

  /** After a want of memory, ends the host if much is still held now that the function has been dropped. */
  static void recover(String failure) {
    if (failure.endsWith(HINT)) {
      JVM.gc();
      if (JVM.totalMemory() - JVM.freeMemory() > JVM.maxMemory() / 2) {
        abort();
      }
    }
  }

  /** The engine shows the last words, and starts another host for the next query. */
  static void abort() {
    try {
      ERRORS.write(LAST_WORDS);
    } catch (Throwable unheard) {
      // The status will have to do.
    }
    JVM.halt(1);
  }
}
