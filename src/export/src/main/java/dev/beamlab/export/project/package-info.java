/** The Maven project round a checked job: its build, dependencies and test. Uses {@code check}. */
@Internal
@NullMarked
package dev.beamlab.export.project;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
