/**
 * Runs jshell's snippets in this process, for the shell and the kernel alike. May use the session
 * and jdk.jshell.
 */
@NullMarked
package dev.beamlab.evaluator;

import org.jspecify.annotations.NullMarked;
