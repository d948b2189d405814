package io.shenyu.executor.starter;

import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.core.CoreConstants;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringApplication;

/** ShenYu's distribution stops Logback in a shutdown hook, which would drop all that is logged while the gateway stops. */
final class LogbackHook {
    private LogbackHook() {}

    /** Has Spring Boot run that hook, which it does after it has closed the application. */
    static void postpone() {
        var logging = (LoggerContext) LoggerFactory.getILoggerFactory();
        if (logging.getObject(CoreConstants.SHUTDOWN_HOOK_THREAD) instanceof Thread hook
                && Runtime.getRuntime().removeShutdownHook(hook)) {
            SpringApplication.getShutdownHandlers().add(hook);
        }
    }
}
