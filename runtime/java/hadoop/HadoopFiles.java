package rowpipe.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.Trash;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Serves Hadoop's file systems to rowpipe, and ends when rowpipe does.
 *
 * <p>The arguments are pairs of descriptors. Each pair is a lane that takes one request at a time: a count of words,
 * the words, and a payload. The reply is a byte that is 0 for success, and a payload or a message. Counts are 32-bit,
 * and each word, payload and message follows its length.
 *
 * <p>It keeps to Java 8, on which most installations of Hadoop run.
 */
public final class HadoopFiles implements Runnable {
  private static final Configuration CONFIGURATION = new Configuration();
  private static final Map<String, Closeable> STREAMS = new ConcurrentHashMap<>();
  private static final Map<URI, FileContext> CONTEXTS = new HashMap<>();
  private static final AtomicLong STREAM_COUNT = new AtomicLong();

  private final DataInputStream requests;
  private final DataOutputStream replies;
  private byte[] payload = new byte[0];
  private int payloadSize;

  private HadoopFiles(String requestDescriptor, String replyDescriptor) throws IOException {
    requests = new DataInputStream(new BufferedInputStream(new FileInputStream("/proc/self/fd/" + requestDescriptor)));
    replies = new DataOutputStream(new FileOutputStream("/proc/self/fd/" + replyDescriptor));
  }

  public static void main(String[] descriptors) throws IOException {
    for (int index = 0; index < descriptors.length; index += 2) {
      new Thread(new HadoopFiles(descriptors[index], descriptors[index + 1])).start();
    }
  }

  @Override
  public void run() {
    try {
      while (true) {
        serve();
      }
    } catch (EOFException closed) {
      Runtime.getRuntime().halt(0);
    } catch (IOException | Error fault) {
      fault.printStackTrace();
      Runtime.getRuntime().halt(1);
    }
  }

  private void serve() throws IOException {
    String[] words = new String[requests.readInt()];
    for (int index = 0; index < words.length; index++) {
      readPayload();
      words[index] = new String(payload, 0, payloadSize, UTF_8);
    }
    readPayload();
    boolean failed = false;
    try {
      perform(words);
    } catch (IOException | RuntimeException fault) {
      failed = true;
      // A server's message goes on with its stack trace.
      reply(fault.getMessage() == null ? fault.toString() : fault.getMessage().split("\n", 2)[0]);
    }
    replies.writeBoolean(failed);
    replies.writeInt(payloadSize);
    replies.write(payload, 0, payloadSize);
  }

  private void readPayload() throws IOException {
    resize(requests.readInt());
    requests.readFully(payload, 0, payloadSize);
  }

  private void resize(int size) {
    if (size > payload.length) {
      payload = new byte[size];
    }
    payloadSize = size;
  }

  private void reply(CharSequence text) {
    byte[] bytes = text.toString().getBytes(UTF_8);
    resize(bytes.length);
    System.arraycopy(bytes, 0, payload, 0, bytes.length);
  }

  private void perform(String[] words) throws IOException {
    switch (words[0]) {
      case "set":
        CONFIGURATION.set(words[1], words[2]);
        break;
      case "read":
        resize(Integer.parseInt(words[3]));
        ((FSDataInputStream) STREAMS.get(words[1])).readFully(Long.parseLong(words[2]), payload, 0, payloadSize);
        break;
      case "write":
        ((FSDataOutputStream) STREAMS.get(words[1])).write(payload, 0, payloadSize);
        payloadSize = 0;
        break;
      case "close":
        STREAMS.remove(words[1]).close();
        break;
      default:
        Path path = new Path(words[1]);
        reply(performOn(path.getFileSystem(CONFIGURATION), path, words));
    }
  }

  private static CharSequence performOn(FileSystem files, Path path, String[] words) throws IOException {
    switch (words[0]) {
      case "server":
        return String.valueOf(files.getUri().getAuthority());
      case "status":
      case "list":
      case "tree":
        return describe(files, path, words[0]);
      case "open":
        return keep(files.open(path));
      case "create":
        return keep(files.create(path, false));
      case "mkdir":
        return require(files.mkdirs(path));
      case "chmod":
        files.setPermission(path, new FsPermission(Short.parseShort(words[2])));
        return "";
      case "rename":
        return rename(files, path, new Path(words[2]));
      case "trash":
        return require(
            !files.exists(path)
                || Trash.moveToAppropriateTrash(files, path, CONFIGURATION)
                || files.delete(path, true));
      case "delete":
        return require(files.delete(path, true) || !files.exists(path));
      default:
        throw new IllegalArgumentException("unknown request " + words[0]);
    }
  }

  private static String keep(Closeable stream) {
    String handle = Long.toString(STREAM_COUNT.incrementAndGet());
    STREAMS.put(handle, stream);
    return handle;
  }

  private static String require(boolean done) throws IOException {
    if (!done) {
      throw new IOException("the file system refused");
    }
    return "";
  }

  /** FileSystem's own rename neither replaces a file nor says why it failed, but it follows a view's mounts. */
  private static String rename(FileSystem files, Path from, Path to) throws IOException {
    Path source = files.resolvePath(from);
    Path target = new Path(to.getFileSystem(CONFIGURATION).resolvePath(to.getParent()), relative(to.getName()));
    context(source.toUri().resolve("/")).rename(source, target, Options.Rename.OVERWRITE);
    return "";
  }

  /** Each context has a client of its own, which is never closed. */
  private static synchronized FileContext context(URI server) throws IOException {
    if (!CONTEXTS.containsKey(server)) {
      CONTEXTS.put(server, FileContext.getFileContext(server, CONFIGURATION));
    }
    return CONTEXTS.get(server);
  }

  private static Path relative(String name) {
    return new Path(null, null, name);
  }

  /** Each entry is eight fields, and each field ends with a NUL. A missing path gives none. */
  private static CharSequence describe(FileSystem files, Path path, String extent) throws IOException {
    StringBuilder text = new StringBuilder();
    FileStatus status;
    try {
      status = files.getFileStatus(path);
    } catch (FileNotFoundException missing) {
      return text;
    }
    if (extent.equals("status")) {
      append(text, path.getName(), status);
    } else if (status.isDirectory()) {
      appendContent(text, files, path, "", extent.equals("tree"));
    }
    return text;
  }

  private static void appendContent(StringBuilder text, FileSystem files, Path folder, String prefix, boolean deep)
      throws IOException {
    for (FileStatus status : files.listStatus(folder)) {
      String name = prefix + status.getPath().getName();
      append(text, name, status);
      // Hidden folders belong to running jobs, and may be private or vanish.
      boolean hidden = status.getPath().getName().matches("[._].*");
      if (deep && status.isDirectory() && !hidden) {
        appendContent(text, files, status.getPath(), name + "/", true);
      }
    }
  }

  private static void append(StringBuilder text, String name, FileStatus status) {
    Object[] fields = {
      name,
      status.isDirectory() ? 1 : 0,
      status.getLen(),
      status.getModificationTime(),
      status.getOwner(),
      status.getGroup(),
      status.getPermission().toShort(),
      status.getReplication()
    };
    for (Object field : fields) {
      text.append(field).append('\0');
    }
  }
}
