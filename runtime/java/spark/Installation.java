package rowpipe.spark;

import com.github.luben.zstd.ZstdInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** The program on a worker. Spark would unpack it more slowly, on the driver too, and only where tar is installed. */
final class Installation {
  private static final String ARCHIVE = "rowpipe.tzst";
  private static final int RUN_BIT = 0100;

  private Installation() {}

  /** Gives the program's path below `own`, which the executors of one worker may share. */
  static synchronized Path unpacked(Path arrived, Path own) throws IOException {
    Path folder = own.resolve("program");
    if (!Files.exists(folder)) {
      Path fresh = Files.createTempDirectory(own, "unpacking");
      unpack(arrived.resolve(ARCHIVE), fresh);
      try {
        Files.move(fresh, folder, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException trouble) {
        if (!Files.exists(folder)) throw trouble;
      }
    }
    return folder.resolve("rowpipe");
  }

  private static void unpack(Path archive, Path folder) throws IOException {
    try (var tar = new TarArchiveInputStream(new ZstdInputStream(Files.newInputStream(archive)))) {
      for (TarArchiveEntry entry; (entry = tar.getNextEntry()) != null; ) {
        Path path = folder.resolve(entry.getName());
        if (entry.isDirectory()) {
          Files.createDirectories(path);
        } else {
          Files.copy(tar, path);
          path.toFile().setExecutable((entry.getMode() & RUN_BIT) != 0);
        }
      }
    }
  }
}
