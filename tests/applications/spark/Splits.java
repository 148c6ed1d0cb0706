import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SparkSession;

/** Takes a port, a keyspace, a table and some sizes in MB. Prints its rows, and its splits at each size. */
public class Splits {
  public static void main(String[] arguments) {
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.driver.bindAddress", "127.0.0.1")
            .config("spark.cassandra.connection.host", "127.0.0.1")
            .config("spark.cassandra.connection.port", arguments[0])
            .getOrCreate()) {
      DataFrameReader table =
          spark
              .read()
              .format("org.apache.spark.sql.cassandra")
              .option("keyspace", arguments[1])
              .option("table", arguments[2]);
      System.out.println(table.load().count());
      for (int i = 3; i < arguments.length; i++) {
        table.option("spark.cassandra.input.split.sizeInMB", arguments[i]);
        System.out.println(table.load().rdd().getNumPartitions());
      }
    }
  }
}
