package dev.beamlab.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.beamlab.session.fixture.LocalSession;
import dev.beamlab.session.runs.RemoteRunners;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.apache.beam.sdk.testing.CrashingRunner;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which runner gets a call. Nothing here reaches a service. */
class DispatcherTest {
  private static LocalSession session;

  @BeforeAll
  static void open() {
    session = new LocalSession();
    session.eval("var p = Pipeline.create(); var nums = p.apply(Create.of(1));");
  }

  @AfterAll
  static void close() {
    session.close();
  }

  @Test
  void aRunnerIsRemoteUnlessItIsKnownToRunHere() {
    assertThat(RemoteRunners.isRemote(options())).isFalse();
    assertThat(RemoteRunners.isRemote(options("--runner=FusedRunner"))).isFalse();
    assertThat(RemoteRunners.isRemote(options("--runner=" + CrashingRunner.class.getName())))
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          submit(nums) | Add "--runner=DataflowRunner" or "--runner=FlinkRunner".
          submit(nums, "--runner=DataflowRunner", "--templateLocation=t") | starts a job on Dataflow or Flink
          submit(nums, "--runner=FlinkRunner") | --with flink
          PipelineOptionsFactory.fromArgs("--flinkMaster=localhost").create() | --with flink
          jobs("--runner=DirectRunner") | DirectRunner keeps no jobs
          """)
  void refusesOptionsThatNameNoRunnerToFollow(String snippet, String advice) {
    assertThatThrownBy(() -> session.eval(snippet)).hasMessageContaining(advice);
  }

  @ParameterizedTest
  @CsvSource({"localhost:8081, true", "http://127.0.0.1, true", "flink.invalid:8081, false"})
  void onlyAClusterOnThisMachineSharesItsFiles(String master, boolean shares) {
    RunnerOptions settings = RunnerOptions.of(options());
    settings.set("flinkMaster", master);
    Runner flink = Dispatcher.current().runner(FlinkClusters.class);
    assertThat(flink.connect(settings, true).isOnThisMachine()).isEqualTo(shares);
    assertThat(settings.given("attachedMode")).contains("false");
  }

  private static PipelineOptions options(String... args) {
    return PipelineOptionsFactory.fromArgs(args).create();
  }
}
