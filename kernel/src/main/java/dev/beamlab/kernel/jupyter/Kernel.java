package dev.beamlab.kernel.jupyter;

import static org.zeromq.SocketType.ROUTER;

import com.google.gson.JsonParseException;
import dev.beamlab.kernel.notebook.ConsoleOutlet;
import dev.beamlab.kernel.notebook.Notebook;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.dflib.jjava.jupyter.kernel.KernelConnectionProperties;
import org.jline.utils.Signals;
import org.jspecify.annotations.Nullable;
import org.zeromq.SocketType;
import org.zeromq.ZMQ;
import org.zeromq.ZMQException;

/** The kernel's process: its sockets, its threads and its end. Gives the exit status. */
public record Kernel(Path kit, Path connectionFile) implements Callable<Integer> {
  private static final long LAST_REPLY_MILLIS = 100;

  @Override
  public Integer call() throws GeneralSecurityException, InterruptedException {
    PrintStream log = System.err;
    // Most of the wait for the first cell is this, so it starts before the sockets.
    CompletableFuture<Notebook> notebook =
        CompletableFuture.supplyAsync(this::open, work -> daemon("start-up", work).start());
    CompletableFuture<Integer> status = new CompletableFuture<>();
    try {
      serve(connection(), notebook, status);
    } catch (IOException | UncheckedIOException | JsonParseException | ZMQException e) {
      log.println("Cannot serve " + connectionFile + ": " + e);
      return 2;
    }
    // A front end that was killed cannot ask for a shutdown.
    frontEnd(System.getenv("JPY_PARENT_PID"), File.separatorChar == '\\')
        .forEach(parent -> daemon("parent", () -> outlive(parent, status)).start());
    int exit = status.join();
    // The sockets send from a thread of their own.
    Thread.sleep(LAST_REPLY_MILLIS);
    notebook.join().close();
    return exit;
  }

  /** A thread that the kernel's end does not wait for, and that no cell owns. */
  static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(null, work, "beamlab-" + name, 0, false);
    thread.setDaemon(true);
    return thread;
  }

  /** The processes that the kernel ends with: none, unless Jupyter has named itself. */
  static List<ProcessHandle> frontEnd(@Nullable String named, boolean onWindows) {
    if (named == null || !named.matches("\\d{1,18}")) {
      return List.of();
    } else if (!onWindows) {
      return ProcessHandle.of(Long.parseLong(named)).stream().toList();
    }
    // There it is a handle, which Java cannot use. Jupyter started the cmd.exe that started this.
    Optional<ProcessHandle> shell = ProcessHandle.current().parent();
    return Stream.concat(shell.stream(), shell.flatMap(ProcessHandle::parent).stream()).toList();
  }

  private static void outlive(ProcessHandle parent, CompletableFuture<Integer> status) {
    parent.onExit().join();
    status.complete(1);
  }

  private Notebook open() {
    try {
      return new Notebook(kit, new ConsoleOutlet(), true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private KernelConnectionProperties connection() throws IOException {
    KernelConnectionProperties connection =
        KernelConnectionProperties.parse(Files.readString(connectionFile));
    if (connection == null
        || !Arrays.asList("tcp", UnixRelay.TRANSPORT).contains(connection.getTransport())) {
      throw new IOException("the transport must be tcp or ipc.");
    }
    if (connection.getTransport().equals("tcp")
        && Objects.requireNonNullElse(connection.getKey(), "").isEmpty()
        && !InetAddress.getByName(connection.getIp()).isLoopbackAddress()) {
      throw new IOException(
          "with no key, anyone who reaches " + connection.getIp() + " could run code.");
    }
    return connection;
  }

  private static void serve(
      KernelConnectionProperties connection,
      CompletableFuture<Notebook> notebook,
      CompletableFuture<Integer> status)
      throws GeneralSecurityException {
    ZMQ.Context context = ZMQ.context(1);
    // The threads that move the bytes would otherwise die of a cell's full heap.
    context.setThreadFactor((loop, name) -> repeating(name, loop));
    Channel iopub = new Channel(context, SocketType.PUB, connection, connection.getIopubPort());
    Channel stdin = new Channel(context, ROUTER, connection, connection.getStdinPort());
    Channel heart = new Channel(context, SocketType.REP, connection, connection.getHbPort());
    Channel control = new Channel(context, ROUTER, connection, connection.getControlPort());
    Channel shell = new Channel(context, ROUTER, connection, connection.getShellPort());
    Requests requests =
        new Requests(notebook, new Publisher(iopub), new Keyboard(stdin), () -> status.complete(0));
    repeating("heartbeat", () -> heart.send(heart.recv())).start();
    repeating("control", () -> requests.answerNext(control, false)).start();
    repeating("shell", () -> requests.answerNext(shell, true)).start();
    // For front ends that signal although the kernelspec asks for a message.
    Signals.register("INT", requests::interrupt);
  }

  static Thread repeating(String name, Runnable step) {
    Runnable loop =
        () -> {
          while (true) {
            try {
              step.run();
            } catch (OutOfMemoryError e) {
              // A cell has filled the heap, and will fail and say so.
            }
          }
        };
    return daemon(name, loop);
  }
}
