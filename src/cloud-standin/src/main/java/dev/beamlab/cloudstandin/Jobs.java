package dev.beamlab.cloudstandin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Dataflow's regional job methods, version 1b3. A job is pending, and then runs until it is told to
 * end. A state that lasts a while on the service lasts here until the job has been asked for once.
 */
public final class Jobs {
  private static final String JOBS = "/v1b3/projects/([^/]+)/locations/([^/]+)/jobs";
  private static final String JOB = JOBS + "/([^/]+)";
  private static final String STATE = "currentState";
  private static final String RUNNING = "JOB_STATE_RUNNING";
  private static final String PENDING = "JOB_STATE_PENDING";
  private static final String PRECONDITION = "FAILED_PRECONDITION";
  private static final Map<String, String> NEXT =
      Map.of(
          PENDING, "RUNNING", "JOB_STATE_CANCELLING", "CANCELLED", "JOB_STATE_DRAINING", "DRAINED");
  private static final int PAGE = 2;

  /** What the next creation answers, and whether the job starts nonetheless. */
  private record Fault(Reply reply, boolean starts) {}

  private record Message(String id, String time, String messageImportance, String messageText) {}

  private final List<ObjectNode> jobs = new ArrayList<>();
  private final Map<String, List<Message>> messages = new HashMap<>();
  private final Deque<Fault> faults = new ArrayDeque<>();

  private boolean listable = true;
  private boolean held;
  private int refusedStops;

  Jobs() {}

  /** Each job as it was posted, with its id and state; oldest first. */
  public synchronized List<JsonNode> all() {
    return jobs.stream().<JsonNode>map(ObjectNode::deepCopy).toList();
  }

  /** Has one more creation fail so. */
  public synchronized void refuseNext(int status, String message) {
    faults.add(new Fault(Reply.error(status, message), false));
  }

  /** Has one more creation start its job, and still answer with this error. */
  public synchronized void loseNextAnswer(int status) {
    faults.add(new Fault(Reply.error(status, "The answer was lost."), true));
  }

  /** Has listings fail, or work again. */
  public synchronized void setListable(boolean listable) {
    this.listable = listable;
  }

  /** Keeps pending jobs pending, or lets them start again. */
  public synchronized void setHeld(boolean held) {
    this.held = held;
  }

  /** How often a job was told to stop while it was pending. */
  public synchronized int refusedStops() {
    return refusedStops;
  }

  /** Takes a state's name without its prefix, such as DONE. */
  public synchronized void end(String id, String state) {
    find(id)
        .orElseThrow()
        .put(STATE, "JOB_STATE_" + state)
        .put("currentStateTime", Instant.now().toString());
  }

  /** Takes an importance without its prefix, such as BASIC or ERROR. */
  public synchronized void say(String id, String importance, String text) {
    List<Message> said = messages.computeIfAbsent(id, unused -> new ArrayList<>());
    String now = Instant.now().toString();
    said.add(new Message(id + "_" + said.size(), now, "JOB_MESSAGE_" + importance, text));
  }

  synchronized Optional<Reply> answer(Call call) {
    return call.on("POST", JOBS, at -> create(call.json()))
        .or(() -> call.on("GET", JOBS, at -> listing(call)))
        .or(() -> call.on("GET", JOB, existing(this::get)))
        .or(() -> call.on("PUT", JOB, existing(job -> update(job, call.json()))))
        .or(() -> call.on("GET", JOB + "/messages", existing(job -> messages(call, job))));
  }

  private Reply create(ObjectNode job) {
    Fault fault = faults.poll();
    if (fault != null && !fault.starts()) {
      return fault.reply();
    }
    boolean known =
        jobs.stream()
            .filter(other -> other.path("name").equals(job.path("name")))
            .anyMatch(
                other ->
                    isActive(other)
                        || other.path("clientRequestId").equals(job.path("clientRequestId")));
    if (known) {
      return Reply.error(
          409, "There is already an active job named " + job.path("name").asText() + ".");
    }
    jobs.add(
        job.put("id", "job-" + (jobs.size() + 1))
            .put(STATE, PENDING)
            .put("createTime", Instant.now().toString()));
    return fault == null ? Reply.of(summary(job)) : fault.reply();
  }

  private Reply get(ObjectNode job) {
    Reply reply = Reply.of(summary(job));
    String state = job.path(STATE).asText();
    if (NEXT.containsKey(state) && !(held && state.equals(PENDING))) {
      end(job.path("id").asText(), NEXT.get(state));
    }
    return reply;
  }

  private Reply update(ObjectNode job, JsonNode change) {
    boolean drain = change.path("requestedState").asText().equals("JOB_STATE_DRAINED");
    if (drain && !job.path("type").asText().equals("JOB_TYPE_STREAMING")) {
      return Reply.error(400, "INVALID_ARGUMENT", "Only streaming workflows can be drained.");
    } else if (!isActive(job)) {
      return Reply.error(400, PRECONDITION, "Job has terminated.");
    } else if (job.path(STATE).asText().equals(PENDING)) {
      refusedStops++;
      return Reply.error(
          400, PRECONDITION, "Job is not yet ready for canceling. Please retry in a few minutes.");
    }
    end(job.path("id").asText(), drain ? "DRAINING" : "CANCELLING");
    return Reply.of(summary(job));
  }

  private Reply listing(Call call) {
    if (!listable) {
      return Reply.error(403, "The caller may not list jobs.");
    }
    String name = call.parameter("name");
    List<JsonNode> named =
        jobs.stream()
            .filter(job -> name.isEmpty() || job.path("name").asText().equals(name))
            .map(Jobs::summary)
            .toList();
    return Reply.page(call, "jobs", named, PAGE);
  }

  private Reply messages(Call call, JsonNode job) {
    String start = call.parameter("startTime");
    Instant from = start.isEmpty() ? Instant.MIN : Instant.parse(start);
    List<Message> said =
        messages.getOrDefault(job.path("id").asText(), List.of()).stream()
            .filter(message -> !Instant.parse(message.time()).isBefore(from))
            .toList();
    return Reply.page(call, "jobMessages", said, PAGE);
  }

  private Function<List<String>, Reply> existing(Function<ObjectNode, Reply> action) {
    return at ->
        find(at.get(2)).map(action).orElseGet(() -> Reply.error(404, "There is no such job."));
  }

  private Optional<ObjectNode> find(String id) {
    return jobs.stream().filter(job -> job.path("id").asText().equals(id)).findFirst();
  }

  private static boolean isActive(JsonNode job) {
    String state = job.path(STATE).asText();
    return state.equals(RUNNING) || NEXT.containsKey(state);
  }

  private static JsonNode summary(ObjectNode job) {
    ObjectNode summary = job.objectNode().setAll(job);
    return summary.without(List.of("steps", "environment"));
  }
}
