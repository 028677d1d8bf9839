/**
 * What a job takes from the session to its workers: classes, variables and jars, and the reasons to
 * refuse. Uses code, steps, errors and host; knows no runner.
 */
@Internal
@NullMarked
package dev.beamlab.remote.shipping;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
