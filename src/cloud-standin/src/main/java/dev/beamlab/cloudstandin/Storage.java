package dev.beamlab.cloudstandin;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Cloud Storage's JSON API, version 1, in memory. Every bucket exists. */
public final class Storage {
  private static final String OBJECT = "/b/([^/]+)/o/([^/]+)";
  private static final Pattern RANGE = Pattern.compile("bytes=(\\d+)-(\\d*)");
  private static final int PAGE = 50;

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Blob(byte[] bytes, long generation, boolean gzipEncoded) {}

  private record Upload(String path, ByteArrayOutputStream received) {}

  private final NavigableMap<String, Blob> objects = new TreeMap<>();
  private final Map<String, Upload> open = new HashMap<>();
  private final List<String> uploaded = new ArrayList<>();
  private long generations;
  private int listings;
  private Consumer<String> listener = path -> {};

  Storage() {}

  public synchronized void put(String path, byte[] bytes) {
    store(path, bytes, false);
  }

  /** Stores these bytes compressed, with {@code Content-Encoding: gzip}, as gcloud's -Z does. */
  public synchronized void putGzipEncoded(String path, byte[] bytes) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(compressed)) {
      out.write(bytes);
    }
    store(path, compressed.toByteArray(), true);
  }

  /** How many pages of listings have been asked for. The service bills each. */
  public synchronized int listings() {
    return listings;
  }

  /** From now on, tells {@code listener} the path of each object that is written. */
  public synchronized void onFinalize(Consumer<String> listener) {
    this.listener = listener;
  }

  public synchronized byte[] get(String path) {
    return blob(path).bytes();
  }

  /** The gs:// paths that start so. */
  public synchronized List<String> list(String prefix) {
    return objects.tailMap(prefix).keySet().stream()
        .takeWhile(path -> path.startsWith(prefix))
        .toList();
  }

  /** The path of every upload so far, in order. */
  public synchronized List<String> uploaded() {
    return List.copyOf(uploaded);
  }

  synchronized Optional<Reply> answer(Call call) {
    String bucket = "/storage/v1/b/([^/]+)";
    String object = "/storage/v1" + OBJECT;
    return call.on(
            "GET", bucket, at -> Reply.of(Map.of("kind", "storage#bucket", "name", at.get(0))))
        .or(() -> call.on("GET", bucket + "/o", at -> listing(call, at.get(0))))
        .or(() -> call.on("GET", "(?:/download)?" + object, at -> existing(at, p -> read(call, p))))
        .or(() -> call.on("DELETE", object, at -> existing(at, this::delete)))
        .or(
            () ->
                call.on(
                    "POST",
                    object + "/rewriteTo" + OBJECT,
                    at -> existing(at, from -> rewrite(from, at))))
        .or(() -> call.on("POST", "/upload" + bucket + "/o", at -> begin(call, at.get(0))))
        .or(() -> call.on("PUT", "/upload" + bucket + "/o", at -> resume(call)));
  }

  private void store(String path, byte[] bytes, boolean gzipEncoded) {
    objects.put(path, new Blob(bytes, ++generations, gzipEncoded));
    listener.accept(path);
  }

  private Blob blob(String path) {
    return Objects.requireNonNull(objects.get(path), path);
  }

  private Reply existing(List<String> at, Function<String, Reply> action) {
    String path = path(at.get(0), at.get(1));
    return objects.containsKey(path)
        ? action.apply(path)
        : Reply.error(404, "No such object: " + path);
  }

  private Reply listing(Call call, String bucket) {
    listings++;
    List<String> paths = list(path(bucket, call.parameter("prefix")));
    return Reply.page(call, "items", paths.stream().map(this::resource).toList(), PAGE);
  }

  private Reply read(Call call, String path) {
    if (!call.parameter("alt").equals("media")) {
      return Reply.of(resource(path));
    }
    byte[] bytes = get(path);
    if (blob(path).gzipEncoded()) {
      // The whole object comes, whatever range was asked for.
      return call.headers().getOrDefault("accept-encoding", "").contains("gzip")
          ? new Reply(200, Map.of("Content-Encoding", "gzip"), bytes)
          : new Reply(200, Map.of(), decompressed(bytes));
    }
    Matcher range = RANGE.matcher(call.headers().getOrDefault("range", ""));
    if (!range.matches()) {
      return new Reply(200, Map.of(), bytes);
    }
    int start = Integer.parseInt(range.group(1));
    int end =
        range.group(2).isEmpty()
            ? bytes.length
            : (int) Math.min(bytes.length, Long.parseLong(range.group(2)) + 1);
    return start >= bytes.length
        ? Reply.error(416, "The requested range cannot be satisfied.")
        : new Reply(
            206,
            Map.of("Content-Range", "bytes " + start + "-" + (end - 1) + "/" + bytes.length),
            Arrays.copyOfRange(bytes, start, end));
  }

  private static byte[] decompressed(byte[] bytes) {
    try (GZIPInputStream in = new GZIPInputStream(new ByteArrayInputStream(bytes))) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Reply delete(String path) {
    objects.remove(path);
    return new Reply(204, Map.of(), new byte[0]);
  }

  private Reply rewrite(String from, List<String> at) {
    String to = path(at.get(2), at.get(3));
    store(to, get(from), blob(from).gzipEncoded());
    return Reply.of(
        Map.of("kind", "storage#rewriteResponse", "done", true, "resource", resource(to)));
  }

  private Reply begin(Call call, String bucket) {
    String id = UUID.randomUUID().toString();
    open.put(
        id,
        new Upload(path(bucket, call.json().path("name").asText()), new ByteArrayOutputStream()));
    String location =
        "http://"
            + call.headers().get("host")
            + call.uri().getRawPath()
            + "?uploadType=resumable&upload_id="
            + id;
    return new Reply(200, Map.of("Location", location), new byte[0]);
  }

  private Reply resume(Call call) {
    Upload upload = Objects.requireNonNull(open.get(call.parameter("upload_id")));
    upload.received().writeBytes(call.body());
    if (!call.headers()
        .getOrDefault("content-range", "")
        .endsWith("/" + upload.received().size())) {
      return new Reply(
          308, Map.of("Range", "bytes=0-" + (upload.received().size() - 1)), new byte[0]);
    }
    open.remove(call.parameter("upload_id"));
    put(upload.path(), upload.received().toByteArray());
    uploaded.add(upload.path());
    return Reply.of(resource(upload.path()));
  }

  /** The API writes 64-bit numbers as strings. */
  private Map<String, String> resource(String path) {
    Blob blob = blob(path);
    String[] parts = path.split("/", 4);
    String time = Instant.ofEpochSecond(blob.generation()).toString();
    Map<String, String> resource =
        new HashMap<>(
            Map.of(
                "kind",
                "storage#object",
                "bucket",
                parts[2],
                "name",
                parts[3],
                "size",
                Integer.toString(blob.bytes().length),
                "generation",
                Long.toString(blob.generation()),
                "metageneration",
                "1",
                "timeCreated",
                time,
                "updated",
                time));
    if (blob.gzipEncoded()) {
      resource.put("contentEncoding", "gzip");
    }
    return resource;
  }

  private static String path(String bucket, String name) {
    return "gs://" + bucket + "/" + name;
  }
}
