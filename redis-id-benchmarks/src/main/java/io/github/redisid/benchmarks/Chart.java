package io.github.redisid.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;

/** An SVG bar chart. Each case has its own scale, because they lie orders of magnitude apart. */
final class Chart {

    private static final int WIDTH = 760;
    private static final int BARS_START = 230;
    private static final int LONGEST_BAR = 440;
    private static final int ROW = 20;

    private final StringBuilder shapes = new StringBuilder();
    private int y;

    /** The first rate is ours. */
    void add(String title, Map<String, Double> ratesByName) {
        y += ROW + 10;
        shapes.append(Page.format("<text x='10' y='%d' font-weight='bold'>%s</text>\n", y, title.replace("`", "")));
        double most = Collections.max(ratesByName.values());
        String colour = "#c6302b";
        for (Map.Entry<String, Double> rate : ratesByName.entrySet()) {
            y += ROW;
            long length = Math.max(1, Math.round(LONGEST_BAR * rate.getValue() / most));
            shapes.append(Page.format(
                    "<text x='20' y='%d'>%s</text><rect x='%d' y='%d' width='%d' height='14' fill='%s'/><text x='%d' y='%d'>%s</text>\n",
                    y,
                    rate.getKey(),
                    BARS_START,
                    y - 12,
                    length,
                    colour,
                    BARS_START + length + 6,
                    y,
                    Page.rate(rate.getValue())));
            colour = "#9aa5b1";
        }
    }

    void writeTo(Path file) throws IOException {
        Files.writeString(file, Page.format("""
                <svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>
                <rect width='100%%' height='100%%' fill='white'/>
                %s</svg>
                """, WIDTH, y + ROW, shapes));
    }
}
