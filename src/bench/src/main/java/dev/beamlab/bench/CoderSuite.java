package dev.beamlab.bench;

import dev.beamlab.library.Coders;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.SerializableCoder;
import org.apache.beam.sdk.schemas.JavaFieldSchema;
import org.apache.beam.sdk.schemas.SchemaRegistry;
import org.apache.beam.sdk.schemas.annotations.DefaultSchema;
import org.apache.beam.sdk.util.CoderUtils;

/** Round trips through the record coder, beside Beam's coders for the equivalent POJO. */
final class CoderSuite implements Suite {
  private static final int COUNT = 100_000;
  private static final String RECORD = "Record coder";
  private static final String SCHEMA = "Beam's schema coder";
  private static final String SERIALIZABLE = "SerializableCoder";

  record Player(String name, int score) {}

  record Game(
      long id,
      String venue,
      String comment,
      double rating,
      boolean ranked,
      Player winner,
      List<String> tags) {}

  /** The same fields as {@link Player}. */
  @DefaultSchema(JavaFieldSchema.class)
  public static class PlayerPojo implements Serializable {
    private static final long serialVersionUID = 1;

    public String name = "";
    public int score;

    static PlayerPojo of(Player player) {
      PlayerPojo pojo = new PlayerPojo();
      pojo.name = player.name();
      pojo.score = player.score();
      return pojo;
    }
  }

  /** The same fields as {@link Game}. */
  @DefaultSchema(JavaFieldSchema.class)
  public static class GamePojo implements Serializable {
    private static final long serialVersionUID = 1;

    public long id;
    public String venue = "";
    public String comment = "";
    public double rating;
    public boolean ranked;
    public PlayerPojo winner = new PlayerPojo();
    public List<String> tags = List.of();

    static GamePojo of(Game game) {
      GamePojo pojo = new GamePojo();
      pojo.id = game.id();
      pojo.venue = game.venue();
      pojo.comment = game.comment();
      pojo.rating = game.rating();
      pojo.ranked = game.ranked();
      pojo.winner = PlayerPojo.of(game.winner());
      pojo.tags = new ArrayList<>(game.tags());
      return pojo;
    }
  }

  @Override
  public void run(Track track) throws Exception {
    Random random = new Random(1);
    race(
        track,
        "two fields",
        Stream.generate(() -> player(random)).limit(COUNT).toList(),
        player -> player.name().length() + player.score(),
        PlayerPojo::of,
        pojo -> pojo.name.length() + pojo.score);
    race(
        track,
        "seven fields, with a nested record and a list",
        Stream.generate(() -> game(random)).limit(COUNT).toList(),
        game -> game.id() + game.winner().score() + game.tags().size(),
        GamePojo::of,
        pojo -> pojo.id + pojo.winner.score + pojo.tags.size());
  }

  @SuppressWarnings("unchecked")
  private static <R extends Record, P extends Serializable> void race(
      Track track,
      String shape,
      List<R> records,
      ToLongFunction<R> recordDigest,
      Function<R, P> toPojo,
      ToLongFunction<P> pojoDigest)
      throws Exception {
    List<P> pojos = records.stream().map(toPojo).toList();
    Class<P> pojoClass = (Class<P>) pojos.get(0).getClass();
    Coder<R> ours = Coders.of((Class<R>) records.get(0).getClass());
    Coder<P> schema = SchemaRegistry.createDefault().getSchemaCoder(pojoClass);

    Race race = track.race(String.format(Locale.ROOT, "%,d coder round trips, %s", COUNT, shape));
    race.time(RECORD, 15, 15, roundTrips(ours, records, recordDigest));
    race.time(SCHEMA, 15, 15, roundTrips(schema, pojos, pojoDigest));
    race.time(SERIALIZABLE, 1, 3, roundTrips(SerializableCoder.of(pojoClass), pojos, pojoDigest));
    race.faster(RECORD, SERIALIZABLE, 10);
    race.faster(RECORD, SCHEMA, 2);
  }

  private static <T> Callable<Long> roundTrips(
      Coder<T> coder, List<T> values, ToLongFunction<T> digest) {
    return () -> {
      long sum = 0;
      for (T value : values) {
        sum += digest.applyAsLong(CoderUtils.clone(coder, value));
      }
      return sum;
    };
  }

  private static Player player(Random random) {
    return new Player(word(random), random.nextInt(1000));
  }

  private static Game game(Random random) {
    return new Game(
        random.nextLong(1L << 40),
        word(random),
        String.join(" ", words(random, 12)),
        random.nextDouble(),
        random.nextBoolean(),
        player(random),
        words(random, 5));
  }

  private static List<String> words(Random random, int most) {
    return Stream.generate(() -> word(random)).limit(random.nextInt(most + 1)).toList();
  }

  private static String word(Random random) {
    return Long.toString(random.nextLong() >>> random.nextInt(1, 50), Character.MAX_RADIX);
  }
}
