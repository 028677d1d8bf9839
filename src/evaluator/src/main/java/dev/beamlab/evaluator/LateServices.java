package dev.beamlab.evaluator;

import dev.beamlab.bridge.Registries;
import dev.beamlab.session.runs.WarmUp;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;
import org.apache.beam.sdk.coders.CannotProvideCoderException;
import org.apache.beam.sdk.coders.Coder;
import org.apache.beam.sdk.coders.CoderProvider;
import org.apache.beam.sdk.coders.CoderProviderRegistrar;
import org.apache.beam.sdk.io.FileSystemRegistrar;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.options.PipelineOptionsRegistrar;
import org.apache.beam.sdk.runners.PipelineRunnerRegistrar;
import org.apache.beam.sdk.schemas.Schema;
import org.apache.beam.sdk.schemas.SchemaProvider;
import org.apache.beam.sdk.schemas.SchemaProviderRegistrar;
import org.apache.beam.sdk.transforms.SerializableFunction;
import org.apache.beam.sdk.util.construction.CoderTranslatorRegistrar;
import org.apache.beam.sdk.util.construction.TransformPayloadTranslatorRegistrar;
import org.apache.beam.sdk.values.Row;
import org.apache.beam.sdk.values.TypeDescriptor;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Beam reads each kind of service once, long before a user adds a jar. This has it read them again,
 * and stands in for new coder and schema providers, whose lists Beam never reopens.
 */
public final class LateServices implements CoderProviderRegistrar, SchemaProviderRegistrar {
  private static volatile List<CoderProvider> coders = List.of();
  private static volatile List<SchemaProvider> schemas = List.of();

  @Override
  public List<CoderProvider> getCoderProviders() {
    return List.of(new Coders());
  }

  @Override
  public List<SchemaProvider> getSchemaProviders() {
    return List.of(new Schemas());
  }

  /** Takes in the services of the jars that have been added to {@code loader}. */
  static void load(URLClassLoader loader) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      coders =
          added(loader, CoderProviderRegistrar.class, CoderProviderRegistrar::getCoderProviders);
      schemas =
          added(loader, SchemaProviderRegistrar.class, SchemaProviderRegistrar::getSchemaProviders);
      if (offers(loader, PipelineOptionsRegistrar.class)
          || offers(loader, PipelineRunnerRegistrar.class)) {
        WarmUp.await();
        Set<Class<? extends PipelineOptions>> known = PipelineOptionsFactory.getRegisteredOptions();
        PipelineOptionsFactory.resetCache();
        known.forEach(PipelineOptionsFactory::register);
      }
      if (offers(loader, FileSystemRegistrar.class)) {
        Registries.forgetFileSystems();
      }
      if (offers(loader, TransformPayloadTranslatorRegistrar.class)) {
        Registries.forgetTransformTranslators();
      }
      if (offers(loader, CoderTranslatorRegistrar.class)) {
        Registries.forgetCoderTranslators();
      }
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  private static boolean offers(URLClassLoader loader, Class<?> service) {
    return loader.findResource("META-INF/services/" + service.getName()) != null;
  }

  /** Passes over a registrar that needs a jar which is not there, since one may be added later. */
  private static <S, P> List<P> added(
      URLClassLoader loader, Class<S> service, Function<S, List<P>> providers) {
    List<P> found = new ArrayList<>();
    Iterator<S> registrars =
        offers(loader, service)
            ? ServiceLoader.load(service, loader).iterator()
            : Collections.emptyIterator();
    while (true) {
      try {
        if (!registrars.hasNext()) {
          return found;
        }
        S registrar = registrars.next();
        if (registrar.getClass().getClassLoader() == loader) {
          found.addAll(providers.apply(registrar));
        }
      } catch (LinkageError | ServiceConfigurationError e) {
        System.err.println(
            "Beam goes without a "
                + service.getSimpleName()
                + " of an added jar: "
                + ExceptionUtils.getRootCauseMessage(e));
      }
    }
  }

  private static final class Coders extends CoderProvider {
    @Override
    public <T> Coder<T> coderFor(TypeDescriptor<T> type, List<? extends Coder<?>> components)
        throws CannotProvideCoderException {
      CannotProvideCoderException refusal = null;
      for (CoderProvider provider : coders) {
        try {
          return provider.coderFor(type, components);
        } catch (CannotProvideCoderException e) {
          refusal = e;
        }
      }
      throw refusal == null ? new CannotProvideCoderException("No added jar has one.") : refusal;
    }
  }

  private static final class Schemas implements SchemaProvider {
    private static final long serialVersionUID = 1;

    @Override
    public <T> @Nullable Schema schemaFor(TypeDescriptor<T> type) {
      return first(provider -> provider.schemaFor(type));
    }

    @Override
    public <T> @Nullable SerializableFunction<T, Row> toRowFunction(TypeDescriptor<T> type) {
      return first(provider -> provider.toRowFunction(type));
    }

    @Override
    public <T> @Nullable SerializableFunction<Row, T> fromRowFunction(TypeDescriptor<T> type) {
      return first(provider -> provider.fromRowFunction(type));
    }

    private static <R> @Nullable R first(Function<SchemaProvider, @Nullable R> ask) {
      return schemas.stream().map(ask).filter(Objects::nonNull).findFirst().orElse(null);
    }
  }
}
