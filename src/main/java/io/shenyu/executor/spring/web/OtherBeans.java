package io.shenyu.executor.spring.web;

import java.util.List;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.context.ApplicationContext;
import org.springframework.core.annotation.AnnotationAwareOrderComparator;

/** Finds the beans that a dispatcher would have used without ours. Injection would select and order them differently. */
final class OtherBeans {
    private OtherBeans() {}

    static <T> List<T> of(Class<T> type, T ours, ApplicationContext context) {
        return BeanFactoryUtils.beansOfTypeIncludingAncestors(context, type, true, false).values().stream()
                .filter(other -> !ours.getClass().isInstance(other))
                .sorted(AnnotationAwareOrderComparator.INSTANCE)
                .toList();
    }
}
