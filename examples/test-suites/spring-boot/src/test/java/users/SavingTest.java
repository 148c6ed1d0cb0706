package users;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

class SavingTest extends OnSibila {
  @Autowired Users users;

  @Test
  void aSavedUserIsFound() {
    User saved = users.save(new User("a@example.org", "Ana"));
    assertEquals(saved, users.findById("a@example.org").orElseThrow());
  }
}
