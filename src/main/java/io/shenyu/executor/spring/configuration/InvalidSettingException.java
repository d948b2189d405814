package io.shenyu.executor.spring.configuration;

import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A mistake in the configuration, with its fix. Boot prints the two as a failure analysis. */
public final class InvalidSettingException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String fix;

    InvalidSettingException(String problem, String fix) {
        this(problem, fix, null);
    }

    InvalidSettingException(String problem, String fix, @Nullable Throwable cause) {
        super(oneLine(problem + " " + fix), cause);
        this.problem = oneLine(problem);
        this.fix = oneLine(fix);
    }

    /** Reports a name that something took for a domain's. */
    public static InvalidSettingException unknownDomain(String problem, String name, Collection<String> choices) {
        return new InvalidSettingException(
                problem + " The choices are " + choices + ".",
                Spelling.suggestion(name, choices) + "Correct the name, or declare the domain under "
                        + BlockingTaskProperties.PREFIX + ".domains." + name
                        + " (with no value if it has no settings: Boot 3.5 drops a {}).");
    }

    String problem() {
        return problem;
    }

    String fix() {
        return fix;
    }

    /** Both texts quote what the user typed, which must not forge a line of the log. */
    private static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    }
}
