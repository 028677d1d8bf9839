/** The verb {@code export}. It takes a session through select, rewrite, check and project. */
package dev.beamlab.export;
