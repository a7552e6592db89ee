package io.github.redisid.core;

import java.util.Optional;

/**
 * A table in the index that all instances share.
 *
 * @param used whether its hash has existed
 */
record IndexEntry(String name, String shape, boolean used) {

    static Optional<IndexEntry> parse(String text) {
        String[] words = text.split(" ", -1);
        return words.length == 3
                ? Optional.of(new IndexEntry(words[0], words[1], words[2].equals("used")))
                : Optional.empty();
    }

    String toText() {
        return name + " " + shape + (used ? " used" : " new");
    }
}
