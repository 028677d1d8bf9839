/**
 * The shapes behind {@code Sources}: many files, named collections and chains of buckets. Only
 * {@code PubsubRead} and {@code Notifications} need the optional Pub/Sub jar.
 */
@NullMarked
package dev.beamlab.library.sources;

import org.jspecify.annotations.NullMarked;
