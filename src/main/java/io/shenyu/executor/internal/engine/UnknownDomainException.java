package io.shenyu.executor.internal.engine;

import io.shenyu.executor.internal.Quoted;
import java.util.Collection;
import java.util.List;

/** No domain has the name that was asked for. */
public final class UnknownDomainException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    private final String name;
    private final List<String> choices;

    UnknownDomainException(String name, Collection<String> choices) {
        super("Unknown domain " + Quoted.text(name) + "; the registered domains are " + choices);
        this.name = name;
        this.choices = List.copyOf(choices);
    }

    /** Returns the name that was asked for. */
    public String name() {
        return name;
    }

    /** Returns the names that there are. */
    public List<String> choices() {
        return choices;
    }
}
