package io.shenyu.executor.spring.aop;

import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.ExecutableMode;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.beans.factory.aot.BeanRegistrationAotContribution;
import org.springframework.beans.factory.aot.BeanRegistrationAotProcessor;
import org.springframework.beans.factory.support.RegisteredBean;

/** Tells Spring AOT of the covered methods, and of what their keys read. */
final class AnnotationHints implements BeanRegistrationAotProcessor {

    @Override
    public @Nullable BeanRegistrationAotContribution processAheadOfTime(RegisteredBean bean) {
        Class<?> type = bean.getBeanClass();
        if (!AnnotatedMethod.occursIn(type)) {
            return null;
        }
        return (generation, code) -> AnnotatedMethod.candidatesIn(type)
                .flatMap(method -> AnnotatedMethod.find(type, method).stream())
                .forEach(annotated -> register(annotated, generation.getRuntimeHints()));
    }

    private static void register(AnnotatedMethod annotated, RuntimeHints hints) {
        hints.reflection().registerMethod(annotated.method(), ExecutableMode.INVOKE);
        if (annotated.source() instanceof Method overridden) {
            hints.reflection().registerMethod(overridden, ExecutableMode.INVOKE);
        }
        if (!annotated.annotation().key().isBlank()) {
            for (Member member : new KeyExpression(annotated).members()) {
                if (member instanceof Method method) {
                    hints.reflection().registerMethod(method, ExecutableMode.INVOKE);
                } else {
                    hints.reflection().registerField((Field) member);
                }
            }
        }
    }
}
