/**
 * What a job takes from the session to its workers: classes, values and jars, and the reasons to
 * refuse. Uses code and the session; knows no runner.
 */
@Internal
@NullMarked
package dev.beamlab.remote.shipping;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
