package io.shenyu.executor.spring.aop;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.framework.AopInfrastructureBean;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.interceptor.ExposeInvocationInterceptor;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.SmartInstantiationAwareBeanPostProcessor;
import org.springframework.core.Ordered;
import org.springframework.util.ClassUtils;

/** Gives each annotated bean its advisor: in the proxy that it already has, or else in a new one. */
final class BeanAdvising implements SmartInstantiationAwareBeanPostProcessor, SmartInitializingSingleton, Ordered {
    private static final String TRANSACTION_ADVICE =
            "org.springframework.transaction.interceptor.TransactionAspectSupport";

    private final ConfigurableListableBeanFactory beans;
    private final Map<Class<?>, Optional<TaskAdvisor>> advisors = new ConcurrentHashMap<>();
    private final Set<String> advisedEarly = ConcurrentHashMap.newKeySet();
    private volatile boolean started;

    BeanAdvising(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    /** After auto-proxying, and before {@code @Scheduled} and the message listeners take hold of the bean. */
    @Override
    public int getOrder() {
        return LOWEST_PRECEDENCE - 10;
    }

    /** Spring AOT asks this, to generate the proxy's class at build time. */
    @Override
    public Class<?> determineBeanType(Class<?> type, String name) {
        if (AnnotatedMethod.isGenerated(type) || type.isInterface() || ClassUtils.getUserClass(type) != type) {
            return type;
        }
        return advisorOf(type)
                .<Class<?>>map(advisor -> proxyFactory(type, advisor).getProxyClass(type.getClassLoader()))
                .orElse(type);
    }

    @Override
    public Object getEarlyBeanReference(Object bean, String name) {
        if (advisorOf(AopProxyUtils.ultimateTargetClass(bean)).isPresent()) {
            advisedEarly.add(name);
        }
        return advise(bean);
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        return advisedEarly.remove(name) ? bean : advise(bean);
    }

    /** Checks lazy and scoped beans too, whose mistakes would otherwise fail a request. */
    @Override
    public void afterSingletonsInstantiated() {
        started = true;
        for (String name : beans.getBeanNamesForType(Object.class, true, false)) {
            advisorOf(beans.getType(name, false));
        }
        advisors.values().forEach(advisor -> advisor.ifPresent(TaskAdvisor::checkSettings));
    }

    private Object advise(Object bean) {
        // The target of a scoped proxy is a bean too.
        if (bean instanceof AopInfrastructureBean) {
            return bean;
        }
        // A repository's annotation is on the interface of its proxy, and not on its target.
        Optional<TaskAdvisor> ofTarget = advisorOf(AopProxyUtils.ultimateTargetClass(bean));
        TaskAdvisor advisor = ofTarget.or(() -> advisorOf(bean.getClass())).orElse(null);
        if (advisor == null) {
            return bean;
        }
        if (started) {
            advisor.checkSettings();
        }
        if (bean instanceof Advised proxy) {
            if (Stream.of(proxy.getAdvisors()).anyMatch(TaskAdvisor::isOneOrItsPart)) {
                return bean;
            }
            // Otherwise the chain is the implementation, as a repository's is, and all of it belongs in the task.
            Class<?> target = proxy.getTargetClass();
            if (!proxy.isFrozen()
                    && target != null
                    && (ofTarget.isPresent() || advisorOf(target).isPresent())) {
                insert(advisor, proxy);
                return bean;
            }
        }
        ProxyFactory factory = proxyFactory(bean.getClass(), advisor);
        factory.setTarget(bean);
        return factory.getProxy(bean.getClass().getClassLoader());
    }

    /** Goes just outside the transaction, or last. Security, retries and circuit breakers then stay with the caller. */
    private static void insert(TaskAdvisor advisor, Advised proxy) {
        List<Advisor> chain = List.of(proxy.getAdvisors());
        int position = (int) chain.stream()
                .takeWhile(other -> !isTransactional(other.getAdvice().getClass()))
                .count();
        if (position < chain.size()) {
            proxy.addAdvisor(position + 1, advisor.insideTransaction());
        }
        // Aspects further in look for the invocation on their own thread.
        if (position < chain.size() && chain.contains(ExposeInvocationInterceptor.ADVISOR)) {
            proxy.addAdvisor(position, ExposeInvocationInterceptor.ADVISOR);
        }
        if (position == 0) {
            proxy.addAdvisor(0, advisor);
        } else {
            proxy.addAdvisor(position, advisor.innerHalf());
            proxy.addAdvisor(0, advisor.outerHalf());
        }
    }

    private static boolean isTransactional(@Nullable Class<?> advice) {
        return advice != null
                && (advice.getName().equals(TRANSACTION_ADVICE) || isTransactional(advice.getSuperclass()));
    }

    private static ProxyFactory proxyFactory(Class<?> type, TaskAdvisor advisor) {
        var factory = new ProxyFactory();
        factory.setTargetClass(type);
        factory.setProxyTargetClass(true);
        if (AnnotatedMethod.isGenerated(type)) {
            factory.setInterfaces(type.getInterfaces());
        }
        factory.addAdvisor(advisor);
        return factory;
    }

    private Optional<TaskAdvisor> advisorOf(@Nullable Class<?> type) {
        return type == null
                ? Optional.empty()
                : advisors.computeIfAbsent(
                        ClassUtils.getUserClass(type),
                        own -> AnnotatedMethod.occursIn(own)
                                ? Optional.of(new TaskAdvisor(own, beans))
                                : Optional.empty());
    }
}
