package dev.beamlab.kernel.jupyter;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class KernelTest {
  @Test
  void onWindowsJupytersNumberIsNotTakenForAProcessId() {
    ProcessHandle self = ProcessHandle.current();
    String number = Long.toString(self.pid());
    assertThat(Kernel.frontEnd(number, false)).containsExactly(self);
    assertThat(Kernel.frontEnd(number, true))
        .startsWith(self.parent().orElseThrow())
        .doesNotContain(self);
    assertThat(Kernel.frontEnd(null, true)).isEmpty();
    assertThat(Kernel.frontEnd("", false)).isEmpty();
  }
}
