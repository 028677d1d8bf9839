package dev.beamlab.session.host;

import dev.beamlab.session.errors.SessionError;
import dev.beamlab.views.text.Text;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.jspecify.annotations.Nullable;

/** Draws in IJava or JJava. They have the same methods in different packages, so by reflection. */
public final class StockKernelScreen extends RichScreen {
  private final Object kernel;

  private StockKernelScreen(Object kernel) {
    this.kernel = kernel;
  }

  /** The screen of whichever kernel a cell's class loader sees. */
  public static Screen find(ClassLoader loader) {
    String[][] accessors = {
      {"io.github.spencerpark.ijava.IJava", "getKernelInstance"},
      {"org.dflib.jjava.jupyter.kernel.BaseKernel", "notebookKernel"}
    };
    for (String[] accessor : accessors) {
      try {
        return new StockKernelScreen(
            loader.loadClass(accessor[0]).getMethod(accessor[1]).invoke(null));
      } catch (ReflectiveOperationException notThisOne) {
        // The next may be the one.
      }
    }
    throw new SessionError(
        "This kernel is neither IJava nor JJava 1.0-a6 or later.",
        "Use beamlab's own: ./beamlab install-kernel");
  }

  @Override
  public void notice(String text) {
    System.out.println(Text.safeLines(text));
  }

  @Override
  protected void add(Drawing drawing, @Nullable String id) {
    send("display", drawing, id);
  }

  @Override
  protected void replace(Drawing drawing, String id) {
    send("updateDisplay", drawing, id);
  }

  private void send(String method, Drawing drawing, @Nullable String id) {
    try {
      Object renderer = MethodUtils.invokeMethod(kernel, "getRenderer");
      Object data = MethodUtils.invokeMethod(renderer, "render", drawing.text());
      MethodUtils.invokeMethod(data, "putHTML", drawing.html());
      if (id != null) {
        MethodUtils.invokeMethod(data, "setDisplayId", id);
      }
      Object display = FieldUtils.readField(MethodUtils.invokeMethod(kernel, "getIO"), "display");
      System.out.flush();
      MethodUtils.invokeMethod(display, method, data);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("This kernel cannot show rich output.", e);
    }
  }
}
