package dev.beamlab.session;

import dev.beamlab.bridge.Hooks;
import dev.beamlab.code.ClassPath;
import dev.beamlab.code.Holders;
import dev.beamlab.code.Workspace;
import dev.beamlab.session.cache.Caches;
import dev.beamlab.session.errors.Explainer;
import dev.beamlab.session.errors.Explanation;
import dev.beamlab.session.host.Screen;
import dev.beamlab.session.host.Snippets;
import dev.beamlab.session.runs.Looks;
import dev.beamlab.session.runs.PipelineRuns;
import dev.beamlab.session.runs.RemoteRunners;
import dev.beamlab.session.runs.Runs;
import dev.beamlab.session.runs.WrittenFiles;
import dev.beamlab.session.steps.History;
import dev.beamlab.views.Picture;
import dev.beamlab.views.View;
import java.nio.file.Path;
import java.util.ServiceLoader;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/** One session's parts, wired together. Verbs are static, so one session at a time is current. */
@Internal
public final class Session implements AutoCloseable {
  private static volatile @Nullable Session current;

  final Holders holders;
  final Screen screen;
  final Snippets snippets;
  final Explainer explainer;
  final Caches caches;
  final Runs runs;
  final Looks looks;
  private final Workspace workspace;
  private final Interception interception;

  private @Nullable RemoteRunners remote;

  volatile @Nullable Picture lastPicture;

  private Session(Holders holders, Workspace workspace, Screen screen, Snippets snippets) {
    this.holders = holders;
    this.workspace = workspace;
    this.screen = screen;
    this.snippets = snippets;
    WrittenFiles written = new WrittenFiles();
    explainer = new Explainer(holders);
    caches = new Caches(holders, screen);
    runs = new Runs(holders, screen, explainer, caches, written);
    looks = new Looks(runs, holders, screen, caches, workspace.root());
    PipelineRuns pipelineRuns = new PipelineRuns(holders, screen, explainer, written, this::remote);
    interception =
        new Interception(
            holders,
            screen,
            snippets,
            explainer,
            caches,
            runs,
            pipelineRuns,
            written,
            this::remote);
  }

  /** Starts a session and makes it current. */
  public static Session start(
      Holders holders, Workspace workspace, Screen screen, Snippets snippets) {
    Session session = new Session(holders, workspace, screen, snippets);
    current = session;
    Hooks.install(session.interception);
    return session;
  }

  public static Session current() {
    Session session = current;
    if (session == null) {
      throw new IllegalStateException(
          "The verbs need a session: start ./beamlab, or jshell --startup startup.jsh.");
    }
    return session;
  }

  static boolean isStarted() {
    return current != null;
  }

  /** Made on demand, so that a session which sends nothing never loads it. */
  public synchronized RemoteRunners remote() {
    if (remote == null) {
      remote =
          ServiceLoader.load(RemoteRunners.class, Session.class.getClassLoader())
              .findFirst()
              .orElseThrow();
    }
    return remote;
  }

  public Holders holders() {
    return holders;
  }

  public Snippets snippets() {
    return snippets;
  }

  public Explainer explainer() {
    return explainer;
  }

  public Runs runs() {
    return runs;
  }

  public Looks looks() {
    return looks;
  }

  public void display(View view) {
    remember(view);
    screen.display(view);
  }

  /** Keeps a picture for {@code savePicture}. */
  void remember(View view) {
    if (view instanceof Picture picture) {
      lastPicture = picture;
    }
  }

  public ClassPath classPath() {
    return new ClassPath(workspace, holders.loader());
  }

  public Workspace workspace() {
    return workspace;
  }

  public Screen screen() {
    return screen;
  }

  /** A private directory on both the compiler's and the session's class path. */
  public Path classDirectory() {
    return workspace.classes();
  }

  /** Where {@code scratch} puts things. */
  public Path scratchDirectory() {
    return workspace.root().resolve("scratch");
  }

  /** Explains whatever ended a snippet, and keeps its trace for {@code lastError()}. */
  public Explanation explain(Throwable thrown) {
    return explainer.uncaught(thrown);
  }

  @Override
  public void close() {
    caches.close();
    if (remote != null) {
      remote.close();
    }
    if (current == this) {
      Hooks.install(null);
      History.forgetAll();
      current = null;
    }
  }
}
