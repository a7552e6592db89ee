package io.github.redisid.internal.settings;

/** Says where a pattern is wrong and why, and offers one that is right. */
public final class InvalidPatternException extends IllegalArgumentException {

    private static final long serialVersionUID = 1L;

    public final String problem;
    public final String corrected;

    InvalidPatternException(String problem, String corrected) {
        super("The pattern " + problem + ". Write \"" + corrected + "\".");
        this.problem = problem;
        this.corrected = corrected;
    }
}
