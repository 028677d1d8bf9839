package dev.beamlab.kernel.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.jspecify.annotations.Nullable;
import org.zeromq.SocketType;
import org.zeromq.ZContext;
import org.zeromq.ZMQ;

/** Starts any Jupyter kernel and talks to it over loopback sockets, from one thread. */
public final class KernelClient implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String DELIMITER = "<IDS|MSG>";
  private static final long PATIENCE_SECONDS = 180;
  private static final int POLL_MILLIS = 10;

  private final String key = UUID.randomUUID().toString();
  private final ZContext context = new ZContext();
  private final Map<String, ZMQ.Socket> sockets = new HashMap<>();
  private final Map<String, Exchange> exchanges = new HashMap<>();
  private final ZMQ.Poller poller = context.createPoller(4);
  private final Path connectionFile = Files.createTempFile("kernel-", ".json");
  private @Nullable Process process;

  /** Starts the command, with {@code {connection_file}} filled in, and waits until it answers. */
  public KernelClient(ProcessBuilder kernel) throws IOException {
    Map<String, Object> connection = writeConnection();
    List<String> command = new ArrayList<>(kernel.command());
    command.replaceAll(word -> word.replace("{connection_file}", connectionFile.toString()));
    process = kernel.command(command).start();
    greet(connection);
  }

  /** The same for a kernel that {@code kernel} starts in this JVM, given the connection file. */
  public KernelClient(Consumer<Path> kernel) throws IOException {
    Map<String, Object> connection = writeConnection();
    kernel.accept(connectionFile);
    greet(connection);
  }

  private Map<String, Object> writeConnection() throws IOException {
    Map<String, Object> connection = new HashMap<>(Map.of("transport", "tcp", "ip", "127.0.0.1"));
    connection.putAll(Map.of("key", key, "signature_scheme", "hmac-sha256"));
    List<ServerSocket> held = new ArrayList<>();
    for (String name : List.of("shell", "control", "stdin", "iopub", "hb")) {
      held.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
      connection.put(name + "_port", held.get(held.size() - 1).getLocalPort());
    }
    for (ServerSocket port : held) {
      port.close();
    }
    JSON.writeValue(connectionFile.toFile(), connection);
    return connection;
  }

  private void greet(Map<String, Object> connection) {
    for (String name : List.of("shell", "control", "stdin", "iopub")) {
      connect(name, "tcp://127.0.0.1:" + connection.get(name + "_port"));
    }
    // A broadcast that is sent before the subscription arrives is lost.
    Exchange hello;
    do {
      Exchange asked = send("shell", "kernel_info_request", Map.of(), Map.of());
      await(asked::isAnswered);
      long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(100);
      await(() -> asked.isDone() || System.nanoTime() > end);
      hello = asked;
    } while (!hello.isDone());
  }

  public Process process() {
    return Objects.requireNonNull(process);
  }

  /** Runs code to its end, as a front end that has no cell ids does. */
  public Exchange run(String code) {
    return finish(start(code, Map.of(), Map.of()));
  }

  /** Sends code with JupyterLab's settings, or those in {@code settings}. Does not wait. */
  public Exchange start(String code, Map<String, ?> settings, Map<String, ?> metadata) {
    Map<String, Object> content =
        new HashMap<>(
            Map.of(
                "code", code,
                "silent", false,
                "store_history", true,
                "user_expressions", Map.of(),
                "allow_stdin", true,
                "stop_on_error", true));
    content.putAll(settings);
    return send("shell", "execute_request", content, metadata);
  }

  /** Sends a request and waits for its end. */
  public Exchange ask(String channel, String type, Map<String, ?> content) {
    return finish(send(channel, type, content, Map.of()));
  }

  public Exchange finish(Exchange exchange) {
    await(exchange::isDone);
    return exchange;
  }

  public Exchange send(
      String channel, String type, Map<String, ?> content, Map<String, ?> metadata) {
    return send(channel, type, content, metadata, key);
  }

  /** The same, signed with a key of the caller's choice. */
  public Exchange send(
      String channel,
      String type,
      Map<String, ?> content,
      Map<String, ?> metadata,
      String signWith) {
    String id = UUID.randomUUID().toString();
    Map<String, String> header =
        Map.of(
            "msg_id",
            id,
            "msg_type",
            type,
            "session",
            "client",
            "username",
            "client",
            "date",
            Instant.now().toString(),
            "version",
            "5.3");
    ZMQ.Socket socket = Objects.requireNonNull(sockets.get(channel));
    List<String> parts =
        Stream.of(header, Map.of(), metadata, content)
            .map(part -> JSON.valueToTree(part).toString())
            .toList();
    socket.sendMore(DELIMITER);
    socket.sendMore(
        new HmacUtils(HmacAlgorithms.HMAC_SHA_256, signWith).hmacHex(String.join("", parts)));
    parts.subList(0, 3).forEach(socket::sendMore);
    socket.send(parts.get(3));
    return exchanges.computeIfAbsent(id, unused -> new Exchange());
  }

  /** Takes in messages until the condition holds. */
  public void await(BooleanSupplier condition) {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    while (!condition.getAsBoolean()) {
      if (poller.poll(POLL_MILLIS) > 0) {
        sockets.values().forEach(this::receive);
      } else if (process != null && !process.isAlive()) {
        throw new IllegalStateException("The kernel ended with status " + process.exitValue());
      }
      if (System.nanoTime() > end) {
        throw new IllegalStateException("The kernel did not answer.");
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (process != null) {
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroy();
      process.onExit().completeOnTimeout(process, 10, TimeUnit.SECONDS).join().destroyForcibly();
    }
    poller.close();
    context.close();
    Files.delete(connectionFile);
  }

  private void connect(String name, String address) {
    ZMQ.Socket socket =
        context.createSocket(name.equals("iopub") ? SocketType.SUB : SocketType.DEALER);
    if (name.equals("iopub")) {
      socket.subscribe("");
    }
    // Requests for input are routed by the identity of the shell socket.
    socket.setIdentity("client".getBytes(UTF_8));
    socket.setReconnectIVL(POLL_MILLIS);
    socket.connect(address);
    poller.register(socket, ZMQ.Poller.POLLIN);
    sockets.put(name, socket);
  }

  private void receive(ZMQ.Socket socket) {
    for (String first; (first = socket.recvStr(ZMQ.DONTWAIT)) != null; ) {
      List<String> frames = new ArrayList<>(List.of(first));
      while (socket.hasReceiveMore()) {
        frames.add(socket.recvStr());
      }
      int header = frames.indexOf(DELIMITER) + 2;
      Exchange exchange = exchanges.get(parse(frames.get(header + 1)).path("msg_id").asText());
      if (exchange != null) {
        String type = parse(frames.get(header)).path("msg_type").asText();
        exchange.add(new Exchange.Message(type, parse(frames.get(header + 3))));
      }
    }
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
