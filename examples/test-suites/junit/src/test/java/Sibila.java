import com.datastax.oss.driver.api.core.CqlSession;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A session on a database of each test's own. */
final class Sibila implements BeforeEachCallback, AfterEachCallback {
  private Process server;
  CqlSession session;

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    server =
        new ProcessBuilder("sibila", "serve", "--ephemeral", "--port", "0", "--init", "../schema.cql")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String ready = server.inputReader().readLine(); // ready cql://127.0.0.1:PORT
    if (ready == null) throw new IOException("sibila did not start");
    int port = Integer.parseInt(ready.substring(ready.lastIndexOf(':') + 1));
    session =
        CqlSession.builder()
            .addContactPoint(new InetSocketAddress("127.0.0.1", port))
            .withLocalDatacenter("datacenter1")
            .withKeyspace("app")
            .build();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (session != null) session.close();
    if (server != null) server.destroy();
  }
}
