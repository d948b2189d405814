package io.shenyu.executor.spring.configuration;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells our properties from the application's others: those under a prefix of three words, and those meant to be. */
record Prefix(String name, Keys keys) {

    /** Returns the property without the prefix, if it has it. */
    Optional<TypedProperty> strip(TypedProperty property) {
        return splits(property)
                .filter(rest -> head(property, rest).equals(Spelling.bare(name)))
                .findFirst();
    }

    /** Returns whether the prefix is misspelt, or one of our keys follows only some of its words. */
    boolean isMissedBy(TypedProperty property) {
        return splits(property).anyMatch(rest -> isWrong(head(property, rest), rest));
    }

    private boolean isWrong(String head, TypedProperty rest) {
        String[] word = name.split("\\.", -1);
        boolean ofDomain = keys.leadToDomain(rest.words())
                && Keys.OF_DOMAIN.startAfterName(rest.after(1).words()).isPresent();
        boolean partial = head.matches("(" + word[0] + "|execut(ion|or)|" + word[2] + "){2,}")
                || (!rest.isVariable() && head.endsWith(Spelling.bare(name)));
        // A short key directly under the first word may well be ShenYu's own.
        return Spelling.slipOf(head, List.of(name)).isPresent()
                || (head.equals(word[0]) && ofDomain)
                || (partial
                        && (keys.leadToDomain(rest.words())
                                || keys.find(rest.words()).isPresent()));
    }

    /** Returns what may follow the prefix. Nearly all of an application's properties share no word with it. */
    private Stream<TypedProperty> splits(TypedProperty property) {
        String bare = Spelling.bare(property.name());
        return Stream.of(name.split("\\.", -1)).anyMatch(bare::contains)
                ? IntStream.rangeClosed(1, property.words().size()).mapToObj(property::after)
                : Stream.empty();
    }

    private static String head(TypedProperty property, TypedProperty rest) {
        List<String> words = property.words();
        return Spelling.bare(
                String.join("", words.subList(0, words.size() - rest.words().size())));
    }
}
