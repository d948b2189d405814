package io.shenyu.executor.spring.configuration;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Compares names in Boot's relaxed forms. */
public final class Spelling {
    private static final int SLIPS = 2;
    private static final Pattern NOT_BARE = Pattern.compile("[^a-z0-9]");

    private Spelling() {}

    /** Returns what is left of a name in any of Boot's relaxed forms: its letters and digits, in lower case. */
    public static String bare(String name) {
        return NOT_BARE.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
    }

    /** Returns a name as the core wants it: {@code ordersDb}, {@code orders_db} and {@code orders.db} as orders-db. */
    static String dashed(String name) {
        return name.replaceAll("(?<=[a-z])(?=[A-Z])|[_.]", "-").toLowerCase(Locale.ROOT);
    }

    /** Returns the candidate that differs from the name only in letter case and separators. */
    public static Optional<String> match(String name, Collection<String> candidates) {
        String bare = bare(name);
        return candidates.stream().filter(other -> bare(other).equals(bare)).findFirst();
    }

    /**
     * Returns a candidate that is nearly the same for its length, unless only a number tells the two apart. This is for
     * places where any name is valid, and a misspelt one would be accepted in silence.
     */
    public static Optional<String> slipOf(String name, Collection<String> candidates) {
        int slips = Math.min(SLIPS, bare(name).length() / 2);
        return candidates.stream()
                .filter(other ->
                        distance(name, other) <= slips && !letters(name).equals(letters(other)))
                .findFirst();
    }

    private static String letters(String name) {
        return bare(name).replaceAll("[0-9]", "");
    }

    /** Levenshtein's distance between the bare names, one row of the table at a time. */
    private static int distance(String one, String other) {
        String from = bare(one);
        String to = bare(other);
        int[] row = new int[to.length() + 1];
        for (int i = 0; i <= from.length(); i++) {
            int[] above = row;
            row = new int[above.length];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int replace = i > 0 && from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1;
                row[j] = i == 0 ? j : Math.min(above[j - 1] + replace, Math.min(above[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
