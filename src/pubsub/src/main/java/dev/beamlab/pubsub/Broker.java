package dev.beamlab.pubsub;

import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Topics and subscriptions in memory, with Pub/Sub's meaning: a subscription gets what is published
 * after it is made, and gets a message again unless it acknowledges it in time.
 */
final class Broker {
  /** A request that cannot be met, with the HTTP status that Pub/Sub gives for it. */
  static final class Refusal extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    final int status;

    Refusal(int status, String message) {
      super(message);
      this.status = status;
    }
  }

  /** The {@code data} is in Base64. */
  record Message(
      String data, Map<String, String> attributes, String messageId, String publishTime) {}

  record Delivery(String ackId, Message message) {}

  record Description(String name, String topic, int ackDeadlineSeconds) {}

  private record Lease(Message message, Instant expiry) {}

  private record Subscription(
      Description description, Deque<Message> waiting, Map<String, Lease> leased) {}

  private final InstantSource clock;
  private final Set<String> topics = new TreeSet<>();
  private final Map<String, Subscription> subscriptions = new TreeMap<>();
  private long lastId;

  Broker(InstantSource clock) {
    this.clock = clock;
  }

  /** Says whether the topic is new. */
  synchronized boolean createTopic(String topic) {
    return topics.add(topic);
  }

  synchronized void deleteTopic(String topic) {
    requireTopic(topic);
    topics.remove(topic);
  }

  synchronized List<String> topics() {
    return List.copyOf(topics);
  }

  synchronized void requireTopic(String topic) {
    if (!topics.contains(topic)) {
      throw new Refusal(404, "There is no topic " + topic + ". The topics are " + topics + ".");
    }
  }

  /** Says whether the subscription is new. */
  synchronized boolean subscribe(Description description) {
    requireTopic(description.topic);
    Subscription subscription =
        new Subscription(description, new ArrayDeque<>(), new LinkedHashMap<>());
    return subscriptions.putIfAbsent(description.name, subscription) == null;
  }

  synchronized void unsubscribe(String name) {
    subscriptions.remove(describe(name).name);
  }

  synchronized Description describe(String name) {
    return subscription(name).description;
  }

  synchronized List<Description> subscriptions() {
    return subscriptions.values().stream().map(Subscription::description).toList();
  }

  /** Gives the message's id. */
  synchronized String publish(String topic, String data, Map<String, String> attributes) {
    requireTopic(topic);
    String time = clock.instant().truncatedTo(ChronoUnit.MILLIS).toString();
    Message message = new Message(data, Map.copyOf(attributes), Long.toString(++lastId), time);
    for (Subscription subscription : subscriptions.values()) {
      if (subscription.description.topic.equals(topic)) {
        subscription.waiting.add(message);
      }
    }
    return message.messageId;
  }

  synchronized List<Delivery> pull(String name, int most) {
    Subscription subscription = subscription(name);
    Instant now = clock.instant();
    for (Iterator<Lease> leases = subscription.leased.values().iterator(); leases.hasNext(); ) {
      Lease lease = leases.next();
      if (!lease.expiry.isAfter(now)) {
        subscription.waiting.add(lease.message);
        leases.remove();
      }
    }
    Instant expiry = now.plusSeconds(subscription.description.ackDeadlineSeconds);
    List<Delivery> deliveries = new ArrayList<>();
    while (deliveries.size() < most && !subscription.waiting.isEmpty()) {
      Delivery delivery = new Delivery(Long.toString(++lastId), subscription.waiting.remove());
      subscription.leased.put(delivery.ackId, new Lease(delivery.message, expiry));
      deliveries.add(delivery);
    }
    return deliveries;
  }

  synchronized void acknowledge(String name, List<String> ackIds) {
    ackIds.forEach(subscription(name).leased::remove);
  }

  synchronized void extend(String name, List<String> ackIds, int seconds) {
    Instant expiry = clock.instant().plusSeconds(seconds);
    Map<String, Lease> leased = subscription(name).leased;
    ackIds.forEach(id -> leased.computeIfPresent(id, (key, old) -> new Lease(old.message, expiry)));
  }

  private Subscription subscription(String name) {
    Subscription subscription = subscriptions.get(name);
    if (subscription == null) {
      throw new Refusal(
          404,
          "There is no subscription "
              + name
              + ". The subscriptions are "
              + subscriptions.keySet()
              + ".");
    }
    return subscription;
  }
}
