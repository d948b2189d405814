package io.shenyu.executor.spring.actuator;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Shortens a stack to what an operator needs. An unknown library passes for the application, so it is shown, not lost. */
final class Frames {
    private static final int MOST = 40;

    private static final String JDK = "java|javax|jdk|sun|com.sun";
    private static final String LIBRARIES = String.join(
            "|",
            "io.shenyu.executor|org.springframework(?!.samples)|org.aspectj|jakarta|kotlin|kotlinx|reactor",
            "io.github.resilience4j",
            "io.micrometer|io.opentelemetry|io.netty|io.grpc|io.undertow|org.eclipse.jetty|okhttp3|okio|feign",
            "org.apache.(catalina|coyote|tomcat|commons|hc|http|dubbo|ibatis|kafka)|io.lettuce|redis.clients",
            "org.hibernate|org.mybatis|org.jooq|com.baomidou|com.zaxxer|com.alibaba.druid",
            "org.postgresql|org.mariadb|com.mysql|org.h2|oracle|com.microsoft.sqlserver|com.mongodb");

    private static final Predicate<StackTraceElement> IN_JDK = inPackages(JDK);
    private static final Predicate<StackTraceElement> IN_APPLICATION = inPackages(JDK + "|" + LIBRARIES)
            .or(frame -> frame.getClassName().contains("$$")) // generated: a proxy or a lambda's class
            .negate();

    private Frames() {}

    /** Returns the top frame, the blocking call into the JDK and its caller, and the application's last call and frames. */
    static List<String> thatMatter(List<StackTraceElement> stack) {
        int blocker = indexOf(stack, IN_JDK.negate());
        int lastCall = indexOf(stack, IN_APPLICATION) - 1;
        return IntStream.range(0, stack.size())
                .filter(i -> i == 0
                        || i == blocker - 1
                        || i == blocker
                        || i == lastCall
                        || IN_APPLICATION.test(stack.get(i)))
                .limit(MOST)
                .mapToObj(i -> stack.get(i).toString())
                .toList();
    }

    private static int indexOf(List<StackTraceElement> stack, Predicate<StackTraceElement> wanted) {
        return (int) stack.stream().takeWhile(wanted.negate()).count();
    }

    private static Predicate<StackTraceElement> inPackages(String alternatives) {
        Pattern prefix = Pattern.compile("(" + alternatives.replace(".", "\\.") + ")\\.");
        return frame -> prefix.matcher(frame.getClassName()).lookingAt();
    }
}
