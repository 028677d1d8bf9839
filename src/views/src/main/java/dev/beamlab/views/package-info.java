/** What the verbs found, as plain values that every renderer draws. Uses Beam and code. */
@NullMarked
package dev.beamlab.views;

import org.jspecify.annotations.NullMarked;
