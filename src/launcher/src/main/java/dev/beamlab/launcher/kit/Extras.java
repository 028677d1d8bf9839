package dev.beamlab.launcher.kit;

import dev.beamlab.code.Workspace;
import dev.beamlab.evaluator.Agent;
import dev.beamlab.library.elements.OptionalJar;
import dev.beamlab.session.errors.SessionError;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The names of the extras that a session has from its start. */
public record Extras(List<String> names) {
  /** The environment variable that names them in any host. */
  public static final String VARIABLE = "BEAMLAB_WITH";

  /** The one that does not load on its first use. */
  public static final Extras FLINK = new Extras(List.of(Extra.FLINK));

  /** Those that the environment names, and these, with commas between them. */
  public static Extras requested(String names) {
    return new Extras(
        Stream.of((System.getenv().getOrDefault(VARIABLE, "") + "," + names).split("[,\\s]+"))
            .filter(name -> !name.isEmpty())
            .map(name -> Extra.named(name).name())
            .distinct()
            .sorted()
            .toList());
  }

  /** All that there are. */
  public static Extras all() {
    return new Extras(Extra.all().stream().map(Extra::name).toList());
  }

  public boolean isEmpty() {
    return names.isEmpty();
  }

  /** The jars that list them. Fetches those that have not been used before. */
  public List<Path> fetch() throws IOException, InterruptedException {
    List<Path> jars = new ArrayList<>();
    for (String name : names) {
      jars.add(Extra.named(name).jar());
    }
    return jars;
  }

  /** Makes them part of this process's workspaces, and returns the entries for a class path. */
  public List<String> register() throws IOException, InterruptedException {
    List<Path> jars = fetch();
    jars.forEach(Workspace::addExtra);
    return jars.stream().map(Path::toString).toList();
  }

  /** Puts them on this JVM's class path now, and each of the others when it is first required. */
  public void load() throws IOException, InterruptedException {
    for (String jar : register()) {
      Agent.addToClassPath(Path.of(jar));
    }
    OptionalJar.loadWith(Extras::load);
  }

  /** As {@link #VARIABLE} takes them. */
  @Override
  public String toString() {
    return String.join(",", names);
  }

  private static void load(OptionalJar required) {
    Extra extra = Extra.of(required);
    try {
      new Extras(List.of(extra.name())).load();
    } catch (IOException e) {
      throw new SessionError("Cannot add " + extra.name() + ": " + e, "");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SessionError("Stopped before " + extra.name() + " was added.", "");
    }
  }
}
