/**
 * The commands that install the kernel and open JupyterLab. May use the kit, dist and the kernel.
 */
@NullMarked
package dev.beamlab.launcher.jupyter;

import org.jspecify.annotations.NullMarked;
