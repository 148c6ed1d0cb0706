import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.datastax.oss.driver.api.core.CqlSession;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import sibiladb.Sibila;
import sibiladb.SibilaExtension;

class UsersTest {
  static final String REGISTER =
      "INSERT INTO app.users (email, name) VALUES ('a@example.org', ?) IF NOT EXISTS";

  @RegisterExtension
  final SibilaExtension db = Sibila.builder().schema("../schema.cql").testControls().extension();

  CqlSession session;

  @BeforeEach
  void connect() {
    session = CqlSession.builder().addContactPoint(db.address()).withLocalDatacenter("datacenter1").build();
  }

  @AfterEach
  void disconnect() {
    session.close();
  }

  @Test
  void anAddressRegistersOnce() {
    assertTrue(session.execute(REGISTER, "first").wasApplied());
    assertFalse(session.execute(REGISTER, "second").wasApplied());
  }

  @Test
  void aGuestExpires() {
    assertTrue(session.execute(REGISTER + " USING TTL 3600", "guest").wasApplied());
    db.advanceClock(Duration.ofSeconds(3601));
    assertTrue(session.execute(REGISTER, "member").wasApplied());
  }
}
