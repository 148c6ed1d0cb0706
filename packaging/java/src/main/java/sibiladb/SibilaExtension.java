package sibiladb;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * A database for JUnit 5, in a field marked {@code @RegisterExtension}.
 *
 * <p>In an instance field, each test has a database of its own. In a static field, the tests share one. That
 * lasts as long as the JVM, because Spring keeps a context, and the session in it, for later test classes.
 *
 * <p>It starts as soon as its address is asked for, so the order of extensions does not matter.
 */
public final class SibilaExtension
    extends Sibila implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback {
  private volatile boolean isShared;

  SibilaExtension(SibilaBuilder options) { super(options); }

  /** JUnit calls this only for a static field. */
  @Override
  public void beforeAll(ExtensionContext context) {
    isShared = true;
    server();
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    server();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (!isShared) discard();
  }
}
