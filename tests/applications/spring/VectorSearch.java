package application;

import java.util.List;
import java.util.Set;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.data.annotation.Id;
import org.springframework.data.cassandra.config.AbstractCassandraConfiguration;
import org.springframework.data.cassandra.config.SchemaAction;
import org.springframework.data.cassandra.core.mapping.SaiIndexed;
import org.springframework.data.cassandra.core.mapping.SimilarityFunction;
import org.springframework.data.cassandra.core.mapping.Table;
import org.springframework.data.cassandra.core.mapping.VectorType;
import org.springframework.data.cassandra.repository.config.EnableCassandraRepositories;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.ScoringFunction;
import org.springframework.data.domain.SearchResults;
import org.springframework.data.domain.Vector;
import org.springframework.data.repository.CrudRepository;

/** Spring Data makes the table and its indexes, and derives the searches from their names. */
public class VectorSearch {
  static String[] address;

  @Table
  public record Note(
      @Id String id,
      @SaiIndexed(caseSensitive = false) String place,
      @VectorType(dimensions = 3) @SaiIndexed(similarityFunction = SimilarityFunction.COSINE)
          Vector embedding) {}

  public interface Notes extends CrudRepository<Note, String> {
    SearchResults<Note> searchByEmbeddingNear(Vector near, ScoringFunction function, Limit limit);

    SearchResults<Note> searchByPlaceAndEmbeddingNear(
        String place, Vector near, ScoringFunction function, Limit limit);
  }

  @Configuration
  @EnableCassandraRepositories(considerNestedRepositories = true)
  public static class Settings extends AbstractCassandraConfiguration {
    @Override
    protected int getPort() {
      return Integer.parseInt(address[0]);
    }

    @Override
    protected String getKeyspaceName() {
      return address[1];
    }

    @Override
    public SchemaAction getSchemaAction() {
      return SchemaAction.CREATE;
    }

    @Override
    protected Set<Class<?>> getInitialEntitySet() {
      return Set.of(Note.class);
    }
  }

  static void expect(SearchResults<Note> found, String... ids) {
    List<String> given = found.getContent().stream().map(one -> one.getContent().id()).toList();
    if (!given.equals(List.of(ids))) throw new AssertionError(given);
  }

  public static void main(String[] arguments) throws InterruptedException {
    address = arguments;
    try (var context = new AnnotationConfigApplicationContext(Settings.class)) {
      Notes notes = context.getBean(Notes.class);
      notes.save(new Note("rain", "Hills", Vector.of(1f, 0f, 0f)));
      notes.save(new Note("drizzle", "Coast", Vector.of(2f, 1f, 0f)));
      notes.save(new Note("sun", "Coast", Vector.of(0f, 1f, 1f)));
      // Cassandra refuses queries until it has built the indexes.
      Thread.sleep(2000);

      Vector query = Vector.of(3f, 0f, 0f);
      ScoringFunction cosine = ScoringFunction.cosine();
      SearchResults<Note> nearest = notes.searchByEmbeddingNear(query, cosine, Limit.of(2));
      expect(nearest, "rain", "drizzle");
      if (nearest.getContent().get(0).getScore().getValue() != 1) throw new AssertionError(nearest);
      expect(notes.searchByPlaceAndEmbeddingNear("coast", query, cosine, Limit.of(5)), "drizzle", "sun");
      notes.deleteById("rain");
      expect(notes.searchByEmbeddingNear(query, cosine, Limit.of(1)), "drizzle");
    }
    System.out.println("passed");
  }
}
