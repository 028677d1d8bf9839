/**
 * The shapes behind {@code Sources}: many files, named collections and chains of buckets. Only
 * {@code PubsubRead} needs the optional Pub/Sub jar.
 */
@NullMarked
package dev.beamlab.library.sources;

import org.jspecify.annotations.NullMarked;
