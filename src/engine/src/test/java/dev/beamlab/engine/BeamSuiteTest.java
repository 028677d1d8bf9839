package dev.beamlab.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.apache.beam.sdk.metrics.MetricsEnvironment;
import org.apache.beam.sdk.testing.NeedsRunner;
import org.apache.beam.sdk.testing.UsesExternalService;
import org.apache.beam.sdk.testing.UsesSdkHarnessEnvironment;
import org.apache.beam.sdk.testing.ValidatesRunner;
import org.apache.beam.sdk.transforms.CreateTest;
import org.junit.experimental.categories.Categories.CategoryFilter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.manipulation.Filter;

/**
 * Runs the tests that Beam ships for runners: ValidatesRunner, or with {@code
 * -Dbeam.suite=NeedsRunner} the rest of those that need one.
 */
class BeamSuiteTest {
  private static final boolean NEEDS_RUNNER =
      "NeedsRunner".equals(System.getProperty("beam.suite"));
  private static final String RUNNER_NAME = System.getProperty("beam.runner", "FusedRunner");

  /** These call Google Secret Manager, or need a JSON schema library. */
  private static final List<String> UNLOADABLE =
      List.of("GroupByEncryptedKeyTest", "GbekTests", "JsonSchemaConversionTest");

  /** Expects three files, which needs each of three lines to be sharded by its own thread. */
  private static final String THREAD_DEPENDENT =
      "testWriteUnboundedWithCustomBatchParameters(org.apache.beam.sdk.io.TextIOWriteTest)";

  @BeforeAll
  static void chooseRunner() {
    System.setProperty("beamTestPipelineOptions", "[\"--runner=" + RUNNER_NAME + "\"]");
  }

  @AfterAll
  static void restore() {
    System.clearProperty("beamTestPipelineOptions");
    MetricsEnvironment.setMetricsSupported(false);
  }

  @TestFactory
  Stream<DynamicTest> passesBeamsOwnTests() throws Exception {
    Set<Class<?>> excluded =
        new HashSet<>(List.of(UsesExternalService.class, UsesSdkHarnessEnvironment.class));
    if (NEEDS_RUNNER) {
      excluded.add(ValidatesRunner.class);
    }
    Filter chosen =
        CategoryFilter.categoryFilter(
            true, Set.of(NEEDS_RUNNER ? NeedsRunner.class : ValidatesRunner.class), true, excluded);
    List<DynamicTest> tests = new ArrayList<>();
    for (Class<?> type : testClasses()) {
      addTests(type, Request.aClass(type).getRunner().getDescription(), chosen, tests);
    }
    assertThat(tests).hasSize(NEEDS_RUNNER ? 556 : 393);
    return tests.stream();
  }

  private static List<Class<?>> testClasses() throws Exception {
    Path location =
        Path.of(CreateTest.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    List<Class<?>> classes = new ArrayList<>();
    try (JarFile jar = new JarFile(location.toFile())) {
      for (String entry : jar.stream().map(JarEntry::getName).sorted().toList()) {
        if (entry.matches(".*Test(\\$[A-Z][A-Za-z]*)?\\.class")
            && UNLOADABLE.stream().noneMatch(entry::contains)) {
          String name = entry.replace(".class", "").replace('/', '.');
          Class<?> type = Class.forName(name, false, CreateTest.class.getClassLoader());
          if (!Modifier.isAbstract(type.getModifiers()) && needsRunner(type)) {
            classes.add(type);
          }
        }
      }
    }
    return classes;
  }

  private static boolean needsRunner(Class<?> type) {
    Class<org.junit.experimental.categories.Category> category =
        org.junit.experimental.categories.Category.class;
    return Stream.of(type.getMethods())
        .filter(method -> method.isAnnotationPresent(org.junit.Test.class))
        .anyMatch(
            method -> method.isAnnotationPresent(category) || type.isAnnotationPresent(category));
  }

  private static void addTests(
      Class<?> type, Description test, Filter chosen, List<DynamicTest> tests) {
    if (!test.isTest()) {
      test.getChildren().forEach(child -> addTests(type, child, chosen, tests));
    } else if (chosen.shouldRun(test) && test.getAnnotation(org.junit.Ignore.class) == null) {
      tests.add(DynamicTest.dynamicTest(test.getDisplayName(), () -> run(type, test)));
    }
  }

  private static void run(Class<?> type, Description test) {
    Assumptions.assumeFalse(
        RUNNER_NAME.equals("FusedRunner") && test.getDisplayName().equals(THREAD_DEPENDENT));
    // With this set, TestPipeline also fails a test whose assertions never ran.
    MetricsEnvironment.setMetricsSupported(true);
    Result result =
        Assertions.assertTimeoutPreemptively(
            java.time.Duration.ofMinutes(2),
            () -> new JUnitCore().run(Request.aClass(type).filterWith(test)),
            test.getDisplayName());
    if (!result.wasSuccessful()) {
      throw new AssertionError(test.getDisplayName(), result.getFailures().get(0).getException());
    }
    assertThat(result.getRunCount()).isPositive();
    Assumptions.assumeTrue(result.getAssumptionFailureCount() == 0);
  }
}
