/**
 * Writes a Maven project from the session: selects source from the journal, rewrites it as one
 * class, checks that against the session, and adds a build and a test. Uses javac's tree API.
 */
package dev.beamlab.export;
