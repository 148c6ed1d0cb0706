import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.servererrors.ReadTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import sibiladb.Sibila;
import sibiladb.SibilaException;
import sibiladb.SibilaExtension;

/** The jar's options and errors. test_languages.py runs this where the jar is installed. */
class JarTest {
  static final Path MIGRATIONS = Path.of("../migrations");
  static final String INSERT = "INSERT INTO shop.items (id, name) VALUES (1, 'ñ') IF NOT EXISTS";
  static final String READ = "SELECT name FROM shop.items WHERE id = 1";

  @RegisterExtension static final SibilaExtension SHARED = Sibila.builder().schema(MIGRATIONS).extension();

  static CqlSession connect(Sibila db) {
    return CqlSession.builder().addContactPoint(db.address()).withLocalDatacenter("datacenter1").build();
  }

  static void assertRefused(String reason, Executable call) {
    String message = assertThrows(SibilaException.class, call).getMessage();
    assertTrue(message.contains(reason), message);
  }

  @RepeatedTest(2)
  void aStaticFieldIsShared(RepetitionInfo repetition) {
    try (CqlSession session = connect(SHARED)) {
      assertEquals(repetition.getCurrentRepetition() == 1, session.execute(INSERT).wasApplied());
    }
  }

  @Test
  void aFolderKeepsWhatMigrationsAndTextHaveMade(@TempDir Path folder) {
    for (var options : List.of(Sibila.builder().schema(MIGRATIONS).schema(INSERT), Sibila.builder())) {
      try (Sibila db = options.data(folder).start(); CqlSession session = connect(db)) {
        assertEquals("ñ", session.execute(READ).one().getString("name"));
        assertEquals("cql://" + db.host() + ":" + db.port(), db.url());
        assertNotEquals(SHARED.port(), db.port());
      }
    }
  }

  @Test
  void aFailedStartSaysWhy() {
    assertRefused("nowhere", Sibila.builder().schema("CREATE TABLE nowhere.t (id int PRIMARY KEY)")::start);
    assertRefused("missing.cql", Sibila.builder().schema("missing.cql")::start);
    assertRefused("need a lone node", Sibila.builder().nodes(3).testControls()::start);
    assertRefused("no data folder", Sibila.builder().data(Path.of("kept")).testControls()::start);
  }

  @Test
  void aCrashIsToldAtTheEnd() {
    List<ProcessHandle> others = ProcessHandle.current().children().toList();
    Sibila db = Sibila.start();
    ProcessHandle.current().children().filter(each -> !others.contains(each)).forEach(server -> {
      server.destroyForcibly();
      server.onExit().join();
    });
    assertRefused("exit status 137", db::close);
    db.close();
  }

  @Test
  void requestsFailOnDemand() {
    try (Sibila db = Sibila.builder().schema(MIGRATIONS).testControls().start();
        CqlSession session = connect(db)) {
      db.unavailableNext(1);
      assertThrows(AllNodesFailedException.class, () -> session.execute(READ));
      db.timeOutNext(1);
      assertThrows(ReadTimeoutException.class, () -> session.execute(READ));
      session.execute(READ);
      assertThrows(SibilaException.class, () -> db.advanceClock(Duration.ofSeconds(-1)));
    }
  }

  @Test
  void anEmptySchemaIsNotTheCurrentFolder() {
    try (Sibila db = Sibila.builder().schema("").start()) {
      assertNotEquals(0, db.port());
    }
  }

  @Test
  void controlsAreOffUnlessAskedFor() {
    assertRefused("testControls()", () -> SHARED.timeOutNext(1));
  }
}
