package dev.beamlab.code;

import org.apache.beam.sdk.values.POutput;
import org.jspecify.annotations.Nullable;

/**
 * A variable as a snippet read it, in a host that gives no source. Declaring it again changes its
 * holder's code, and assigning to it does not.
 *
 * @param declaration a digest of that code
 * @param part the value, if it is a part of a pipeline
 */
public record DeclaredValue(
    String name, String declaration, Fingerprint state, @Nullable POutput part) {}
