package sibiladb;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The options of a database. By default it is one node, with no schema and with its data in memory. */
public final class SibilaBuilder {
  /** Gives a part of the schema as a path. CQL is first written to the file that it is offered. */
  private interface SchemaPart {
    Path asPath(Path fileForText) throws IOException;
  }

  private final List<SchemaPart> schema = new ArrayList<>();
  private Path data;
  private int nodes = 1;
  private boolean hasTestControls;
  private Duration timeout = Duration.ofMinutes(1);

  SibilaBuilder() {}

  /**
   * Adds CQL, files, or folders of numbered migrations. A string is CQL if it has white space and names no
   * file. Each is run once for each data folder.
   */
  public SibilaBuilder schema(String... parts) {
    for (String part : parts) {
      boolean isText = part.isEmpty() || !part.matches("\\S+") && !new File(part).exists();
      schema.add(fileForText -> isText ? Files.writeString(fileForText, part) : Path.of(part));
    }
    return this;
  }

  /** Adds files, or folders of numbered migrations. */
  public SibilaBuilder schema(Path... parts) {
    for (Path part : parts) schema.add(fileForText -> part);
    return this;
  }

  /** Keeps the data in a folder. */
  public SibilaBuilder data(Path folder) {
    data = folder;
    return this;
  }

  /** A lone node accepts any data centres and any number of copies. */
  public SibilaBuilder nodes(int count) {
    nodes = count;
    return this;
  }

  /**
   * Allows {@code advanceClock}, {@code timeOutNext} and {@code unavailableNext}, on a lone node with no data
   * folder.
   */
  public SibilaBuilder testControls() {
    hasTestControls = true;
    return this;
  }

  /** How long to wait for the start; a minute by default. */
  public SibilaBuilder timeout(Duration longest) {
    timeout = longest;
    return this;
  }

  /**
   * Starts a database on a free port, and returns once it has its schema and takes clients.
   *
   * @throws SibilaException if it did not start
   */
  public Sibila start() {
    Sibila database = new Sibila(copy());
    database.server();
    return database;
  }

  /** A database that JUnit starts and stops. */
  public SibilaExtension extension() { return new SibilaExtension(copy()); }

  boolean hasTestControls() { return hasTestControls; }

  Server launch() {
    if (hasTestControls && (nodes != 1 || data != null))
      throw new SibilaException("Test controls need a lone node with no data folder");
    List<String> arguments = new ArrayList<>(
        nodes == 1 ? List.of("serve", "--any-replication") : List.of("cluster", "--nodes", "" + nodes));
    Collections.addAll(arguments, "--port", "0", "--end-with-parent");
    arguments.addAll(data == null ? List.of("--ephemeral") : List.of("--data", absolute(data)));
    if (hasTestControls) arguments.add("--test-controls");
    try (ScratchFolder scratch = new ScratchFolder(Files.createTempDirectory("sibiladb-"))) {
      for (int i = 0; i < schema.size(); i++) {
        Path fileForText = scratch.path().resolve("schema-" + (i + 1) + ".cql");
        Collections.addAll(arguments, "--init", absolute(schema.get(i).asPath(fileForText)));
      }
      return Server.launch(arguments, scratch.path().resolve("log"), timeout);
    } catch (IOException error) {
      throw new SibilaException("Sibila did not start", error);
    }
  }

  private static String absolute(Path path) { return path.toAbsolutePath().toString(); }

  /** So that later calls on this builder leave a database as it was asked for. */
  private SibilaBuilder copy() {
    SibilaBuilder copy = new SibilaBuilder().data(data).nodes(nodes).timeout(timeout);
    copy.schema.addAll(schema);
    copy.hasTestControls = hasTestControls;
    return copy;
  }
}
