package dev.beamlab.session.check;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expected element, given as the values of the columns that {@code show} would draw. */
public record ExpectedRow(List<@Nullable Object> values) {}
