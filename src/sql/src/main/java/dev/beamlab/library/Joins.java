package dev.beamlab.library;

import dev.beamlab.library.joins.JoinSpec;
import dev.beamlab.library.joins.JoinSteps;
import dev.beamlab.library.joins.Kind;
import java.util.Map;
import org.apache.beam.sdk.schemas.NoSuchSchemaException;
import org.apache.beam.sdk.schemas.SchemaCoder;
import org.apache.beam.sdk.transforms.PTransform;
import org.apache.beam.sdk.values.PCollection;
import org.apache.beam.sdk.values.PValue;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TupleTag;
import org.jspecify.annotations.Nullable;

/**
 * SQL's joins over Rows, records, POJOs, Avro records, Protobuf messages and KVs. The collection
 * that a join is applied to is its left side.
 *
 * <pre>{@code
 * PCollection<Row> rows = orders.apply(Joins.left(customers).on("customerId"));
 *
 * PCollection<Trip> trips =
 *     flights.apply(Joins.inner(airports).on("origin").equalTo("iata").as(Trip.class));
 * }</pre>
 *
 * <p>Duplicate keys multiply, a null key matches nothing, and a missing side is null. A result has
 * the left side's columns and then the right side's, with each key once, under its left name. A
 * right column whose name is taken gets the suffix {@code _right}. A KV has the column {@code key},
 * and either {@code value} or its value's fields, which {@code on} also takes as {@code
 * value.name}. Two collections of KVs need no {@code on}.
 *
 * <p>Rows match within a window, and with a trigger within a pane, as for CoGroupByKey. Both sides
 * need the same windowing unless the right one is broadcast.
 */
public final class Joins {
  private static final TupleTag<?> RIGHT = new TupleTag<>("right");

  private Joins() {}

  /** Each pair of rows with equal keys. */
  public static Pairing<Row> inner(PCollection<?> right) {
    return new Pairing<>(JoinSpec.of(Kind.INNER), right, null);
  }

  /** Each matching pair, and each left row that has no match. */
  public static Pairing<Row> left(PCollection<?> right) {
    return new Pairing<>(JoinSpec.of(Kind.LEFT), right, null);
  }

  /** Each matching pair, and each right row that has no match. */
  public static Pairing<Row> right(PCollection<?> right) {
    return new Pairing<>(JoinSpec.of(Kind.RIGHT), right, null);
  }

  /** Each matching pair, and each row of either side that has no match. */
  public static Pairing<Row> outer(PCollection<?> right) {
    return new Pairing<>(JoinSpec.of(Kind.OUTER), right, null);
  }

  /** The left elements that have a match, unchanged and once each: SQL's {@code EXISTS}. */
  public static <T> Filtering<T> semi(PCollection<?> right) {
    return new Filtering<>(JoinSpec.of(Kind.SEMI), right);
  }

  /** The left elements that have no match, unchanged: SQL's {@code NOT EXISTS}. */
  public static <T> Filtering<T> anti(PCollection<?> right) {
    return new Filtering<>(JoinSpec.of(Kind.ANTI), right);
  }

  /** An inner, left, right or outer join. */
  public static final class Pairing<T> extends PTransform<PCollection<?>, PCollection<T>> {

    private final JoinSpec spec;
    private final transient PCollection<?> right;
    private final @Nullable Class<T> type;

    private Pairing(JoinSpec spec, PCollection<?> right, @Nullable Class<T> type) {
      super(spec.stepName());
      this.spec = spec;
      this.right = right;
      this.type = type;
    }

    /** Joins on these columns, which both sides have. A dotted path reaches into a nested row. */
    public Pairing<T> on(String... columns) {
      return new Pairing<>(spec.on(columns), right, type);
    }

    /** Gives the right side's names for the columns in {@link #on}, in the same order. */
    public Pairing<T> equalTo(String... rightColumns) {
      return new Pairing<>(spec.equalTo(rightColumns), right, type);
    }

    /**
     * Copies the right side, which must fit in memory, to every worker, so the left side is not
     * shuffled and keeps its timestamps. For inner and left joins.
     */
    public Pairing<T> broadcast() {
      return new Pairing<>(spec.withBroadcast(), right, type);
    }

    /**
     * Shuffles each row under its own key, as streams and windowed joins always do, where a batch
     * would go in blocks under a few thousand buckets. It is slower, but a profile then names the
     * hot keys, and it suits joins whose smaller side is beyond about 60 GB.
     */
    public Pairing<T> shuffleByKey() {
      return new Pairing<>(spec.withShuffleByKey(), right, type);
    }

    /**
     * Gives records or schema POJOs in place of rows. Each field takes the column of its name, in
     * any case or punctuation; a field of one side's own type takes that whole element.
     */
    public <U> Pairing<U> as(Class<U> resultType) {
      return new Pairing<>(spec, right, resultType);
    }

    @Override
    public Map<TupleTag<?>, PValue> getAdditionalInputs() {
      return Map.of(RIGHT, right);
    }

    @Override
    @SuppressWarnings("unchecked") // With no type given, T is Row.
    public PCollection<T> expand(PCollection<?> left) {
      JoinSteps<?, ?> steps = new JoinSteps<>(spec, left, right);
      return type == null || type == Row.class
          ? (PCollection<T>) steps.toRows()
          : steps.into(coderFor(type, left));
    }

    private static <T> SchemaCoder<T> coderFor(Class<T> type, PCollection<?> input) {
      try {
        return type.isRecord()
            ? Coders.of(type)
            : input.getPipeline().getSchemaRegistry().getSchemaCoder(type);
      } catch (NoSuchSchemaException e) {
        throw new IllegalArgumentException(
            type.getSimpleName() + " has no schema. Make it a record, or give it a @DefaultSchema.",
            e);
      }
    }
  }

  /**
   * A semi or anti join. Each method takes a new type variable, because Java infers the element
   * type only for the last call of a chain.
   */
  public static final class Filtering<T>
      extends PTransform<PCollection<? extends T>, PCollection<T>> {

    private final JoinSpec spec;
    private final transient PCollection<?> right;

    private Filtering(JoinSpec spec, PCollection<?> right) {
      super(spec.stepName());
      this.spec = spec;
      this.right = right;
    }

    /** As {@link Pairing#on}. */
    public <U> Filtering<U> on(String... columns) {
      return new Filtering<>(spec.on(columns), right);
    }

    /** As {@link Pairing#equalTo}. */
    public <U> Filtering<U> equalTo(String... rightColumns) {
      return new Filtering<>(spec.equalTo(rightColumns), right);
    }

    /** As {@link Pairing#shuffleByKey}. */
    public <U> Filtering<U> shuffleByKey() {
      return new Filtering<>(spec.withShuffleByKey(), right);
    }

    /** As {@link Pairing#broadcast}. */
    public <U> Filtering<U> broadcast() {
      return new Filtering<>(spec.withBroadcast(), right);
    }

    @Override
    public Map<TupleTag<?>, PValue> getAdditionalInputs() {
      return Map.of(RIGHT, right);
    }

    @Override
    @SuppressWarnings("unchecked") // A PCollection is only ever read.
    public PCollection<T> expand(PCollection<? extends T> left) {
      return (PCollection<T>) new JoinSteps<>(spec, left, right).filter();
    }
  }
}
