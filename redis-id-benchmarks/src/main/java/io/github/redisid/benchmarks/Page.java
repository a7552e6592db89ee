package io.github.redisid.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Collects the results as Markdown, and prints them as they come. */
final class Page {

    private static final String START = "<!-- The benchmarks write from here -->";
    private static final String END = "<!-- to here -->";

    private final StringBuilder markdown = new StringBuilder();

    void line(String line) {
        System.out.println(line);
        markdown.append(line).append('\n');
    }

    void table(String title, String... columns) {
        line("\n### " + title + "\n");
        row(columns);
        line("|" + "---|".repeat(columns.length));
    }

    void row(String... cells) {
        line("| " + String.join(" | ", cells) + " |");
    }

    void writeInto(Path page) throws IOException {
        String text = Files.readString(page);
        Files.writeString(
                page,
                text.substring(0, text.indexOf(START) + START.length()) + "\n\n" + markdown + "\n"
                        + text.substring(text.indexOf(END)));
    }

    static String rate(double perSecond) {
        return perSecond >= 1e6
                ? threeDigits(perSecond / 1e6) + " M/s"
                : perSecond >= 1e3 ? threeDigits(perSecond / 1e3) + " k/s" : threeDigits(perSecond) + "/s";
    }

    static String time(double nanos) {
        int unit = (int) Math.min(3, Math.max(0, Math.log10(nanos) / 3));
        return threeDigits(nanos / Math.pow(1000, unit)) + " "
                + List.of("ns", "µs", "ms", "s").get(unit);
    }

    static String threeDigits(double value) {
        return format(value >= 100 ? "%.0f" : value >= 10 ? "%.1f" : "%.2f", value);
    }

    @SuppressWarnings("AnnotateFormatMethod")
    static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
