package dev.beamlab.library.records;

import java.io.Serializable;
import java.lang.reflect.TypeVariable;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderProvider;
import org.apache.beam.sdk.coders.DefaultCoder;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Provides coders for records, and for the plain values that Beam would otherwise serialize and so
 * refuse as keys: enums, java.time, UUID and big numbers.
 */
public final class RecordCoderProvider extends CoderProvider {
  private static final Logger LOG = LoggerFactory.getLogger(RecordCoderProvider.class);

  /** The scalars for which Beam has a coder of its own, which stays. */
  private static final Set<Scalar> BEAMS_OWN =
      Set.of(
          Scalar.STRING,
          Scalar.INT,
          Scalar.LONG,
          Scalar.DOUBLE,
          Scalar.BOOLEAN,
          Scalar.FLOAT,
          Scalar.BYTE,
          Scalar.BYTES,
          Scalar.JODA_INSTANT);

  private final Set<String> warned = ConcurrentHashMap.newKeySet();

  @Override
  public <T> Coder<T> coderFor(TypeDescriptor<T> type, List<? extends Coder<?>> componentCoders)
      throws CannotProvideCoderException {
    Class<?> raw = type.getRawType();
    if (type.getType() instanceof TypeVariable<?> || !covers(raw)) {
      throw new CannotProvideCoderException(type + " is not a record.");
    }
    try {
      return raw.isRecord() ? RecordCoder.of(type) : new ValueCoder<>(type);
    } catch (IllegalArgumentException e) {
      // Beam's own message drops a provider's reason, and the user may yet set a coder by hand.
      if (!Serializable.class.isAssignableFrom(raw) && warned.add(type + ": " + e.getMessage())) {
        LOG.warn("No coder for {}: {}", raw.getSimpleName(), e.getMessage());
      }
      throw new CannotProvideCoderException(String.valueOf(e.getMessage()), e);
    }
  }

  private static boolean covers(Class<?> type) {
    Scalar scalar = Scalar.of(type);
    if (scalar != null) {
      return !BEAMS_OWN.contains(scalar);
    }
    return !type.isAnnotationPresent(DefaultCoder.class)
        && (!Codecs.variantsOf(type).isEmpty() || TextType.codecOf(type) != null);
  }
}
