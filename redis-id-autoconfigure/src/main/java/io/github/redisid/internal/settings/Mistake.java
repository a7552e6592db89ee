package io.github.redisid.internal.settings;

/** A wrong stretch of a pattern, and what should stand there. */
final class Mistake extends RuntimeException {

    private static final long serialVersionUID = 1L;

    final int start;
    private final int end;
    private final String replacement;

    Mistake(int start, int end, String reason, String replacement) {
        super(reason, null, false, false);
        this.start = start;
        this.end = end;
        this.replacement = replacement;
    }

    /** Also joins dates that have become neighbours. */
    String repair(String pattern) {
        return (pattern.substring(0, start) + replacement + pattern.substring(end))
                .replaceAll("(\\{date:[^{}]*)}([-/]?)\\{date:", "$1$2")
                .replace("{date:}", "");
    }
}
