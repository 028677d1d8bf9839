package dev.beamlab.bench;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.io.IOException;
import java.io.Serializable;
import java.io.StringReader;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import org.apache.beam.sdk.util.SerializableUtils;

/**
 * A way to run a job in a new JVM, where it has a cold start, a compiler profile and a memory peak
 * of its own. The job runs once cold and then again and again.
 *
 * @param prefix the words before {@code java} in the command
 * @param repeatFor about how many seconds to go on for after the cold run
 * @param patience the seconds after which one run is cut off
 */
record Fork(List<String> prefix, String heap, double repeatFor, double patience)
    implements Serializable {
  static final Fork USUAL = new Fork(List.of(), "2g", 4, 120);
  private static final int CUT_OFF = 124;
  private static final int MOST_RUNS = 150;
  private static final ScheduledExecutorService WATCHDOG = Executors.newScheduledThreadPool(1);

  /** Does the work, and gives its answer or a digest of it. */
  interface Job extends Serializable {
    Object run() throws Exception;
  }

  record Outcome(Race.Result result, Set<String> answers) implements Serializable {}

  private record Order(Fork fork, Job job) implements Serializable {}

  /** Holds the whole JVM, its collector and compiler too, to one processor. */
  Fork onOneCore() throws IOException {
    String first = status("Cpus_allowed_list").split("\\D", 2)[0];
    return new Fork(List.of("taskset", "-c", first), heap, repeatFor, patience);
  }

  Fork withHeap(String size) {
    return new Fork(prefix, size, repeatFor, patience);
  }

  Fork repeatingFor(double seconds) {
    return new Fork(prefix, heap, seconds, patience);
  }

  Fork cutOffAt(double seconds) {
    return new Fork(prefix, heap, repeatFor, Double.isFinite(seconds) ? seconds : patience);
  }

  /** Gives nothing if a run was cut off. */
  Optional<Outcome> run(Job job, Path scratch) throws IOException, InterruptedException {
    Path file = scratch.resolve("fork.bin");
    Path log = scratch.resolve("fork.log");
    Files.write(file, SerializableUtils.serializeToByteArray(new Order(this, job)));
    List<String> command = new ArrayList<>(prefix);
    command.addAll(Programs.jdk("java").command());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    // The collector is the shell's.
    command.addAll(List.of("-XX:+UseParallelGC", "-Xmx" + heap, "-Djava.io.tmpdir=" + scratch));
    command.addAll(List.of("-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(Fork.class.getName(), file.toString()));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    int exit = builder.redirectOutput(log.toFile()).start().waitFor();
    if (exit != 0 && exit != CUT_OFF) {
      throw new IOException("%.6000s".formatted(Files.readString(log)));
    }
    return exit == 0 ? Optional.of((Outcome) read(file)) : Optional.empty();
  }

  /** Replaces the order in the file with its outcome. */
  public static void main(String[] args) {
    try {
      Path file = Path.of(args[0]);
      Order order = (Order) read(file);
      Files.write(file, SerializableUtils.serializeToByteArray(order.fork.measure(order.job)));
      System.exit(0);
    } catch (Throwable t) {
      t.printStackTrace();
      System.exit(1);
    }
  }

  private Outcome measure(Job job) throws Exception {
    AtomicLong peak = heapPeak();
    Set<String> answers = new HashSet<>();
    double cold = time(job, answers);
    double resident = 1024 * Double.parseDouble(status("VmHWM").split(" ", 2)[0]);
    List<Double> later = new ArrayList<>();
    // A slow job gets a second warm run, for the spread, unless it is very slow.
    for (double spent = 0;
        spent < repeatFor * (later.size() < 2 ? 2 : 1) && later.size() < MOST_RUNS;
        spent += later.get(later.size() - 1)) {
      later.add(time(job, answers));
    }
    List<Double> warm = List.copyOf(later.subList(later.size() / 3, later.size()));
    return new Outcome(new Race.Result(warm, cold, resident, peak.doubleValue()), answers);
  }

  private double time(Job job, Set<String> answers) throws Exception {
    Future<?> watchdog =
        WATCHDOG.schedule(
            () -> Runtime.getRuntime().halt(CUT_OFF), (long) (patience * 1000), MILLISECONDS);
    long start = System.nanoTime();
    Object answer = job.run();
    double seconds = (System.nanoTime() - start) / 1e9;
    watchdog.cancel(false);
    answers.add(answer.toString());
    if (seconds > 0.1) {
      // So that no run pays for the garbage of the one before, or counts it as its own.
      System.gc();
    }
    return seconds;
  }

  /** From now on, the most heap in use just after any garbage collection; zero until the first. */
  private static AtomicLong heapPeak() {
    AtomicLong peak = new AtomicLong();
    NotificationListener listener =
        (note, unused) -> peak.accumulateAndGet(heapAfter(note), Math::max);
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      ((NotificationEmitter) collector).addNotificationListener(listener, null, null);
    }
    return peak;
  }

  private static long heapAfter(Notification collection) {
    Map<String, MemoryUsage> after =
        GarbageCollectionNotificationInfo.from((CompositeData) collection.getUserData())
            .getGcInfo()
            .getMemoryUsageAfterGc();
    long used = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      MemoryUsage usage = after.get(pool.getName());
      used += usage != null && pool.getType() == MemoryType.HEAP ? usage.getUsed() : 0;
    }
    return used;
  }

  private static Object read(Path file) throws IOException {
    return SerializableUtils.deserializeFromByteArray(Files.readAllBytes(file), file.toString());
  }

  /** One of Linux's facts about this process. */
  private static String status(String name) throws IOException {
    Path file = Path.of("/proc/self/status");
    Properties facts = new Properties();
    if (Files.exists(file)) {
      facts.load(new StringReader(Files.readString(file)));
    }
    return facts.getProperty(name, "NaN").strip();
  }
}
