package dev.beamlab.session.host;

import dev.beamlab.views.View;
import dev.beamlab.views.html.HtmlViews;
import dev.beamlab.views.text.TextViews;
import java.time.Duration;
import java.util.OptionalDouble;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A notebook's screen: each view is HTML with a plain twin, and can be drawn again in place. */
public abstract class RichScreen implements Screen {
  /** One output in its two forms. */
  public record Drawing(String html, String text) {
    /** What is left of a removed output: Jupyter has no message that takes one away. */
    public static final Drawing BLANK = new Drawing("", "");

    private static final int TEXT_WIDTH = 100;

    /** The same, under a note that says why it is no longer right. */
    public Drawing outdated(String note) {
      return new Drawing(HtmlViews.outdated(html, note), note + "\n" + text);
    }

    public Drawing above(Drawing other) {
      return new Drawing(html + other.html, text + "\n" + other.text);
    }

    public static Drawing of(View view) {
      return new Drawing(HtmlViews.render(view), TextViews.render(view, TEXT_WIDTH));
    }
  }

  /** Adds an output; one with an id can be replaced. */
  protected abstract void add(Drawing drawing, @Nullable String id);

  protected abstract void replace(Drawing drawing, String id);

  @Override
  public final void display(View view) {
    add(Drawing.of(view), null);
  }

  @Override
  public final Meter meter() {
    Slot slot = new Slot();
    return new Meter() {
      @Override
      public void update(Duration elapsed, long elements, OptionalDouble fraction) {
        slot.draw(
            new Drawing(
                HtmlViews.progress(elapsed, elements, fraction),
                TextViews.progress(elapsed, elements, fraction)));
      }

      @Override
      public void close() {
        slot.draw(Drawing.BLANK);
      }
    };
  }

  @Override
  public final Live live() {
    return new Slot();
  }

  /** A place in the output that appears when it is first drawn. */
  private final class Slot implements Live {
    private @Nullable String id;

    @Override
    public void update(View view) {
      draw(Drawing.of(view));
    }

    @Override
    public void close() {}

    void draw(Drawing drawing) {
      if (id == null) {
        id = UUID.randomUUID().toString();
        add(drawing, id);
      } else {
        replace(drawing, id);
      }
    }
  }
}
