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
import dev.beamlab.session.host.StockSnippets;
import dev.beamlab.session.rebuild.GraphRebuilder;
import dev.beamlab.session.rebuild.Rebuilder;
import dev.beamlab.session.rebuild.SourceRebuilder;
import dev.beamlab.session.runs.Looks;
import dev.beamlab.session.runs.PipelineRuns;
import dev.beamlab.session.runs.Runs;
import dev.beamlab.session.runs.WrittenFiles;
import dev.beamlab.session.steps.History;
import dev.beamlab.views.Picture;
import dev.beamlab.views.View;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.Nullable;

/** One session's parts, wired together. Verbs are static, so one session at a time is current. */
@Internal
public record Session(
    Holders holders,
    Workspace workspace,
    Screen screen,
    Snippets snippets,
    Rebuilder rebuilder,
    Explainer explainer,
    Caches caches,
    WrittenFiles written,
    Runs runs,
    Looks looks,
    PipelineRuns pipelineRuns,
    AtomicReference<Picture> lastPicture)
    implements AutoCloseable {
  private static volatile @Nullable Session current;

  /** Starts a session and makes it current. */
  public static Session start(
      Holders holders, Workspace workspace, Screen screen, Snippets snippets) {
    Explainer explainer = new Explainer(holders);
    Caches caches = new Caches(holders, screen);
    WrittenFiles written = new WrittenFiles();
    Rebuilder rebuilder =
        snippets instanceof Snippets.WithSource host
            ? new SourceRebuilder(host, holders, screen, caches::stepsReplaced)
            : new GraphRebuilder(holders, (StockSnippets) snippets, screen, caches::stepsReplaced);
    Runs runs = new Runs(holders, screen, explainer, caches, written, rebuilder);
    Session session =
        new Session(
            holders,
            workspace,
            screen,
            snippets,
            rebuilder,
            explainer,
            caches,
            written,
            runs,
            new Looks(runs, holders, screen, caches, workspace.root()),
            new PipelineRuns(screen, explainer, written, rebuilder),
            new AtomicReference<>());
    current = session;
    Hooks.install(new Interception(session));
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

  public void display(View view) {
    remember(view);
    screen.display(view);
  }

  public void notice(String text) {
    screen.notice(text);
  }

  /** Keeps a picture for {@code savePicture}. */
  void remember(View view) {
    if (view instanceof Picture picture) {
      lastPicture.set(picture);
    }
  }

  public ClassPath classPath() {
    return new ClassPath(workspace, holders.loader());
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
  @SuppressWarnings("ReferenceEquality")
  public void close() {
    caches.close();
    pipelineRuns.close();
    if (current == this) {
      Hooks.install(null);
      History.forgetAll();
      current = null;
    }
  }
}
