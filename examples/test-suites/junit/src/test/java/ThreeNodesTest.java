import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import sibiladb.Sibila;
import sibiladb.SibilaExtension;

class ThreeNodesTest {
  @RegisterExtension final SibilaExtension db = Sibila.builder().schema("../schema.cql").nodes(3).extension();

  @Test
  void allTakeAWrite() {
    var driver = CqlSession.builder().addContactPoint(db.address()).withLocalDatacenter("datacenter1");
    try (CqlSession session = driver.build()) {
      var register = SimpleStatement.newInstance(UsersTest.REGISTER, "first");
      assertTrue(session.execute(register.setConsistencyLevel(ConsistencyLevel.ALL)).wasApplied());
      assertEquals(3, session.getMetadata().getNodes().size());
    }
  }
}
