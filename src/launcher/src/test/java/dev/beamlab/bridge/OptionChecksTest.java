package dev.beamlab.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.beamlab.engine.FusedOptions;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.beam.sdk.options.PipelineOptions;
import org.apache.beam.sdk.options.PipelineOptionsFactory;
import org.junit.jupiter.api.Test;

class OptionChecksTest {
  @Test
  void theTrustedInterfacesPassBeamsCheckAndHaveTheSameProperties() {
    Set<Class<?>> all = new HashSet<>(PipelineOptionsFactory.getRegisteredOptions());
    assertThat(all).contains(FusedOptions.class).hasSizeGreaterThan(20);
    Class<?> proxy =
        Proxy.newProxyInstance(
                getClass().getClassLoader(), all.toArray(Class<?>[]::new), (self, m, args) -> null)
            .getClass();

    assertThat(OptionChecks.trustedProperties(FusedOptions.class, all))
        .isEqualTo(
            new PrivateNames(PipelineOptionsFactory.class.getName())
                .declare("", "List validateClass(Class, Set, Class)")
                .get(null, FusedOptions.class, all, proxy));
  }

  @Test
  void anyOtherInterfaceIsLeftToBeamsCheck() {
    assertThat(OptionChecks.trustedProperties(Supplier.class, Set.of(PipelineOptions.class)))
        .isNull();
    assertThat(OptionChecks.trustedProperties(PipelineOptions.class, Set.of(Supplier.class)))
        .isNull();
  }
}
