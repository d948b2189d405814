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

    /** Returns the property without its prefix, if that is ours misspelt, or one of our keys stands at a wrong depth. */
    Optional<TypedProperty> stripWrong(TypedProperty property) {
        return splits(property)
                .filter(rest -> isWrong(head(property, rest), rest))
                .findFirst();
    }

    InvalidSettingException wrong(TypedProperty rest) {
        String key = name + "." + String.join(".", rest.words());
        return new InvalidSettingException(
                "The property " + rest.describe() + " is unknown.",
                "Begin it with " + (rest.isVariable() ? Spelling.asVariable(name) : name) + ": "
                        + (rest.isVariable() ? Spelling.asVariable(key) : key) + ".");
    }

    private boolean isWrong(String head, TypedProperty rest) {
        String[] word = name.split("\\.", -1);
        if (Spelling.nearlySame(head, name)) {
            return true;
        }
        if (head.equals(word[0])) {
            return isKeyOfDomain(rest); // a shorter key there may well be ShenYu's own
        }
        boolean misplaced = (!rest.isVariable() && head.endsWith(Spelling.bare(name)))
                || Stream.of(word[0] + word[1], word[0] + word[2], word[0] + word[2] + word[1], word[1] + word[2])
                        .anyMatch(wrong -> Spelling.nearlySame(head, wrong));
        return misplaced && (keys.find(rest.words()).isPresent() || isKeyOfDomain(rest) || isBareDomain(rest));
    }

    private boolean isKeyOfDomain(TypedProperty rest) {
        return keys.leadToDomain(rest.words())
                && Keys.OF_DOMAIN.startAfterName(rest.after(1).words()).isPresent();
    }

    private boolean isBareDomain(TypedProperty rest) {
        return keys.leadToDomain(rest.words()) && rest.text().isBlank();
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
