package users;

import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import sibiladb.Sibila;
import sibiladb.SibilaExtension;

/** The tests that extend this share one Spring context, and one database. */
@SpringBootTest
abstract class OnSibila {
  @RegisterExtension static final SibilaExtension DB = Sibila.builder().schema("../schema.cql").extension();

  @DynamicPropertySource
  static void connect(DynamicPropertyRegistry properties) {
    properties.add("spring.cassandra.contact-points", () -> DB.host() + ":" + DB.port());
    properties.add("spring.cassandra.local-datacenter", () -> "datacenter1");
    properties.add("spring.cassandra.keyspace-name", () -> "app");
  }
}
