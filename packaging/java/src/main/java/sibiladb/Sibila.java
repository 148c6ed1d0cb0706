package sibiladb;

import java.net.InetSocketAddress;
import java.time.Duration;

/**
 * A database, for any Cassandra driver to connect to. It runs until it is closed, or the JVM ends.
 *
 * <pre>{@code
 * try (Sibila db = Sibila.builder().schema("schema.cql").start()) {
 *   CqlSession.builder().addContactPoint(db.address()).withLocalDatacenter("datacenter1").build();
 * }
 * }</pre>
 */
public sealed class Sibila implements AutoCloseable permits SibilaExtension {
  private final SibilaBuilder options;
  private Server server;
  private boolean isClosed;

  Sibila(SibilaBuilder options) { this.options = options; }

  /** Starts one node, with no schema and with its data in memory. */
  public static Sibila start() { return builder().start(); }

  public static SibilaBuilder builder() { return new SibilaBuilder(); }

  public String host() { return server().url().getHost(); }

  public int port() { return server().url().getPort(); }

  /** The host and port, as the driver takes a contact point. */
  public InetSocketAddress address() { return new InetSocketAddress(host(), port()); }

  /** cql://HOST:PORT, as Sibila's tools take it. */
  public String url() { return server().url().toString(); }

  /** Moves the database's clock on by whole seconds, so that TTLs expire. */
  public void advanceClock(Duration duration) { control("advance_clock", duration.toSeconds()); }

  /** Answers that many reads or writes with a timeout. */
  public void timeOutNext(int requests) { control("time_out", requests); }

  /** Answers that many reads or writes with Unavailable. */
  public void unavailableNext(int requests) { control("unavailable", requests); }

  /**
   * Returns once every node has ended. A second call does nothing.
   *
   * @throws SibilaException if it had crashed
   */
  @Override
  public synchronized void close() {
    if (server == null || isClosed) return;
    isClosed = true;
    server.stop();
  }

  /** Starts it at the first call. */
  synchronized Server server() {
    if (server == null) server = options.launch();
    return server;
  }

  /** Stops it, so that the next use starts another. */
  synchronized void discard() {
    try {
      close();
    } finally {
      server = null;
      isClosed = false;
    }
  }

  private void control(String action, long amount) {
    if (!options.hasTestControls()) throw new SibilaException("This needs Sibila.builder().testControls()");
    String values = "('" + action + "', " + amount + ")";
    Program.run(
        "shell", url(), "--execute", "INSERT INTO system.test_controls (action, amount) VALUES " + values);
  }
}
