package sibiladb;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A process that has printed its {@code ready URL} line. Its log is held open, and outlasts its name. */
record Server(Process process, URI url, InputStream log) {
  private static final String READY = "ready ";
  private static final int SECONDS_TO_STOP = 30;

  static Server launch(List<String> arguments, Path logFile, Duration timeout) throws IOException {
    // The log is a file, since a pipe that nobody reads would fill and stop the server.
    Process process = Program.command(arguments).redirectError(logFile.toFile()).start();
    InputStream log = new FileInputStream(logFile.toFile());
    FutureTask<String> firstLine = new FutureTask<>(process.inputReader()::readLine);
    new Thread(firstLine, "sibila-start").start();
    String reason = null;
    try {
      String line = firstLine.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (line != null && line.startsWith(READY))
        return new Server(process, URI.create(line.split(" ")[1]), log);
    } catch (TimeoutException late) {
      reason = "it was not ready in " + timeout.toMillis() + " ms";
    } catch (ExecutionException unread) {
      reason = unread.getCause().toString();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      reason = "the thread was interrupted";
    }
    end(process);
    if (reason == null) reason = "exit status " + process.exitValue();
    throw new SibilaException(("Sibila did not start: " + reason + "\n" + readAndClose(log)).strip());
  }

  /** Call it once. */
  void stop() {
    end(process);
    String logged = readAndClose(log);
    int status = process.exitValue();
    if (status != 0)
      throw new SibilaException(("Sibila has ended with the exit status " + status + "\n" + logged).strip());
  }

  private static String readAndClose(InputStream log) {
    try (log) {
      return new String(log.readAllBytes(), UTF_8);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  /** Asks the process to stop, and waits even on an interrupted thread. It is killed if it does not stop. */
  private static void end(Process process) {
    process.destroy();
    process.onExit().completeOnTimeout(process, SECONDS_TO_STOP, TimeUnit.SECONDS).join();
    process.destroyForcibly().onExit().join();
  }
}
