/** Runs blocking calls safely for reactive gateways. Needs only {@code java.base}; all else is optional. */
@SuppressWarnings("requires-automatic") // most of the optional libraries have no descriptor of their own
module io.shenyu.executor {
    requires static java.management;
    requires static java.net.http;
    requires static java.sql;
    requires static jdk.jfr;
    requires static org.jspecify;

    // reactor
    requires static context.propagation;
    requires static org.reactivestreams;
    requires static reactor.core;

    // micrometer
    requires static micrometer.commons;
    requires static micrometer.core;
    requires static micrometer.observation;
    requires static micrometer.tracing;

    // grpc
    requires static io.grpc;
    // spring
    requires static io.netty.common;
    requires static io.netty.transport;
    requires static jakarta.persistence;
    requires static jakarta.servlet;
    requires static org.apache.httpcomponents.client5.httpclient5;
    requires static org.apache.httpcomponents.core5.httpcore5;
    requires static org.hibernate.orm.core;
    requires static org.slf4j;
    requires static reactor.netty.core;
    requires static reactor.netty.http;
    requires static spring.aop;
    requires static spring.beans;
    requires static spring.boot;
    requires static spring.boot.actuator;
    requires static spring.boot.actuator.autoconfigure;
    requires static spring.boot.autoconfigure;
    requires static spring.context;
    requires static spring.core;
    requires static spring.expression;
    requires static spring.orm;
    requires static spring.security.core;
    requires static spring.tx;
    requires static spring.web;
    requires static spring.webflux;
    requires static spring.webmvc;

    exports io.shenyu.executor;
    exports io.shenyu.executor.diagnostics;
    exports io.shenyu.executor.dubbo;
    exports io.shenyu.executor.grpc;
    exports io.shenyu.executor.jdbc;
    exports io.shenyu.executor.micrometer;
    exports io.shenyu.executor.reactor;
    exports io.shenyu.executor.spring;
    exports io.shenyu.executor.testing;

    opens io.shenyu.executor.spring;
    opens io.shenyu.executor.spring.actuator;
    opens io.shenyu.executor.spring.aop;
    opens io.shenyu.executor.spring.callers;
    opens io.shenyu.executor.spring.configuration;
    opens io.shenyu.executor.spring.http;
    opens io.shenyu.executor.spring.jdbc;
    opens io.shenyu.executor.spring.requests;
    opens io.shenyu.executor.spring.web;
}
