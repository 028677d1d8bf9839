package dev.beamlab.library.elements;

/** What a job may leave off its class path. A class that names one loads only if it is there. */
public enum OptionalJar {
  AVRO("org/apache/beam/sdk/extensions/avro/coders/AvroCoder"),
  PROTOBUF("com/google/protobuf/Message"),
  PUBSUB("org/apache/beam/sdk/io/gcp/pubsub/PubsubIO"),
  SQL("org/apache/beam/sdk/extensions/sql/SqlTransform");

  private final String sample;

  OptionalJar(String sample) {
    this.sample = sample;
  }

  public boolean isPresent() {
    return OptionalJar.class.getResource("/" + sample + ".class") != null;
  }
}
