package dev.beamlab.session;

import dev.beamlab.library.Coders;
import dev.beamlab.session.coders.AvroGenerator;
import dev.beamlab.session.coders.Generator;
import dev.beamlab.session.coders.ProtobufGenerator;
import dev.beamlab.session.coders.SchemaCompiler;
import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.Prose;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.beam.sdk.coders.Coder;
import org.apache.commons.io.function.IOSupplier;

/** The verbs for giving a class a coder, and for choosing among coders. */
public final class CoderVerbs {
  private CoderVerbs() {}

  /** Generates, compiles and loads the classes of .avsc files. Each may use the types before it. */
  public static void avro(String file, String... more) {
    load(() -> new AvroGenerator(paths(file, more)));
  }

  public static void avro(Path file, Path... more) {
    load(() -> new AvroGenerator(paths(file, more)));
  }

  /** Generates, compiles and loads the classes of .proto files and of the files they import. */
  public static void protobuf(String file, String... more) {
    load(() -> new ProtobufGenerator(paths(file, more)));
  }

  public static void protobuf(Path file, Path... more) {
    load(() -> new ProtobufGenerator(paths(file, more)));
  }

  /** Shows the size, speed, determinism and round trip of each coder that suits these values. */
  public static void compareCoders(Object... samples) {
    compareCoders(Arrays.asList(samples));
  }

  /** Compares the given coders or, if none is given, those that suit the values. */
  public static void compareCoders(List<?> samples, Coder<?>... coders) {
    show(() -> Coders.compare(samples, coders));
  }

  private static List<Path> paths(Object file, Object[] more) {
    return Stream.concat(Stream.of(file), Stream.of(more))
        .map(each -> Path.of(String.valueOf(each)))
        .toList();
  }

  private static void load(IOSupplier<Generator> generator) {
    Session session = Session.current();
    SchemaCompiler compiler =
        new SchemaCompiler(session.classDirectory(), session.holders().loader());
    show(() -> compiler.load(generator.get()));
  }

  private static void show(IOSupplier<?> work) {
    try {
      Session.current().screen().display(new Prose(work.get().toString()));
    } catch (IOException e) {
      throw new SessionError(e.toString(), "");
    } catch (IllegalArgumentException e) {
      throw new SessionError(String.valueOf(e.getMessage()), "");
    }
  }
}
