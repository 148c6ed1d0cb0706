// The stock Java driver. ../test_other_languages.py starts it.

import com.datastax.oss.driver.api.core.*;
import com.datastax.oss.driver.api.core.connection.ClosedConnectionException;
import com.datastax.oss.driver.api.core.cql.*;
import com.datastax.oss.driver.api.core.data.*;
import com.datastax.oss.driver.api.core.metadata.schema.*;
import com.datastax.oss.driver.api.core.servererrors.InvalidQueryException;
import com.datastax.oss.driver.api.core.type.*;
import java.math.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.time.*;
import java.util.*;
import java.util.stream.IntStream;

record Suite(CqlSession session) {
  static final String INSERT = "INSERT INTO t (k, c) VALUES (1, ?)";

  public static void main(String[] arguments) throws Exception {
    try (CqlSession session =
        CqlSession.builder()
            .addContactPoint(new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[0])))
            .withLocalDatacenter("datacenter1")
            .withKeyspace(arguments[1])
            .build()) {
      // The driver waits a second after each change of schema, out of the two that a request has.
      for (String statement : arguments[2].split(";")) session.execute(patiently(statement));
      Suite suite = new Suite(session);
      suite.metadata();
      suite.everyType();
      suite.batchesAndPages();
      suite.conditionsAndRefusals();
      suite.afterAlter();
      suite.afterRestart();
    }
    System.out.println("passed");
  }

  static SimpleStatement patiently(String cql) {
    return SimpleStatement.newInstance(cql).setTimeout(Duration.ofSeconds(60));
  }

  static void expect(Object expected, Object actual) {
    if (!expected.equals(actual)) throw new AssertionError("expected " + expected + ", got " + actual);
  }

  KeyspaceMetadata keyspace() {
    return session.getMetadata().getKeyspace(session.getKeyspace().get()).get();
  }

  void metadata() {
    expect(ProtocolVersion.V5, session.getContext().getProtocolVersion());
    TableMetadata table = keyspace().getTable("t").get();
    expect("k", table.getPartitionKey().get(0).getName().asInternal());
    expect(List.of(ClusteringOrder.DESC), List.copyOf(table.getClusteringColumns().values()));
    expect("v", table.getIndex("t_v_idx").get().getTarget());
    var tokens = session.getMetadata().getTokenMap().get();
    expect(1, tokens.getReplicas(keyspace().getName(), ByteBuffer.allocate(4)).size());
  }

  void everyType() throws Exception {
    List<Object> values =
        List.of(
            1,
            "a",
            Long.MIN_VALUE,
            ByteBuffer.wrap(new byte[] {0, -1}),
            true,
            LocalDate.of(2024, 2, 29),
            new BigDecimal("-12.50"),
            0.1,
            CqlDuration.newInstance(1, 2, 3),
            1.5f,
            InetAddress.getByAddress(new byte[] {10, 1, 2, 3}),
            (short) -300,
            "a\u00f1\ud83d\ude00",
            LocalTime.of(1, 2, 3, 4),
            Instant.ofEpochMilli(1700000000123L),
            UUID.fromString("50554d6e-29bb-11e5-b345-feff819cdc9f"),
            (byte) -128,
            UUID.fromString("00000000-0000-4000-8000-000000000005"),
            BigInteger.TWO.pow(70),
            List.of(2, 1, 2),
            Set.of("b", "a"),
            Map.of("k", 1),
            DataTypes.tupleOf(DataTypes.INT, DataTypes.TEXT).newValue(1, "one"),
            keyspace().getUserDefinedType("point").get().newValue(1, "y"),
            CqlVector.newInstance(1f, 2f));
    List<String> names =
        keyspace().getTable("typed").get().getColumns().keySet().stream().map(name -> name.asCql(true)).toList();
    String insert = "INSERT INTO typed (%s) VALUES (?%s)".formatted(String.join(", ", names), ", ?".repeat(names.size() - 1));
    session.execute(session.prepare(insert).bind(values.toArray()));
    Row row = session.execute("SELECT * FROM typed WHERE k = :k", Map.of("k", 1)).one();
    expect(values, names.stream().map(row::getObject).toList());
  }

  void batchesAndPages() {
    BatchStatementBuilder batch = BatchStatement.builder(BatchType.LOGGED);
    for (int c = 0; c < 25; ++c) batch.addStatement(session.prepare(INSERT).bind(c));
    session.execute(batch.build());
    BoundStatement step = session.prepare("UPDATE totals SET n = n + ? WHERE k = 1").bind(2L);
    session.execute(BatchStatement.newInstance(BatchType.COUNTER, step, step));
    expect(4L, session.execute("SELECT n FROM totals").one().getLong("n"));
    ResultSet pages = session.execute(session.prepare("SELECT c FROM t WHERE k = ?").bind(1).setPageSize(10));
    expect(10, pages.getAvailableWithoutFetching());
    expect(IntStream.range(0, 25).mapToObj(c -> 24 - c).toList(), pages.map(row -> row.getInt("c")).all());
  }

  void conditionsAndRefusals() {
    PreparedStatement insert = session.prepare(INSERT + " IF NOT EXISTS");
    expect(false, session.execute(insert.bind(0)).wasApplied());
    expect(true, session.execute(insert.bind(25)).wasApplied());
    try {
      session.execute("SELECT * FROM t WHERE c = 1");
      throw new AssertionError("filtering was allowed");
    } catch (InvalidQueryException refusal) {
      expect(true, refusal.getMessage().contains("use ALLOW FILTERING"));
    }
  }

  void afterAlter() {
    PreparedStatement select = session.prepare("SELECT * FROM t WHERE k = 1 AND c = ?");
    expect(3, session.execute(select.bind(0)).one().size());
    session.execute(patiently("ALTER TABLE t ADD w int"));
    session.execute("UPDATE t SET w = 7 WHERE k = 1 AND c = 0");
    expect(7, session.execute(select.bind(0)).one().getInt("w"));
    expect(DataTypes.INT, keyspace().getTable("t").get().getColumn("w").get().getType());
  }

  void afterRestart() throws Exception {
    BoundStatement insert = session.prepare(INSERT).bind(26);
    System.out.println("restart");
    System.in.read();
    for (int tries = 0; ; ++tries) {
      try {
        session.execute(insert);
        break;
      } catch (AllNodesFailedException | ClosedConnectionException down) {
        if (tries == 600) throw down;
        Thread.sleep(100);
      }
    }
    expect(27L, session.execute("SELECT count(*) FROM t").one().getLong(0));
  }
}
