/** What the verbs found, as values that every renderer draws. Uses code and the library. */
@NullMarked
package dev.beamlab.views;

import org.jspecify.annotations.NullMarked;
