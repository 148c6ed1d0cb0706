package sibiladb;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A folder that is removed when this is closed, unless it has been moved away. */
record ScratchFolder(Path path) implements AutoCloseable {
  @Override
  public void close() throws IOException {
    if (!Files.exists(path)) return;
    try (Stream<Path> entries = Files.walk(path)) {
      for (Path entry : entries.sorted(Comparator.reverseOrder()).toList()) Files.delete(entry);
    }
  }
}
