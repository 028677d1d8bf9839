package dev.beamlab.views;

/** The result of a verb. A renderer draws it and computes nothing. Its text is never markup. */
public sealed interface View
    permits Preview, Watch, Description, Profile, Picture, Prose, Verdict, JobReport {}
