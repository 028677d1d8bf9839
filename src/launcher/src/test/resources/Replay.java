import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.beam.model.pipeline.v1.RunnerApi;
import org.apache.beam.runners.flink.FlinkPipelineOptions;
import org.apache.beam.runners.flink.FlinkPipelineRunner;
import org.apache.beam.runners.flink.FlinkRunner;
import org.apache.beam.runners.fnexecution.provisioning.JobInfo;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.util.construction.Environments;
import org.apache.beam.sdk.util.construction.PipelineOptionsTranslation;

/**
 * Runs a job that was submitted to Dataflow, from its pipeline.pb and options.json, on Flink in this
 * JVM. A source file, because it needs Flink's classes and the build does not have them.
 */
class Replay {
  public static void main(String[] args) throws Exception {
    RunnerApi.Pipeline.Builder pipeline =
        RunnerApi.Pipeline.parseFrom(Files.readAllBytes(Path.of("pipeline.pb"))).toBuilder();
    RunnerApi.Environment embedded =
        RunnerApi.Environment.newBuilder().setUrn(Environments.ENVIRONMENT_EMBEDDED).build();
    for (String id : List.copyOf(pipeline.getComponents().getEnvironmentsMap().keySet())) {
      pipeline.getComponentsBuilder().putEnvironments(id, embedded);
    }
    FlinkPipelineOptions options =
        new ObjectMapper()
            .readValue(new File("options.json"), PipelineOptions.class)
            .as(FlinkPipelineOptions.class);
    options.setRunner(FlinkRunner.class);
    options.setFlinkMaster("[local]");
    options.setParallelism(1);
    FileSystems.setDefaultPipelineOptions(options);
    JobInfo job = JobInfo.create("replay", "replay", "", PipelineOptionsTranslation.toProto(options));
    new FlinkPipelineRunner(options, null, List.of()).run(pipeline.build(), job);
    System.exit(0);
  }
}
