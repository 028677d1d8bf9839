package dev.beamlab.bridge;

/** The Beam methods that are sent through {@link Hooks}. */
public enum Patch {
  APPLY("sdk/Pipeline", "applyTransform", 2),
  APPLY_NAMED("sdk/Pipeline", "applyTransform", 3),
  CREATE("sdk/Pipeline", "create", 1),
  RUN("sdk/Pipeline", "run", 1),
  PARDO_OF("sdk/transforms/ParDo", "of", 1),
  OPTIONS_AS("sdk/options/PipelineOptionsFactory$Builder", "as", 1),
  OPTIONS_REGISTRY("sdk/options/PipelineOptionsFactory$Cache", "initializeRegistry", 1),
  OPTIONS_CHECK("sdk/options/PipelineOptionsFactory", "validateClass", 3),
  OPTIONS_CALL("sdk/options/ProxyInvocationHandler", "invoke", 3),
  OPTIONS_ORDER("sdk/options/PipelineOptionsFactory$MethodComparator", "compare", 2),
  STEP_NAME("sdk/util/NameUtils", "approximateSimpleName", 2),
  DECODE("sdk/coders/SerializableCoder", "decode", 1),
  FILE_SYSTEM("sdk/io/FileSystems", "getFileSystemInternal", 1),
  MATCH("sdk/io/FileSystems", "match", 1),
  MATCH_OR_FAIL("sdk/io/FileSystems", "match", 2),
  OPEN("sdk/io/FileSystems", "open", 1),
  CREATE_FILE("sdk/io/FileSystems", "create", 2),
  COPY_FILES("sdk/io/FileSystems", "copy", 3),
  RENAME_FILES("sdk/io/FileSystems", "rename", 3),
  DELETE_FILES("sdk/io/FileSystems", "delete", 2),
  FINALIZE_FILES("sdk/io/FileBasedSink$WriteOperation", "moveToOutputFiles", 1),
  KAFKA_CONFIG("sdk/io/kafka/AutoValue_KafkaIO_Read", "getConsumerConfig", 0),
  KAFKA_SDF_CONFIG("sdk/io/kafka/KafkaIOUtils", "overrideBootstrapServersConfig", 2),
  SUBSCRIBE("sdk/io/gcp/pubsub/PubsubUnboundedSource", "createRandomSubscription", 1),
  JDBC_LINEAGE("sdk/io/jdbc/JdbcUtil", "extractTableFromReadQuery", 1),
  DIRECT_PLAN("runners/direct/DirectGraphVisitor", "visitPrimitiveTransform", 1),
  DIRECT_IS_READ("runners/direct/ImmutabilityEnforcementFactory", "isReadTransform", 1),
  DIRECT_ELEMENT("runners/direct/ParDoEvaluator", "processElement", 1),
  DIRECT_WAIT("runners/direct/DirectRunner$DirectPipelineResult", "waitUntilFinish", 1),
  DATAFLOW_WAIT("runners/dataflow/DataflowPipelineJob", "waitUntilFinish", 1);

  private final String owner;
  private final String method;
  private final int arity;

  Patch(String owner, String method, int arity) {
    this.owner = "org/apache/beam/" + owner;
    this.method = method;
    this.arity = arity;
  }

  boolean isInKit() {
    return this != KAFKA_CONFIG && this != KAFKA_SDF_CONFIG && this != JDBC_LINEAGE;
  }

  boolean isIn(String className) {
    return owner.equals(className);
  }

  boolean matches(String name, String descriptor, int parameters) {
    // The overloads of match that take one pattern call those that take a list, and those that
    // name a step end in the one that takes a class's name. Creating a file by its MIME type calls
    // the other.
    boolean takesText = descriptor.startsWith("(Ljava/lang/String;");
    return method.equals(name)
        && arity == parameters
        && !(name.equals("match") && takesText)
        && !(this == CREATE_FILE && descriptor.contains("Ljava/lang/String;"))
        && (this != STEP_NAME || takesText);
  }
}
