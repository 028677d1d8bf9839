/**
 * The commands that install the kernel and open JupyterLab. May use the kit, dist and the kernel.
 */
@Internal
@NullMarked
package dev.beamlab.launcher.jupyter;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
