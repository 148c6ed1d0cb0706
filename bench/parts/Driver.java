// The stock Java driver as a load generator. driver.py starts it. For each line of its input it
// runs for that many seconds, and prints the number of operations. A wrong reply ends it.

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.*;
import java.net.InetSocketAddress;
import java.time.*;
import java.util.Scanner;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;

class Driver {
  static final int IN_FLIGHT = 128;
  static final Instant FIRST_READING = Instant.parse("2026-01-01T00:00:00Z");
  static final int SECONDS_BETWEEN_READINGS = 300;
  // So that its writes meet none of those of `sibila bench`.
  static final long FIRST_WRITTEN_ROW = 1_000_000_000;
  static final String INSERT =
      "INSERT INTO readings (station, day, ts, temperature, humidity, pressure)"
          + " VALUES (?, ?, ?, ?, ?, ?) USING TTL 2592000";
  static final String SELECT =
      "SELECT ts, temperature, humidity, pressure FROM readings"
          + " WHERE station = ? AND day = ? AND ts = ?";

  final CqlSession session;
  final boolean writes;
  final long rows;
  final String[] stations;
  final PreparedStatement prepared;
  final AtomicLong started = new AtomicLong();

  Driver(CqlSession session, boolean writes, long rows, int stationCount) {
    this.session = session;
    this.writes = writes;
    this.rows = rows;
    stations = new String[stationCount];
    java.util.Arrays.setAll(stations, station -> String.format("ST-%06d", station));
    prepared =
        session.prepare(
            SimpleStatement.newInstance(writes ? INSERT : SELECT).setTimeout(Duration.ofMinutes(2)));
  }

  public static void main(String[] arguments) {
    try (CqlSession session =
        CqlSession.builder()
            .addContactPoint(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])))
            .withLocalDatacenter("datacenter1")
            .withKeyspace(arguments[1])
            .build()) {
      boolean writes = arguments[2].equals("ingest");
      var driver =
          new Driver(session, writes, Long.parseLong(arguments[3]), Integer.parseInt(arguments[4]));
      for (var input = new Scanner(System.in); input.hasNextLine(); )
        System.out.println(driver.run(Double.parseDouble(input.nextLine())));
    }
  }

  long run(double seconds) {
    long before = started.get();
    long end = System.nanoTime() + (long) (seconds * 1e9);
    var chains = new CompletableFuture<?>[IN_FLIGHT];
    for (int i = 0; i < IN_FLIGHT; i++) sendUntil(end, chains[i] = new CompletableFuture<Void>());
    CompletableFuture.allOf(chains).join();
    return started.get() - before;
  }

  /** Each reply sets off the next request. */
  void sendUntil(long end, CompletableFuture<?> chain) {
    long operation = started.getAndIncrement();
    (writes ? write(FIRST_WRITTEN_ROW + operation) : read(ThreadLocalRandom.current().nextLong(rows)))
        .whenComplete(
            (reply, failure) -> {
              if (failure != null) chain.completeExceptionally(failure);
              else if (System.nanoTime() < end) sendUntil(end, chain);
              else chain.complete(null);
            });
  }

  CompletionStage<?> write(long row) {
    double wave = (row % stations.length + row / stations.length) % 300;
    return session.executeAsync(
        keyOf(row).setDouble(3, wave / 10).setDouble(4, wave % 100).setDouble(5, 1000 + wave / 10).build());
  }

  CompletionStage<?> read(long row) {
    return session
        .executeAsync(keyOf(row).build())
        .thenAccept(
            reply -> {
              Row found = reply.one();
              if (found == null || !timeOf(row).equals(found.getInstant(0)) || found.isNull(3))
                throw new AssertionError("Wrong reply for row " + row);
            });
  }

  BoundStatementBuilder keyOf(long row) {
    Instant time = timeOf(row);
    return prepared.boundStatementBuilder(
        stations[(int) (row % stations.length)], LocalDate.ofInstant(time, ZoneOffset.UTC), time);
  }

  Instant timeOf(long row) {
    return FIRST_READING.plusSeconds(row / stations.length * SECONDS_BETWEEN_READINGS);
  }
}
