/** Compares a collection's elements with those expected. May use the views and their text. */
@NullMarked
package dev.beamlab.session.check;

import org.jspecify.annotations.NullMarked;
