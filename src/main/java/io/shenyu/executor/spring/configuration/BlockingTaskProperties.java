package io.shenyu.executor.spring.configuration;

import io.shenyu.executor.Fallback;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The executor's own keys. The IDE metadata and the check for misspelt keys come from this and {@link DomainProperties}.
 *
 * @param fallback What to do when virtual threads are asked for but this JVM has none.
 * @param plugins Plugins that are moved onto the executor. Each runs in the domain of its name.
 * @param pluginsLoadedLater Those of the listed plugins that a ShenYu gateway loads only after it has started.
 * @param shutdownGracePeriod Time that accepted tasks get at shutdown. Shortened to fit
 *     spring.lifecycle.timeout-per-shutdown-phase.
 * @param defaultContext Whether the security context, the MDC and the locale reach tasks that run on another thread.
 * @param contextKeys What else reaches those tasks, besides the trace: the keys of context-propagation's accessors.
 * @param guardDataSources Whether the queries and commits of a cancelled task are stopped, on each DataSource bean.
 * @param testKit For tests only: whether the executor runs under a clock that ExecutorTestKit moves.
 * @param domains Domains by name, each with a budget of its own.
 * @param diagnostics Watches for stuck virtual threads.
 * @param requests One deadline for each web request.
 */
@ConfigurationProperties(BlockingTaskProperties.PREFIX)
public record BlockingTaskProperties(
        @DefaultValue("platform") Fallback fallback,
        @DefaultValue List<String> plugins,
        @DefaultValue List<String> pluginsLoadedLater,
        @DefaultValue("30s") Duration shutdownGracePeriod,
        @DefaultValue("true") boolean defaultContext,
        @DefaultValue List<String> contextKeys,
        @DefaultValue("true") boolean guardDataSources,
        @DefaultValue("false") boolean testKit,
        @DefaultValue Map<String, DomainProperties> domains,
        @DefaultValue Diagnostics diagnostics,
        @DefaultValue Requests requests) {

    public static final String PREFIX = "shenyu.execution.blocking";

    /**
     * The watches for stuck virtual threads.
     *
     * @param pinningMonitor Whether to record where virtual threads are pinned to their carriers.
     * @param pinningThreshold Shortest pin that is recorded.
     * @param starvationWatchdog Whether to report when virtual threads are no longer scheduled.
     */
    public record Diagnostics(
            @DefaultValue("false") boolean pinningMonitor,
            @DefaultValue("20ms") Duration pinningThreshold,
            @DefaultValue("false") boolean starvationWatchdog) {}

    /**
     * One deadline for each web request.
     *
     * @param timeout Time in which a request is answered. All its queries and calls share it. None by default.
     * @param exclude Path patterns of the requests that get no deadline, besides the actuator's.
     * @param deadlineHeader Header in which a caller says how many milliseconds it waits. Empty for none.
     * @param sendDeadlineTo Hosts whose HTTP requests get that header, with the time that their task has left.
     */
    public record Requests(
            @Nullable Duration timeout,
            @DefaultValue List<String> exclude,
            @DefaultValue("x-envoy-expected-rq-timeout-ms") String deadlineHeader,
            @DefaultValue List<String> sendDeadlineTo) {

        /** The domain whose tasks are the requests. */
        public static final String DOMAIN = "requests";

        private static final Pattern HEADER = Pattern.compile("[\\w.-]*");
        private static final Pattern HOST = Pattern.compile("[\\w.-]+|\\[[\\p{XDigit}:.]+]");

        void check() {
            if (!HEADER.matcher(deadlineHeader).matches() || (deadlineHeader.isEmpty() && !sendDeadlineTo.isEmpty())) {
                throw invalid("deadline-header", deadlineHeader, "Write the name of a header, such as x-timeout-ms.");
            }
            for (String host : sendDeadlineTo) {
                if (!HOST.matcher(host).matches()) {
                    throw invalid(
                            "send-deadline-to", host, "Write a host alone, with no scheme, port, path or wildcard.");
                }
            }
        }

        /** Reports a value of one of these keys. */
        public static InvalidSettingException invalid(String key, String value, String fix) {
            return new InvalidSettingException(
                    "The value '" + value + "' of " + PREFIX + ".requests." + key + " is invalid.", fix);
        }
    }
}
