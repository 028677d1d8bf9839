package dev.beamlab.bridge;

import java.util.ArrayList;
import java.util.List;

/**
 * The members of another project's classes that one feature reaches by name. Each list is a static
 * field, filled while its class is initialized, so that one test can find and resolve them all.
 */
public final class PrivateNames {
  private final String prefix;
  private final List<Member<?>> members = new ArrayList<>();

  /**
   * @param prefix what the names of all their classes start with
   */
  public PrivateNames(String prefix) {
    this.prefix = prefix;
  }

  /**
   * Lists a member, which is looked up when first used.
   *
   * @param declaration with simple, erased types: {@code "Set names"}, {@code "void add(String,
   *     int)"} or, for a constructor, {@code "new(String)"}
   */
  public <T> Member<T> declare(String owner, String declaration) {
    Member<T> member = new Member<>(prefix + owner, declaration);
    members.add(member);
    return member;
  }

  /** Those that have moved, changed their types, or are closed to us. */
  public List<Member<?>> missing() {
    return members.stream().filter(member -> !member.exists()).toList();
  }

  public boolean allExist() {
    return missing().isEmpty();
  }
}
