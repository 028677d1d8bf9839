package dev.beamlab.cloudstandin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One response. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Reply(int status, Map<String, String> headers, byte[] body) {
  static final ObjectMapper JSON = new ObjectMapper();

  static Reply of(Object value) {
    return json(200, value);
  }

  static Reply error(int status, String message) {
    return error(status, status == 404 ? "NOT_FOUND" : "UNKNOWN", message);
  }

  /** {@code kind} is the name of the RPC status, such as FAILED_PRECONDITION. */
  static Reply error(int status, String kind, String message) {
    Map<String, String> detail =
        Map.of("message", message, "reason", status == 404 ? "notFound" : "failed");
    return json(
        status,
        Map.of(
            "error",
            Map.of("code", status, "status", kind, "message", message, "errors", List.of(detail))));
  }

  /** At most {@code size} items under {@code field}, from where the call's page token says. */
  static Reply page(Call call, String field, List<?> items, int size) {
    int start = Math.min(items.size(), Integer.parseInt("0" + call.parameter("pageToken")));
    int end = Math.min(items.size(), start + size);
    Map<String, Object> page = new LinkedHashMap<>();
    // The services leave an empty list out.
    if (end > start) {
      page.put(field, items.subList(start, end));
    }
    if (end < items.size()) {
      page.put("nextPageToken", Integer.toString(end));
    }
    return of(page);
  }

  private static Reply json(int status, Object value) {
    return new Reply(
        status,
        Map.of("Content-Type", "application/json; charset=UTF-8"),
        JSON.valueToTree(value).toString().getBytes(UTF_8));
  }
}
