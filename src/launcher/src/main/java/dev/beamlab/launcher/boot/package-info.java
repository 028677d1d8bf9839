/**
 * What runs before a session's JVM: the build, the class-data archive and the JVM's options. Uses
 * the JDK alone, and on a warm start no lambda, since linking the first would double its time.
 */
@Internal
@NullMarked
package dev.beamlab.launcher.boot;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
