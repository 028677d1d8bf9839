package dev.beamlab.code;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Which holder of each declaration is today's. Our own hosts say so. Elsewhere it is the one with
 * the last letters, unless newly compiled code names another: jshell starts the letters again once
 * a declaration has been dropped.
 */
final class Generations {
  /** A failed compilation uses up a generation without loading it. */
  private static final int GAP = 4;

  /** Holds until any other generation is compiled again. */
  private record Confirmed(String holder, List<Integer> others) {}

  private final Holders holders;
  private final Set<String> everDeclared = ConcurrentHashMap.newKeySet();
  private final Map<Integer, Confirmed> confirmed = new ConcurrentHashMap<>();
  private volatile @Nullable Set<String> declared;

  Generations(Holders holders) {
    this.holders = holders;
  }

  /** Says whether any holder has gone. */
  boolean declare(Set<String> now) {
    Set<String> before = declared;
    everDeclared.addAll(now);
    declared = now;
    return before != null && !now.containsAll(before);
  }

  /** What newly compiled code names is today's, and so is what the methods and classes there do. */
  void confirm(String holder) {
    Set<String> seen = new HashSet<>();
    Deque<String> pending = new ArrayDeque<>(List.of(holder));
    while (!pending.isEmpty()) {
      String next = pending.remove();
      if (seen.add(next)) {
        if (isSuperseded(next)) {
          confirmed.put(Holders.key(next), new Confirmed(next, others(next)));
        }
        if (next.equals(holder) || Holders.variable(holders.load(next)).isEmpty()) {
          pending.addAll(holders.namedBy(next));
        }
      }
    }
  }

  boolean isSuperseded(String holder) {
    Set<String> now = declared;
    return now == null
        ? !holder.contains("_") && !latest(Holders.key(holder)).orElse(holder).equals(holder)
        : everDeclared.contains(holder) && !now.contains(holder);
  }

  /** Today's holders, oldest first, when asked from a running snippet. */
  List<String> all() {
    Set<String> now = declared;
    if (now != null) {
      return now.stream().sorted(Comparator.comparingInt(Holders::key)).toList();
    }
    List<String> all = new ArrayList<>();
    int newest = Holders.running().map(holder -> Holders.key(holder.getName())).orElse(0);
    // Keys count up. One that was never loaded is an import or a snippet that did not compile.
    for (int key = 0; key <= newest + 64; key++) {
      Optional<String> holder = latest(key);
      if (holder.isPresent()) {
        newest = Math.max(newest, key);
        all.add(holder.get());
      }
    }
    return all;
  }

  private Optional<String> latest(int key) {
    Confirmed known = confirmed.get(key);
    return known != null && known.others().equals(others(known.holder()))
        ? Optional.of(known.holder())
        : loaded(key).stream().reduce((older, newer) -> newer);
  }

  private List<Integer> others(String holder) {
    return loaded(Holders.key(holder)).stream()
        .filter(other -> !other.equals(holder))
        .map(other -> Arrays.hashCode(holders.bytes(other).orElseThrow()))
        .toList();
  }

  private List<String> loaded(int key) {
    List<String> loaded = new ArrayList<>();
    for (int generation = 0, last = 0; generation <= last + GAP; generation++) {
      String holder = Holders.PREFIX + key + letters(generation);
      if (holders.find(holder) != null) {
        loaded.add(holder);
        last = generation;
      }
    }
    return loaded;
  }

  private static String letters(int generation) {
    return generation == 0 ? "" : letters(generation / 26) + (char) ('A' + generation % 26);
  }
}
