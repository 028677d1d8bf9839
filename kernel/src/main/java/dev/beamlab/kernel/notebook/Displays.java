package dev.beamlab.kernel.notebook;

import dev.beamlab.code.program.Program;
import dev.beamlab.library.elements.Secrets;
import dev.beamlab.session.host.RichScreen;
import dev.beamlab.session.rebuild.SourceRebuilder;
import dev.beamlab.session.runs.DeclaredFacts;
import dev.beamlab.views.ValueSummaries;
import dev.beamlab.views.Verdict;
import dev.beamlab.views.View;
import dev.beamlab.views.text.Text;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.dflib.jjava.jupyter.kernel.display.DisplayData;
import org.dflib.jjava.jupyter.kernel.display.Renderer;
import org.dflib.jjava.jupyter.kernel.display.common.Image;
import org.dflib.jjava.jupyter.kernel.display.mime.MIMEType;
import org.jspecify.annotations.Nullable;

/** Turns views and values into Jupyter's displays. */
final class Displays extends RichScreen {
  private static final int LONGEST_TEXT = 100_000;

  private final Streams streams;
  private volatile String lastId = "";
  private @Nullable Outputs outputs;
  private boolean refreshesAlways;

  Displays(Streams streams) {
    this.streams = streams;
  }

  /** From now on it knows which look drew each view. */
  Outputs keepOutputs(Program program, SourceRebuilder rebuilder) {
    outputs = new Outputs(program, rebuilder, this::update);
    return outputs;
  }

  @Override
  public void refresh() {
    Objects.requireNonNull(outputs).refresh();
  }

  @Override
  public void refreshAlways(boolean always) {
    refreshesAlways = always;
  }

  boolean refreshesAlways() {
    return refreshesAlways;
  }

  /** A value as these MIME types or, with none, in its own best form. Runs no pipeline. */
  static DisplayData render(@Nullable Object value, String... types) {
    if (value instanceof DisplayData rendered) {
      return rendered;
    }
    Optional<View> card = value == null ? Optional.empty() : DeclaredFacts.of(value);
    if (card.isPresent()) {
      return data(Drawing.of(card.get()), null);
    }
    DisplayData data;
    if (value instanceof CharSequence text) {
      data = new DisplayData(text.toString());
      Arrays.stream(types).forEach(type -> data.putData(type, text.toString()));
    } else if (value != null && (types.length > 0 || value instanceof java.awt.Image)) {
      Renderer images = new Renderer();
      Image.registerAll(images);
      data = types.length == 0 ? images.render(value) : images.renderAs(value, types);
    } else {
      data = new DisplayData(ValueSummaries.of(value).orElseGet(() -> text(value)));
    }
    String text = text(data);
    if (text.length() > LONGEST_TEXT) {
      data.putText(
          text.substring(0, LONGEST_TEXT)
              + String.format(Locale.ROOT, "\n[Cut short: it has %,d characters.]", text.length()));
    }
    return data;
  }

  /** The plain form of a display. */
  static String text(DisplayData data) {
    return String.valueOf(data.getData(MIMEType.TEXT_PLAIN));
  }

  String add(@Nullable Object value, String... types) {
    String id = UUID.randomUUID().toString();
    streams.outlet().display(withId(render(value, types), id));
    lastId = id;
    return id;
  }

  void replace(String id, @Nullable Object value, String... types) {
    streams.outlet().update(withId(render(value, types), id));
  }

  /** Shows the value of a cell's last expression, unless that has just shown itself. */
  void result(@Nullable Object value, String source) {
    boolean shown =
        (lastId.equals(value) && source.contains("display("))
            || (value instanceof Verdict && source.contains("check("));
    if (value != null && !shown) {
      streams.outlet().result(render(value instanceof String text ? Secrets.mask(text) : value));
    }
  }

  @Override
  public boolean redrawsLater() {
    return !(streams.outlet() instanceof ConsoleOutlet);
  }

  @Override
  public void notice(String text) {
    streams.outlet().notice(Text.safeLines(text));
  }

  @Override
  protected void add(Drawing drawing, @Nullable String id) {
    String known = id == null ? UUID.randomUUID().toString() : id;
    if (Objects.requireNonNull(outputs).added(drawing, known)) {
      streams.outlet().display(data(drawing, known));
    }
  }

  @Override
  protected void replace(Drawing drawing, String id) {
    if (Objects.requireNonNull(outputs).replaced(drawing, id)) {
      update(drawing, id);
    }
  }

  private void update(Drawing drawing, String id) {
    streams.outlet().update(data(drawing, id));
  }

  private static DisplayData data(Drawing drawing, @Nullable String id) {
    DisplayData data = new DisplayData();
    if (!drawing.equals(Drawing.BLANK)) {
      data.putText(drawing.text());
      data.putHTML(drawing.html());
    }
    return id == null ? data : withId(data, id);
  }

  private static DisplayData withId(DisplayData data, String id) {
    DisplayData copy = new DisplayData(data);
    copy.setDisplayId(id);
    return copy;
  }

  private static String text(@Nullable Object value) {
    String inArray = Arrays.deepToString(new @Nullable Object[] {value});
    return Secrets.mask(inArray.substring(1, inArray.length() - 1));
  }
}
