package io.shenyu.executor.internal.engine;

import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.VirtualThreadSource;
import io.shenyu.executor.internal.Durations;
import io.shenyu.executor.internal.Quoted;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A domain as it was configured. A null mode means the executor's, and a cap of zero for each key means none. */
public record DomainSettings(
        String name,
        int maxConcurrency,
        int maxPendingTasks,
        long maxRetainedBytes,
        int maxConcurrencyPerKey,
        Duration taskTimeout,
        @Nullable Duration maxQueueWait,
        @Nullable ExecutionMode mode,
        @Nullable VirtualThreadSource virtualThreads,
        boolean interruptOnCancel,
        boolean shedLateTasks,
        boolean drainOnShutdown,
        Reviser reviser) {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9-]{0,62}");

    /** Refuses a name that is malformed, or that could be taken for one of the others, which are by {@link #bareName}. */
    public static void checkName(String name, Map<String, DomainSettings> others) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("domain name must match " + NAME + ", but was " + Quoted.text(name));
        }
        DomainSettings twin = others.get(bareName(name));
        if (twin != null) {
            throw new IllegalArgumentException("domain '" + name + "' is already registered"
                    + (twin.name.equals(name) ? "" : " as '" + twin.name + "'")
                    + "; names must be unique, hyphens apart");
        }
    }

    /** Refuses a number that is too small. */
    public static void checkAtLeast(String domain, String setting, long minimum, long value) {
        if (value < minimum) {
            throw new IllegalArgumentException(
                    setting + " of domain '" + domain + "' must be at least " + minimum + ", but was " + value);
        }
    }

    Limits limits() {
        return new Limits(
                maxConcurrency,
                maxPendingTasks,
                maxRetainedBytes,
                maxConcurrencyPerKey,
                Durations.nanos(taskTimeout),
                maxQueueWait == null ? Durations.FOREVER : Durations.nanos(maxQueueWait),
                shedLateTasks);
    }

    DomainSettings revise(boolean anew, Consumer<? super Domain.Builder> change) {
        return reviser.revise(this, anew, change);
    }

    /** Returns a name without its letter case and separators, which configuration does not keep. */
    public static String bareName(String name) {
        return name.toLowerCase(Locale.ROOT).replace("_", "").replace(".", "").replace("-", "");
    }

    /** Runs a change on a builder, which only the API's package can make. */
    public interface Reviser {
        /** Returns the result of the change. It starts from the base, or {@code anew} from the defaults. */
        DomainSettings revise(DomainSettings base, boolean anew, Consumer<? super Domain.Builder> change);
    }
}
