/**
 * What a job takes from the session to its workers: classes, variables and jars, and the reasons to
 * refuse. Uses code, steps, errors and host; knows no runner.
 */
@NullMarked
package dev.beamlab.remote.shipping;

import org.jspecify.annotations.NullMarked;
