package users;

import static org.junit.jupiter.api.Assertions.assertFalse;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class DeletingTest extends OnSibila {
  @Autowired Users users;

  @Test
  void aDeletedUserIsGone() {
    users.delete(users.save(new User("b@example.org", "Beto")));
    assertFalse(users.existsById("b@example.org"));
  }
}
