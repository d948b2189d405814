package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.Applications.VARIABLE;
import static io.shenyu.executor.spring.Applications.variables;
import static io.shenyu.executor.spring.Applications.with;
import static io.shenyu.executor.spring.Applications.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import io.shenyu.executor.ExecutionMode;
import io.shenyu.executor.spring.configuration.InvalidSettingException;
import io.shenyu.executor.spring.configuration.InvalidSettingFailureAnalyzer;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Each form gives the result of the clean one, or a failure analysis that names the fix. */
class ConfigurationAsTypedTest {
    private static final String ORDERS_DB = """
            shenyu.execution.blocking.domains.orders-db:
              max-concurrency: 4
              max-pending-tasks: 5
            """;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "task-timeout: 7s",
                "taskTimeout: 7000ms",
                "task_timeout: 7S",
                "TASK-TIMEOUT: PT7S",
                "task-timeout: 7000",
                "task-timeout: ' 7s '",
                "task-timeout: '${absent:7s}'",
                "domains.orders.taskTimeout: 7s",
                "'domains[orders].task-timeout': 7s"
            })
    void everySpellingOfATimeoutIsTheSame(String line) {
        inYaml("domains.orders.mode: PLATFORM, " + line)
                .run(context -> assertThat(context.getBean(BlockingTaskExecutor.class)
                                .domain("orders")
                                .taskTimeout())
                        .isEqualTo(Duration.ofSeconds(7)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            mode: virtaul                            | 'virtaul' of 'shenyu.execution.blocking.mode' | one of [platform, virtual]
            mode: virtual, fallback: off             | 'false' of                    | one of [platform, fail]
            mode: ''                                 | blocking.mode                 | one of [platform, virtual]
            max-concurrency: 0                       | blocking.max-concurrency      | at least 1
            max-concurrency: 1.5                     | '1.5'                         | a whole number
            max-concurrency: 99999999999             | '99999999999'                 | at most 2147483647
            max-concurrency: '${absent}'             | ${absent}                     | a whole number
            max-concurrency: [1]                     | blocking.max-concurrency      | not write it as a list
            max-pending-tasks: -1                    | blocking.max-pending-tasks    | at least 0
            task-timeout: 0s                         | blocking.task-timeout         | must be positive
            task-timeout: 3 seconds                  | '3 seconds'                   | such as 3s
            task-timeout: 1.5s                       | '1.5s'                        | 1500ms
            shutdown-grace-period: 30                | '30'                          | 30s or 30ms
            shutdown-grace-period: -1s               | blocking.shutdown-grace       | zero or more
            max-concurency: 1                        | blocking.max-concurency       | Did you mean 'max-concurrency'?
            timeout: 1s                              | blocking.timeout              | Did you mean 'task-timeout'?
            domain.orders.mode: virtual              | blocking.domain.orders.mode   | domains
            diagnostics.pining-monitor: true         | pining-monitor                | 'diagnostics.pinning-monitor'?
            diagnostics: true                        | blocking.diagnostics          | Put keys under it
            domains: orders                          | blocking.domains              | Put keys under it
            domains: [orders]                        | blocking.domains.0            | lower-case letters
            domains.orders: 8                        | domains.orders                | Put keys under it
            domains.orders.max-concurency: 1         | orders.max-concurency         | Did you mean 'max-concurrency'?
            domains.orders.fallback: fail            | orders.fallback               | interrupt-on-cancel
            domains.orders.max-concurrency: 0        | orders.max-concurrency        | at least 1
            domains.orders.max-retained-bytes: 4 gigs | orders.max-retained-bytes    | 64MB
            domains.orders.shed-late-tasks: maybe    | orders.shed-late-tasks        | true or false
            domains.Orders_DB.mode: virtual          | Orders_DB                     | lower-case letters
            domains: {orders-db: {}, ordersdb: {}}   | beside 'orders-db'            | rename one domain
            plugins: [dubo]                          | lists 'dubo'                  | Did you mean 'dubbo'?
            plugins: [order], domains.orders: {}     | lists 'order'                 | Did you mean 'orders'?
            'plugins[1]': dubbo                      | blocking.plugins              | without gaps
            """)
    void aMistakeIsNamedWithItsFix(String flowYaml, String problem, String fix) {
        assertFails(inYaml(flowYaml), problem, fix);
    }

    @Test
    void theAnalysisSaysWhereTheValueWasSetAndKeepsItOnOneLine() {
        assertFails(
                with().withInitializer(yaml("shenyu.execution.blocking:\n  mode: \"a\\nb\"")),
                "'a?b' of 'shenyu.execution.blocking.mode' (Byte array resource [resource loaded from byte array] - 2:9)",
                "one of");
    }

    @Test
    void aMisspeltPrefixOrSystemPropertyIsNotIgnored() {
        assertFails(
                with().withPropertyValues("shenyu.executor.blocking.mode=virtual"),
                "shenyu.executor.blocking.mode",
                "Begin it with shenyu.execution.blocking.");
        assertFails(with().withSystemProperties("shenyu.execution.blocking.mod=virtual"), "blocking.mod", "'mode'?");
    }

    @Test
    void aBeanThatAsksForAnUnknownDomainFailsTheStart() {
        assertFails(
                with("domains.order=").withBean(AutoConfigurationTest.ListenerThatNeedsTheExecutor.class),
                "The domain 'orders' is unknown",
                "Did you mean 'order'?");
    }

    @Test
    @EnabledForJreRange(max = JRE.JAVA_20)
    void aRefusedFallbackNamesBothWaysOut() {
        assertFails(
                with("mode=virtual", "fallback=fail"),
                "cannot start: Mode VIRTUAL is unavailable and the fallback is FAIL: virtual threads need Java 21 or later",
                "or set shenyu.execution.blocking.fallback to platform");
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void bootPrintsTheAnalysisEvenInALazyApplication(CapturedOutput output) {
        var application = Applications.application(WebApplicationType.NONE, OnlyOurs.class)
                .lazyInitialization(true);
        assertThatThrownBy(() -> application.run("--shenyu.execution.blocking.plugins=dubo"))
                .hasRootCauseInstanceOf(InvalidSettingException.class);
        assertThat(output).containsSubsequence("APPLICATION FAILED TO START", "'dubo'", "Action:", "'dubbo'?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ORDERSDB_MAXCONCURRENCY",
                "ORDERSDB_MAX_CONCURRENCY",
                "ORDERS_DB_MAXCONCURRENCY",
                "ORDERS_DB_MAX_CONCURRENCY",
                "ORDERS-DB_MAX-CONCURRENCY"
            })
    void aVariableReachesAHyphenatedDomain(String name) {
        withVariables(Map.of(VARIABLE + "DOMAINS_" + name, "9"))
                .run(context -> assertThat(
                                context.getBean(BlockingTaskExecutor.class).domains())
                        .extracting(Domain::name, Domain::maxConcurrency, Domain::maxPendingTasks)
                        .containsExactly(tuple("orders-db", 9, 5)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            DOMAINS_ORDERDB_MAXCONCURRENCY    | beside 'orders-db'   | Correct the variable's name
            DOMAINS_ORDERS_MAXCONCURRENCY     | beside 'orders-db'   | Correct the variable's name
            DOMAINS_DB_MAXCONCURRENCY         | beside 'orders-db'   | Correct the variable's name
            DOMAINS_ORDERS_DB_MAXCONCURENCY   | ORDERS_DB_MAXCONCURENCY | max-concurrency
            DOMAINS_ORDERSDB                  | DOMAINS_ORDERSDB     | max-concurrency
            MAX_CONCURENCY                    | MAX_CONCURENCY       | Did you mean 'max-concurrency'?
            """)
    void aVariableThatMissesFailsTheStart(String name, String problem, String fix) {
        assertFails(withVariables(Map.of(VARIABLE + name, "9")), problem, fix);
    }

    @Test
    void aVariableMakesNoTwinOfACustomizersDomain() {
        assertFails(
                with().withInitializer(variables(Map.of(VARIABLE + "DOMAINS_ORDERSDB_MODE", "virtual")))
                        .withBean(
                                BlockingTaskExecutorCustomizer.class,
                                () -> builder -> builder.domain("orders-db", domain -> {})),
                "beside 'orders-db'",
                "a customizer registers");
    }

    @Test
    void twoVariablesMayNotDisagree() {
        assertFails(
                withVariables(Map.of(VARIABLE + "MAXCONCURRENCY", "1", VARIABLE + "MAX_CONCURRENCY", "2")),
                "two values",
                "Remove one");
    }

    @Test
    void variablesAloneConfigureEverything() {
        with().withInitializer(variables(Map.of(
                        VARIABLE + "MODE", "Virtual",
                        VARIABLE + "MAX_PENDING_TASKS", "3",
                        VARIABLE + "PLUGINS_0", "dubbo",
                        VARIABLE + "PLUGINS_1", "billing-db",
                        VARIABLE + "DOMAINS_BILLINGDB_MAXCONCURRENCY", "1",
                        VARIABLE + "DOMAINS_DUBBO_MAXCONCURRENCY", "2",
                        VARIABLE + "DOMAINS_SHARD2_MAXCONCURRENCY", "4",
                        VARIABLE + "DOMAINS_SHARD_2_MAXPENDINGTASKS", "5")))
                .run(context -> {
                    var executor = context.getBean(BlockingTaskExecutor.class);
                    assertThat(executor.resolution().requested()).isEqualTo(ExecutionMode.VIRTUAL);
                    assertThat(executor.domains())
                            .extracting(Domain::name, Domain::maxConcurrency, Domain::maxPendingTasks)
                            .containsExactlyInAnyOrder(
                                    tuple("billing-db", 1, 3), tuple("dubbo", 2, 3), tuple("shard-2", 4, 5));
                });
    }

    @Test
    void aStrongerSourceReplacesAWholeListAndHidesAnInvalidValue() {
        inYaml("plugins: [orders, dubbo], max-concurrency: ''")
                .withInitializer(variables(Map.of(VARIABLE + "PLUGINS", "", VARIABLE + "MAXCONCURRENCY", "2")))
                .run(context -> assertThat(
                                context.getBean(BlockingPlugins.class).domain("dubbo"))
                        .isEmpty());
    }

    private static ApplicationContextRunner inYaml(String flowYaml) {
        return with().withInitializer(yaml("shenyu.execution.blocking: {" + flowYaml + "}"));
    }

    private static ApplicationContextRunner withVariables(Map<String, Object> variables) {
        return with().withInitializer(yaml(ORDERS_DB)).withInitializer(variables(variables));
    }

    static void assertFails(ApplicationContextRunner runner, String problem, String fix) {
        runner.run(context -> {
            assertThat(context).hasFailed();
            FailureAnalysis analysis = new InvalidSettingFailureAnalyzer().analyze(context.getStartupFailure());
            assertThat(analysis)
                    .as("analysis of %s", context.getStartupFailure())
                    .isNotNull();
            assertThat(analysis.getDescription()).contains(problem);
            assertThat(analysis.getAction()).contains(fix);
        });
    }

    @ImportAutoConfiguration(BlockingTaskAutoConfiguration.class)
    static class OnlyOurs {}
}
