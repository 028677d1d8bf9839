package dev.beamlab.engine;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** Reads the transforms of Beam's that have no getters. */
final class BeamFields {
  private BeamFields() {}

  static @Nullable Object read(Class<?> owner, String name, Object instance) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(instance);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("FusedRunner was built for another version of Beam", e);
    }
  }
}
