package sibiladb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.UUID;

/** The {@code sibila} program that this jar carries. Each build is unpacked once, to the user's cache. */
final class Program {
  private static final String IN_JAR = "native/bin/sibila";

  private Program() {}

  static ProcessBuilder command(List<String> arguments) throws IOException {
    String override = System.getenv().getOrDefault("SIBILA_PROGRAM", "");
    ProcessBuilder command = new ProcessBuilder(override.isEmpty() ? unpacked().toString() : override);
    command.command().addAll(arguments);
    // The program takes settings from SIBILA_* variables, which were meant for some other server.
    command.environment().keySet().removeIf(name -> name.startsWith("SIBILA_"));
    return command;
  }

  /** Runs a command to its end. */
  static void run(String... arguments) {
    try {
      Process process = command(List.of(arguments)).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) throw new SibilaException(output.strip());
    } catch (IOException error) {
      throw new SibilaException("Cannot run sibila", error);
    }
  }

  private static synchronized Path unpacked() throws IOException {
    byte[] digests;
    try (InputStream stream = resource("SHA256SUMS")) {
      digests = stream.readAllBytes();
    }
    Path folder = cache().resolve(UUID.nameUUIDFromBytes(digests).toString());
    if (!Files.exists(folder)) unpack(new String(digests, UTF_8), folder);
    return folder.resolve(IN_JAR);
  }

  /** The folder appears whole or not at all, since several JVMs may do this at once. */
  private static void unpack(String digests, Path folder) throws IOException {
    Path cache = Files.createDirectories(folder.getParent());
    try (ScratchFolder scratch = new ScratchFolder(Files.createTempDirectory(cache, "unpacking-"))) {
      for (String line : digests.lines().toList()) {
        String name = line.split("  ", 2)[1];
        Path file = scratch.path().resolve(name);
        Files.createDirectories(file.getParent());
        try (InputStream stream = resource(name)) {
          Files.copy(stream, file);
        }
      }
      scratch.path().resolve(IN_JAR).toFile().setExecutable(true);
      Files.move(scratch.path(), folder, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException error) {
      if (!Files.exists(folder)) throw error;
    }
  }

  private static Path cache() {
    String chosen = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    return Path.of(chosen.isEmpty() ? System.getProperty("user.home") + "/.cache" : chosen, "sibila-db");
  }

  private static InputStream resource(String name) throws IOException {
    InputStream stream = Program.class.getResourceAsStream(name);
    if (stream == null) throw new IOException("The jar lacks sibiladb/" + name);
    return stream;
  }
}
