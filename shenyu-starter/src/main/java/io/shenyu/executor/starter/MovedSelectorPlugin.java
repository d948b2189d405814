package io.shenyu.executor.starter;

import static java.util.Objects.requireNonNull;

import io.shenyu.executor.TaskOptions;
import java.lang.reflect.Method;
import org.apache.shenyu.common.dto.RuleData;
import org.apache.shenyu.common.dto.SelectorData;
import org.apache.shenyu.plugin.api.ShenyuPlugin;
import org.apache.shenyu.plugin.api.ShenyuPluginChain;
import org.apache.shenyu.plugin.base.AbstractShenyuPlugin;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Stands in for a plugin that has selectors and rules. ShenYu's own matching runs in this class, on the event loop, so a
 * request that matches nothing takes no slot, and the selector and the rule are known in time to be the task's keys.
 */
final class MovedSelectorPlugin extends AbstractShenyuPlugin {
    private static final Method DO_EXECUTE = protectedMethod(
            "doExecute", ServerWebExchange.class, ShenyuPluginChain.class, SelectorData.class, RuleData.class);
    private static final Method RAW_PATH = protectedMethod("getRawPath", ServerWebExchange.class);
    private static final Method NO_SELECTOR =
            protectedMethod("handleSelectorIfNull", String.class, ServerWebExchange.class, ShenyuPluginChain.class);
    private static final Method NO_RULE =
            protectedMethod("handleRuleIfNull", String.class, ServerWebExchange.class, ShenyuPluginChain.class);

    private final AbstractShenyuPlugin plugin;
    private final Admission admission;
    private final Transport transport;

    MovedSelectorPlugin(AbstractShenyuPlugin plugin, Admission admission) {
        this.plugin = plugin;
        this.admission = admission;
        this.transport = Transport.of(plugin);
    }

    /** An {@code execute} that the plugin or a proxy overrides would be bypassed. */
    static boolean fits(ShenyuPlugin plugin) {
        return ClassUtils.getMethod(plugin.getClass(), "execute", ServerWebExchange.class, ShenyuPluginChain.class)
                .getDeclaringClass()
                .equals(AbstractShenyuPlugin.class);
    }

    @Override
    protected Mono<Void> doExecute(
            ServerWebExchange exchange, ShenyuPluginChain chain, SelectorData selector, RuleData rule) {
        var match = new Match(exchange, selector, rule);
        if (chain instanceof Handover running) {
            return new Call(match, running).start(); // A task has matched its request again.
        }
        TaskOptions<Object> options = TaskOptions.defaults()
                .withName(named() + " selector " + selector.getName()
                        + (rule.getName() == null ? "" : " rule " + rule.getName()))
                .withKey(selector.getId(), rule.getId())
                .withTimeout(admission.timeoutOfAtLeast(transport.timeoutMillis(match)));
        Handover handover = admission.handover(exchange, chain);
        var call = new Call(match, handover);
        return admission.run(handover, transport.task(() -> handover.ownPartOf(call.start())), options);
    }

    /** Hears that the gateway has begun to stop. */
    void onShutdown() {
        admission.onShutdown();
        transport.onShutdown();
    }

    @Override
    protected String getRawPath(ServerWebExchange exchange) {
        return (String) requireNonNull(ReflectionUtils.invokeMethod(RAW_PATH, plugin, exchange));
    }

    @Override
    protected Mono<Void> handleSelectorIfNull(String name, ServerWebExchange exchange, ShenyuPluginChain chain) {
        return delegate(NO_SELECTOR, name, exchange, chain);
    }

    @Override
    protected Mono<Void> handleRuleIfNull(String name, ServerWebExchange exchange, ShenyuPluginChain chain) {
        return delegate(NO_RULE, name, exchange, chain);
    }

    @Override
    public int getOrder() {
        return plugin.getOrder();
    }

    @Override
    public String named() {
        return plugin.named();
    }

    @Override
    public boolean skip(ServerWebExchange exchange) {
        return plugin.skip(exchange);
    }

    @Override
    public void before(ServerWebExchange exchange) {
        plugin.before(exchange);
    }

    @Override
    public void after(ServerWebExchange exchange) {
        plugin.after(exchange);
    }

    /** What ShenYu's {@code /actuator/plugins} shows. */
    @Override
    public String toString() {
        return plugin + " in " + admission;
    }

    /** A task may wait for its slot and for a reference, and its route may change during either wait. */
    private final class Call implements Transport.PluginCall {
        private final Match match;
        private final Handover handover;
        private final RouteVersion version;

        Call(Match match, Handover handover) {
            this.match = match;
            this.handover = handover;
            this.version = new RouteVersion(named(), match);
        }

        Mono<Void> start() {
            return version.isCurrent() ? transport.call(match, this) : rematch();
        }

        @Override
        public Mono<Void> send(SelectorData selector) {
            return version.isCurrent()
                    ? delegate(DO_EXECUTE, handover.exchange(), handover, selector, match.rule())
                    : rematch();
        }

        @Override
        public Mono<Void> rematch() {
            version.updateMetaData();
            return execute(handover.exchange(), handover);
        }
    }

    @SuppressWarnings("unchecked") // each of these methods returns Mono<Void>
    private Mono<Void> delegate(Method method, Object... arguments) {
        return (Mono<Void>) requireNonNull(
                ReflectionUtils.invokeMethod(method, plugin, arguments), "The plugin returned null for a Mono");
    }

    private static Method protectedMethod(String name, Class<?>... parameters) {
        Method method = requireNonNull(ReflectionUtils.findMethod(AbstractShenyuPlugin.class, name, parameters), name);
        ReflectionUtils.makeAccessible(method);
        return method;
    }
}
