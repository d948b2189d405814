package io.shenyu.executor.spring.configuration;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.boot.origin.TextResourceOrigin;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/**
 * A property as the user typed it. Boot's own view of a source would hide a second spelling of a key, and would not
 * split a variable's name that is not in the environment.
 *
 * @param words the parts of the name that are still to be understood
 */
record TypedProperty(EnumerablePropertySource<?> source, String name, List<String> words) {
    private static final Pattern DOTTED_WORD = Pattern.compile("(?<=\\[)[^\\]]+|[^.\\[\\]]+");
    static final Pattern CLOCK_TIME = Pattern.compile("[-+]?[0-9_]+:[0-9:.]+");
    private static final Pattern VARIABLE_WORD = Pattern.compile("[^-_\\[\\]]+");

    /** Returns all of a source's properties. Where the application gave its variables a prefix, only those with it. */
    static Stream<TypedProperty> allIn(EnumerablePropertySource<?> source) {
        String prefix = source instanceof SystemEnvironmentPropertySource variables ? prefixOf(variables) : "";
        return Stream.of(source.getPropertyNames())
                .filter(name -> StringUtils.startsWithIgnoreCase(name, prefix))
                .map(name -> new TypedProperty(source, name, split(name.substring(prefix.length()))));
    }

    /** Returns whether it is written like an environment variable, whose underscores stand for dots and for hyphens. */
    boolean isVariable() {
        return !name.contains(".");
    }

    /** Returns whether it was given on the command line, as an argument or with {@code -D}. */
    boolean isOnCommandLine() {
        return source instanceof CommandLinePropertySource
                || source.getName().equals(StandardEnvironment.SYSTEM_PROPERTIES_PROPERTY_SOURCE_NAME);
    }

    TypedProperty after(int wordCount) {
        return new TypedProperty(source, name, words.subList(wordCount, words.size()));
    }

    /** Returns the value as text, so that a YAML {@code 1.5} is refused where Boot would round it to an integer. */
    String text() {
        Object value = source.getProperty(name);
        if (value instanceof Collection<?> items) {
            return StringUtils.collectionToCommaDelimitedString(items);
        }
        if (value instanceof Number && OriginLookup.getOrigin(source, name) instanceof TextResourceOrigin origin) {
            return clockTimeAt(origin).orElse(value.toString());
        }
        return value == null || Map.of().equals(value) ? "" : value.toString();
    }

    /** Returns the name and the place where it was set, for a message. */
    String describe() {
        Origin origin = OriginLookup.getOrigin(source, name);
        return "'" + name + "' (" + (origin == null ? source.getName() : origin) + ")";
    }

    /** YAML has already turned {@code 30:00} into 1800, so only the file tells that it was written with a colon. */
    private static Optional<String> clockTimeAt(TextResourceOrigin origin) {
        try {
            return origin.getResource()
                    .getContentAsString(StandardCharsets.UTF_8)
                    .lines()
                    .skip(origin.getLocation().getLine())
                    .findFirst()
                    .map(line -> CLOCK_TIME.matcher(
                            line.substring(origin.getLocation().getColumn())))
                    .filter(Matcher::lookingAt)
                    .map(Matcher::group);
        } catch (IOException | RuntimeException goneOrChanged) {
            return Optional.empty();
        }
    }

    /** Boot 4 moved {@code getPrefix} to another interface, so no direct call links on both 3 and 4. */
    private static String prefixOf(SystemEnvironmentPropertySource variables) {
        Method getter = ClassUtils.getMethodIfAvailable(variables.getClass(), "getPrefix");
        Object prefix = getter == null ? null : ReflectionUtils.invokeMethod(getter, variables);
        return prefix == null ? "" : prefix + "_";
    }

    private static List<String> split(String name) {
        return (name.contains(".") ? DOTTED_WORD.matcher(name) : VARIABLE_WORD.matcher(name.toLowerCase(Locale.ROOT)))
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
