package dev.beamlab.session.coders;

import dev.beamlab.library.records.RecordCoderProvider;
import dev.beamlab.library.records.RecordSchemaProvider;
import java.util.List;
import org.apache.beam.sdk.coders.CoderProvider;
import org.apache.beam.sdk.coders.CoderProviderRegistrar;
import org.apache.beam.sdk.schemas.SchemaProvider;
import org.apache.beam.sdk.schemas.SchemaProviderRegistrar;

/** Gives every pipeline in a session what {@code Coders.register} gives one pipeline in a job. */
public final class RecordRegistrar implements CoderProviderRegistrar, SchemaProviderRegistrar {
  @Override
  public List<CoderProvider> getCoderProviders() {
    return List.of(new RecordCoderProvider());
  }

  @Override
  public List<SchemaProvider> getSchemaProviders() {
    return List.of(new RecordSchemaProvider());
  }
}
