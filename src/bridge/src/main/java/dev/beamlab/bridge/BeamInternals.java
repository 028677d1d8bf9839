package dev.beamlab.bridge;

import java.lang.reflect.Array;
import org.apache.beam.sdk.PipelineResult;
import org.apache.beam.sdk.io.FileBasedSink;
import org.apache.beam.sdk.runners.AppliedPTransform;

/** What Beam's sinks, runners and SQL know, and have no public way to ask. */
public final class BeamInternals {
  private static final PrivateNames BEAM = new PrivateNames("org.apache.beam.");
  private static final Member<FileBasedSink.OutputFileHints> HINTS =
      BEAM.declare("sdk.io.FileBasedSink", "WritableByteChannelFactory writableByteChannelFactory");
  private static final Member<AppliedPTransform<?, ?, ?>> DIRECT_STEP =
      BEAM.declare("runners.direct.ParDoEvaluator", "AppliedPTransform transform");
  private static final Member<Object> FLINK_JOB =
      BEAM.declare("runners.flink.FlinkDetachedRunnerResult", "JobClient jobClient");
  private static final Member<Object> SQL_TABLES =
      BEAM.declare("sdk.extensions.sql.meta.provider.TableProvider", "String getTableType()");
  private static final Member<Object> SQL_ENVIRONMENT =
      BEAM.declare("sdk.extensions.sql.impl.BeamSqlEnv", "BeamSqlEnv inMemory(TableProvider[])");
  private static final Member<Object> SQL_PLAN =
      BEAM.declare("sdk.extensions.sql.impl.BeamSqlEnv", "BeamRelNode parseQuery(String)");

  private static final PrivateNames FLINK = new PrivateNames("org.apache.flink.");
  private static final Member<Object> FLINK_JOB_ID =
      FLINK.declare("core.execution.JobClient", "JobID getJobID()");

  private BeamInternals() {}

  /** What a sink's compression adds to the names of its files. */
  public static FileBasedSink.OutputFileHints fileHints(FileBasedSink<?, ?, ?> sink) {
    return HINTS.get(sink);
  }

  /** Takes the result of a job that FlinkRunner has started and not waited for. */
  public static String flinkJobId(PipelineResult started) {
    return FLINK_JOB_ID.get(FLINK_JOB.get(started)).toString();
  }

  /** Plans a query that reads no table, and applies nothing. */
  public static void planSql(String query) {
    SQL_PLAN.call(SQL_ENVIRONMENT.get(null, Array.newInstance(SQL_TABLES.owner(), 0)), query);
  }

  /** The step that one of DirectRunner's ParDo evaluators runs. */
  static String directStepName(Object evaluator) {
    return DIRECT_STEP.get(evaluator).getFullName();
  }
}
