/**
 * Runs jshell's snippets in this process, for the shell and the kernel alike. Holds every private
 * name of JShell and javac. May use the session and jdk.jshell.
 */
@Internal
@NullMarked
package dev.beamlab.evaluator;

import org.apache.beam.sdk.annotations.Internal;
import org.jspecify.annotations.NullMarked;
