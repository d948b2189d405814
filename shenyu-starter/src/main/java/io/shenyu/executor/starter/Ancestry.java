package io.shenyu.executor.starter;

import org.slf4j.LoggerFactory;

/** {@code instanceof} for classes that a gateway need not have. */
final class Ancestry {
    private Ancestry() {}

    static boolean logsWithLogback() {
        return includes(LoggerFactory.getILoggerFactory(), "ch.qos.logback.classic.LoggerContext");
    }

    static boolean includes(Object object, String className) {
        for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(className)) {
                return true;
            }
        }
        return false;
    }
}
