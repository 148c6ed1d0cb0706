package sibiladb;

/** The database did not start, or refused a test control. The message says why. */
public final class SibilaException extends RuntimeException {
  private static final long serialVersionUID = 1;

  SibilaException(String message) { super(message); }

  SibilaException(String message, Throwable cause) { super(message + ": " + cause, cause); }
}
