/**
 * What a Beam job calls: coders, joins, tables, sources and printing. All of it is plain Beam, and
 * none of it knows of sessions or of the engine.
 */
@NullMarked
package dev.beamlab.library;

import org.jspecify.annotations.NullMarked;
