/**
 * What each snippet did, in order: the variables it changed and the steps it applied. Uses {@code
 * code} and {@code steps}.
 */
package dev.beamlab.session.journal;
