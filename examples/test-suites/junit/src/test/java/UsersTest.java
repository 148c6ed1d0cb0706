import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UsersTest {
  static final String REGISTER = "INSERT INTO users (email, name) VALUES (?, ?) IF NOT EXISTS";

  @RegisterExtension final Sibila db = new Sibila();

  @Test
  void anAddressRegistersOnce() {
    assertTrue(db.session.execute(REGISTER, "a@example.org", "first").wasApplied());
    assertFalse(db.session.execute(REGISTER, "a@example.org", "second").wasApplied());
    var row = db.session.execute("SELECT name FROM users WHERE email = ?", "a@example.org").one();
    assertEquals("first", row.getString("name"));
  }

  @Test
  void eachTestStartsEmpty() {
    assertTrue(db.session.execute(REGISTER, "a@example.org", "third").wasApplied());
  }
}
