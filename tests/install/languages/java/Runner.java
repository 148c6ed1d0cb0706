import java.io.IOException;
import sibiladb.Sibila;

/** Runner NODES: starts a database, prints its URL, and ends without stopping it when its input does. */
class Runner {
  public static void main(String[] arguments) throws IOException {
    System.out.println(Sibila.builder().nodes(Integer.parseInt(arguments[0])).start().url());
    System.in.readAllBytes();
  }
}
