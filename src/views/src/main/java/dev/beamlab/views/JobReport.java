package dev.beamlab.views;

import java.util.List;

/**
 * How a remote job stands.
 *
 * @param link an http or https address that we built, never one that a service sent
 * @param messages the latest, a line each
 */
public record JobReport(List<Description.Fact> facts, String link, List<String> messages)
    implements View {}
