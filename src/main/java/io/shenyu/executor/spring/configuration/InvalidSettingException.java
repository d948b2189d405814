package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.internal.Quoted;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** A mistake in the configuration, with its fix. Boot prints the two as a failure analysis. */
public final class InvalidSettingException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final String problem;
    private final String fix;

    /** Takes each part as whole sentences. */
    public InvalidSettingException(String problem, String fix) {
        this(problem, fix, null);
    }

    /** Keeps the cause for those who read the stack trace. */
    public InvalidSettingException(String problem, String fix, @Nullable Throwable cause) {
        super(Quoted.oneLine(problem + " " + fix), cause);
        this.problem = Quoted.oneLine(problem);
        this.fix = Quoted.oneLine(fix);
    }

    /** Reports a name that something took for a domain's. */
    public static InvalidSettingException unknownDomain(String problem, String name, Collection<String> choices) {
        return new InvalidSettingException(
                problem + " The choices are " + choices + ".",
                "Correct the name, or declare the domain under "
                        + BlockingTaskProperties.PREFIX + ".domains." + Spelling.dashed(name)
                        + " (with no value if it has no settings: Boot 3.5 drops a {}).");
    }

    String problem() {
        return problem;
    }

    String fix() {
        return fix;
    }
}
