package dev.beamlab.launcher;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaField;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaStaticInitializer;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.beamlab.bridge.PrivateNames;
import dev.beamlab.evaluator.CompilerSetup;
import java.io.File;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.tools.StandardJavaFileManager;
import org.apache.beam.sdk.annotations.Internal;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.junit.jupiter.api.Test;

/** The rules that hold across the modules, checked on their classes. */
class ArchitectureTest {
  /** The main code of every module but the benchmark, which is built after this one. */
  static final JavaClasses PRODUCT = importModules();

  /** They alone name private members of other projects: Beam's, the JDK's or a stock host's. */
  private static final List<String> OWNERS =
      List.of(
          "bridge.",
          "evaluator.",
          "engine.BeamField",
          "session.Logging",
          "session.StockKernel",
          "session.host.StockKernelScreen",
          "session.host.JdkPackages");

  /** They look up members of the user's own classes, by names that they found there. */
  private static final List<String> READERS_OF_USER_CODE =
      List.of(
          "code.",
          "engine.runtime.ConstantValues",
          "export.",
          "library.records.",
          "remote.shipping.");

  /** Users may rely on each public type of these that is not marked. */
  private static final List<String> API_PACKAGES =
      List.of(
          "engine",
          "examples",
          "examples.avro",
          "examples.proto",
          "kernel.api",
          "library",
          "library.comparison",
          "library.sources",
          "library.tables");

  /** The rest of the API: the verbs, and what they take and give. */
  private static final List<String> API_TYPES =
      List.of(
          "export.ExportVerbs",
          "pubsub.LocalPubsub",
          "remote.JobList",
          "remote.LocalFlink",
          "remote.RemoteJob",
          "remote.RemoteVerbs",
          "session.CoderVerbs",
          "session.PracticeVerbs",
          "session.SourceVerbs",
          "session.SqlVerbs",
          "session.Verbs",
          "session.ViewVerbs");

  private static final Set<String> LOOK_UPS =
      Set.of("getDeclaredField", "getDeclaredMethod", "getDeclaredConstructor", "privateLookupIn");

  private static JavaClasses importModules() {
    ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
    Path home = Path.of(System.getProperty("beamlab.home"));
    return new ClassFileImporter()
        .importPaths(
            Stream.concat(
                    Stream.of(home.resolve("kernel")),
                    Stream.of(home.resolve("src").toFile().listFiles()).map(File::toPath))
                .filter(module -> module.resolve("pom.xml").toFile().exists())
                .filter(module -> !module.endsWith("bench"))
                .map(module -> module.resolve("target/classes"))
                .toList());
  }

  @Test
  void packagesDependOneWay() {
    slices().matching("dev.beamlab.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void theSessionAndAllBeneathItWorkWithoutJShell() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..beamlab.evaluator..", "..beamlab.kernel..", "..launcher..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("jdk.jshell..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheEvaluatorLinksToTheInsideOfTheJdk() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.beamlab.evaluator")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("com.sun.tools..", "jdk.internal..")
        .check(PRODUCT);
  }

  @Test
  void onlyTheOwnersReflectIntoPrivateNames() {
    assertThat(accesses().filter(ArchitectureTest::looksUpByName))
        .isNotEmpty()
        .filteredOn(access -> !isIn(access.getOriginOwner(), OWNERS))
        .filteredOn(access -> !isIn(access.getOriginOwner(), READERS_OF_USER_CODE))
        .isEmpty();
  }

  /** So that {@link PrivateNamesIT} finds every one. */
  @Test
  void privateNamesAreListedInStaticFieldsOfTheirOwners() {
    List<JavaAccess<?>> listing =
        accesses()
            .filter(access -> access.getTargetOwner().isEquivalentTo(PrivateNames.class))
            .filter(access -> Set.of("<init>", "declare").contains(access.getName()))
            .toList();
    assertThat(listing)
        .allMatch(access -> isIn(access.getOriginOwner(), OWNERS))
        .allMatch(access -> access.getOrigin() instanceof JavaStaticInitializer);
    assertThat(lists())
        .allMatch(field -> field.getModifiers().contains(JavaModifier.STATIC))
        .hasSameSizeAs(listing.stream().filter(made -> made.getName().equals("<init>")).toList());
  }

  @Test
  void whatIsLinkedInsideJavacIsListedToo() throws Exception {
    Object list = FieldUtils.readStaticField(CompilerSetup.class, "JAVAC", true);
    String listed = FieldUtils.readField(list, "members", true).toString();
    Set<String> standard =
        Stream.of(StandardJavaFileManager.class.getMethods()).map(Method::getName).collect(toSet());
    assertThat(
            accesses()
                .filter(access -> access.getTargetOwner().getName().startsWith("com.sun.tools.")))
        .filteredOn(access -> !standard.contains(access.getName()))
        .isNotEmpty()
        .allSatisfy(
            access ->
                assertThat(listed)
                    .containsPattern(
                        access.getName().replace("<init>", "new")
                            + "(\\([^)]*\\))? in "
                            + access.getTargetOwner().getName()));
  }

  @Test
  void everyPublicTypeIsApiOrMarkedInternal() {
    assertThat(
            PRODUCT.stream()
                .filter(
                    type ->
                        type.isTopLevelClass()
                            && type.getModifiers().contains(JavaModifier.PUBLIC)))
        .filteredOn(type -> !type.isAnnotatedWith(Internal.class))
        .filteredOn(type -> !type.getPackage().isAnnotatedWith(Internal.class))
        .filteredOn(type -> !API_PACKAGES.contains(shortName(type.getPackageName())))
        .map(type -> shortName(type.getName()))
        .isNotEmpty()
        .isSubsetOf(API_TYPES);
  }

  static List<JavaField> lists() {
    return PRODUCT.stream()
        .flatMap(type -> type.getFields().stream())
        .filter(field -> field.getRawType().isEquivalentTo(PrivateNames.class))
        .toList();
  }

  static Stream<JavaAccess<?>> accesses() {
    return PRODUCT.stream().flatMap(type -> type.getAccessesFromSelf().stream());
  }

  private static boolean looksUpByName(JavaAccess<?> access) {
    String owner = access.getTargetOwner().getPackageName();
    return (owner.equals("org.apache.commons.lang3.reflect")
            && access.getTargetOwner().getSimpleName().matches("(Field|Method|Constructor)Utils"))
        || (owner.startsWith("java.lang") && LOOK_UPS.contains(access.getName()));
  }

  /** Takes packages, which end in a dot, and classes. */
  private static boolean isIn(JavaClass type, List<String> places) {
    String name = shortName(type.getName()).replaceFirst("\\$.*", "");
    return places.stream().anyMatch(p -> p.endsWith(".") ? name.startsWith(p) : name.equals(p));
  }

  private static String shortName(String name) {
    return name.substring("dev.beamlab.".length());
  }
}
