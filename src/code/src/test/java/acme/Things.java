package acme;

import java.io.Serializable;
import java.util.ArrayList;

/** Stand for a user's classes, which lie outside the kit's packages. */
public final class Things {
  private Things() {}

  @SuppressWarnings("ImmutableEnumChecker")
  public enum Mode {
    ONLY;
    public int level;
  }

  @SuppressWarnings("serial")
  public static class Conf implements Serializable {
    public transient int limit;
    public Object next;
  }

  @SuppressWarnings("serial")
  public static class Tagged extends ArrayList<String> {
    public String tag = "";
  }
}
