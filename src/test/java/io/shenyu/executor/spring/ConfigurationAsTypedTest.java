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
import io.shenyu.executor.spring.configuration.SupportedVersions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.env.ConfigTreePropertySource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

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
            task-timeout: 30:00                      | '30:00'                       | base 60
            domains.orders.task-timeout: 1:30        | '1:30'                        | base 60
            shutdown-grace-period: 0:30:00           | '0:30:00'                     | such as 3s
            task-timeout: 1.5s                       | '1.5s'                        | 1500ms
            shutdown-grace-period: 30                | '30'                          | 30s or 30ms
            shutdown-grace-period: -1s               | blocking.shutdown-grace       | zero or more
            max-concurency: 1                        | blocking.max-concurency       | mode, max-concurrency
            timeout: 1s                              | blocking.timeout              | task-timeout
            domain.orders.mode: virtual              | blocking.domain.orders.mode   | domains
            diagnostics.pining-monitor: true         | pining-monitor                | diagnostics.pinning-monitor
            diagnostics: true                        | blocking.diagnostics          | Put keys under it
            domains: orders                          | blocking.domains              | Put keys under it
            domains: [orders]                        | blocking.domains[0]           | a key under domains
            domains.orders: 8                        | domains.orders                | Put keys under it
            domains.orders.max-concurency: 1         | orders.max-concurency         | mode, max-concurrency
            domains.orders.fallback: fail            | orders.fallback               | this level are mode,
            domains.orders.context-keys: [mdc]       | orders.context-keys           | this level are mode,
            domains.orders.colour: red               | orders.colour                 | interrupt-on-cancel
            instances.db.max-concurrency: 5          | blocking.instances.db         | domains, diagnostics
            db.max-concurrency: 5                    | blocking.db.max-concurrency   | domains, diagnostics
            domains.orders.max-concurrency: 0        | orders.max-concurrency        | at least 1
            domains.orders.max-retained-bytes: 4 gigs | orders.max-retained-bytes    | 64MB
            domains.orders.shed-late-tasks: maybe    | orders.shed-late-tasks        | true or false
            domains.3ds.mode: virtual                | 3ds                           | begins with a letter
            domains.café.mode: virtual               | café                          | ASCII letters
            domains.orders: {mode: virtual, pool.max-concurrency: 1} | 'orders-pool' beside [orders] | Correct its name
            domains.orders: {mode: virtual, max-concurency: ''}      | orders.max-concurency | Correct its name
            domains.orders.max-retained-bytes: 64    | '64'                          | 64MB, 64KB or 64B
            max-retained-bytes: 0                    | blocking.max-retained-bytes   | left out for no limit
            task-timeout: 0                          | '0'                           | a long time such as 365d
            task-timeout: -1                         | '-1'                          | a long time such as 365d
            task-timeout: none                       | 'none'                        | a long time such as 365d
            domains.orders.task-timeout: 0           | orders.task-timeout           | a long time such as 365d
            task-timeout: 1s, taskTimeout: 2s        | blocking.taskTimeout          | Remove one
            max_concurrency: 1, max-concurrency: 2   | two values                    | Remove one
            domains: {aB.mode: virtual, a_b.mode: platform} | two values             | Remove one
            domains: {orders-db: {}, ordersdb: {}}   | beside 'orders-db'            | rename one domain
            plugins: [dubo]                          | 'dubo', which is nearly 'dubbo' | Correct the name
            plugins: [order], domains.orders: {}     | 'order', which is nearly 'orders' | Correct the name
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
        assertFails(
                with().withSystemProperties("shenyu.execution.blocking.mod=virtual"),
                "blocking.mod",
                "mode, max-concurrency");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "shenyu.exection.blocking.mode",
                "shenyu.execution.domains.orders.task-timeout",
                "shenyu.execution.max-concurrency",
                "shenyu.executor.mode",
                "shenyu.blocking.plugins",
                "shenyu.blocking.execution.mode",
                "shenyu.domains.orders.mode",
                "spring.shenyu.execution.blocking.mode",
                "SHENYU_BLOCKING_MAX_CONCURRENCY",
                "SHENYU_BLOCKING_DOMAINS_ORDERS_MODE"
            })
    void aKeyAtTheWrongDepthIsRefusedWithTheRightPrefix(String typed) {
        assertFails(with().withPropertyValues(typed + "=1"), typed, "Begin it with shenyu.execution.blocking.");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "shenyu.fallback.enabled",
                "shenyu.plugins",
                "shenyu.domains.admin",
                "shenyu.execution.carrier.domains",
                "SHENYU_EXECUTOR_SERVICE_HOST",
                "SHENYU_BLOCKING_PORT",
                "OTHER_SHENYU_EXECUTION_BLOCKING_MODE",
                "management.metrics.enable.shenyu.blocking.submitted",
                "spring.task.execution.mode"
            })
    void aKeyThatOnlyResemblesOursIsLeftAlone(String key) {
        with().withPropertyValues(key + "=1")
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(BlockingTaskExecutor.class));
    }

    @Test
    void aVariableOfAnyNameMayFillAPlaceholder() {
        inYaml("domains.orders.max-concurrency: '${SHENYU_BLOCKING_MAX_CONCURRENCY:1}'")
                .withInitializer(variables(Map.of("SHENYU_BLOCKING_MAX_CONCURRENCY", "9")))
                .run(context -> assertSlots(context, tuple("orders", 9)));
    }

    @ParameterizedTest
    @CsvSource({
        "backendA, backend-a", "orders_db, orders-db", "orders.db, orders-db", "[orders.db], orders-db",
        "Orders_DB, orders-db", "ordersDB, orders-db", "ORDERS, orders", "orders-mode, orders-mode"
    })
    void oneNameWorksInEverySpelling(String typed, String name) {
        String variable = VARIABLE + "DOMAINS_" + name.replace("-", "").toUpperCase(Locale.ROOT) + "_MAXCONCURRENCY";
        inYaml("plugins: ['" + typed + "'], domains: {'" + typed + "': {max-pending-tasks: 2}}")
                .withInitializer(variables(Map.of(variable, "9")))
                .run(context -> {
                    assertSlots(context, tuple(name, 9));
                    Domain domain =
                            context.getBean(BlockingTaskExecutor.class).domain(typed.replaceAll("[\\[\\]]", ""));
                    assertThat(domain.maxPendingTasks()).isEqualTo(2);
                    assertThat(context.getBean(BlockingPlugins.class).domain(typed))
                            .containsSame(domain);
                });
        inYaml("domains: {'" + typed + "': }").run(context -> assertSlots(context, tuple(name, 64)));
    }

    @ParameterizedTest
    @CsvSource({"springCloud, spring-cloud", "spring-cloud, spring-cloud", "springcloud, springCloud"})
    void aPluginIsMovedHoweverItIsSpelt(String listed, String domain) {
        with("plugins=" + listed, "domains." + domain + "=")
                .run(context -> assertThat(context.getBean(BlockingPlugins.class)
                                .domain("springCloud")
                                .map(Domain::name))
                        .contains("spring-cloud"));
    }

    @Test
    void anOverrideInAnotherSpellingKeepsTheDomainsName() {
        with("domains.ordersdb.max-concurrency=9")
                .withInitializer(yaml(ORDERS_DB))
                .run(context -> assertSlots(context, tuple("orders-db", 9)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                VARIABLE + "DOMAINS_ORDERS_DB_MAX_CONCURRENCY",
                "SHENYU/EXECUTION/BLOCKING/DOMAINS/ORDERSDB/MAX_CONCURRENCY",
                "shenyu.execution.blocking.domains.orders-db.max-concurrency"
            })
    void aConfigTreeIsReadInEitherStyle(String file, @TempDir Path tree) throws Exception {
        Files.createDirectories(tree.resolve(file).getParent());
        Files.writeString(tree.resolve(file), "9\r\n");
        with().withInitializer(yaml(ORDERS_DB))
                .withInitializer(first(new ConfigTreePropertySource("tree", tree)))
                .run(context -> assertSlots(context, tuple("orders-db", 9)));
    }

    @Test
    void aSourceThatCannotListItsKeysIsAsked() {
        var unlisted = new PropertySource<>("unlisted") {
            @Override
            public Object getProperty(String name) {
                return name.equals("shenyu.execution.blocking.domains.orders-db.max-concurrency") ? "9" : null;
            }
        };
        with().withInitializer(yaml(ORDERS_DB))
                .withInitializer(first(unlisted))
                .run(context -> assertSlots(context, tuple("orders-db", 9)));
    }

    @Test
    void theFilesOfAConfigServerOverrideEachOther() {
        var files = new CompositePropertySource("server");
        files.addPropertySource(new MapPropertySource("prod", Map.of("shenyu.execution.blocking.maxConcurrency", 9)));
        files.addPropertySource(new MapPropertySource("base", Map.of("shenyu.execution.blocking.max-concurrency", 1)));
        with("domains.orders=").withInitializer(first(files)).run(context -> assertSlots(context, tuple("orders", 9)));
    }

    @Test
    void theApplicationsPrefixForVariablesIsKept() {
        var environment = new StandardEnvironment();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        environment
                .getPropertySources()
                .replace(
                        name,
                        new SystemEnvironmentPropertySource(
                                name,
                                Map.of(
                                        "APP_" + VARIABLE + "DOMAINS_ORDERS_MAXCONCURRENCY",
                                        "9",
                                        VARIABLE + "DOMAINS_OTHER_MAXCONCURRENCY",
                                        "1")));
        try (var context = Applications.application(WebApplicationType.NONE, OnlyOurs.class)
                .environment(environment)
                .environmentPrefix("app")
                .run()) {
            assertSlots(context, tuple("orders", 9));
        }
    }

    @ParameterizedTest
    @CsvSource({"3.1.12, 6.0.21", "2.7.18, 5.3.31", "3.3.1, 5.3.39", "2.3.0.RELEASE,"})
    void anOldSpringIsRefusedWithTheVersionsNeeded(String boot, String framework) {
        assertThatThrownBy(() -> SupportedVersions.check(boot, framework))
                .hasMessageContainingAll("needs Spring Boot 3.3", "Framework 6.1", boot);
    }

    @Test
    void aBeanThatAsksForAnUnknownDomainFailsTheStart() {
        assertFails(
                with("domains.order=").withBean(AutoConfigurationTest.ListenerThatNeedsTheExecutor.class),
                "The domain 'orders' is unknown. The choices are [order]",
                "Correct the name");
    }

    @Test
    void aBeanThatNeedsTheExecutorIsToldToSetAKey() {
        assertFails(
                with().withBean(AutoConfigurationTest.ListenerThatNeedsTheExecutor.class),
                "only once a property under shenyu.execution.blocking is set",
                "Declare a domain");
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
        assertThat(output).containsSubsequence("APPLICATION FAILED TO START", "'dubo'", "'dubbo'", "Action:");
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
            DOMAINS_ORDERDB_MAXCONCURRENCY    | beside [orders-db]   | Correct its name
            DOMAINS_ORDERS_MAXCONCURRENCY     | beside [orders-db]   | Correct its name
            DOMAINS_DB_MAXCONCURRENCY         | beside [orders-db]   | Correct its name
            DOMAINS_ORDERS_DB_MAXCONCURENCY   | ORDERS_DB_MAXCONCURENCY | max-concurrency
            DOMAINS_ORDERSDB                  | DOMAINS_ORDERSDB     | max-concurrency
            MAX_CONCURENCY                    | MAX_CONCURENCY       | mode, max-concurrency
            """)
    void aVariableThatMissesFailsTheStart(String name, String problem, String fix) {
        assertFails(withVariables(Map.of(VARIABLE + name, "9")), problem, fix);
    }

    @ParameterizedTest
    @ValueSource(strings = {"order-db", "ordres-db"})
    void aSlipOnTheCommandLineFailsTheStart(String name) {
        String property = "shenyu.execution.blocking.domains." + name + ".max-concurrency=9";
        var runner = with().withInitializer(yaml(ORDERS_DB));
        assertFails(
                runner.withInitializer(first(new SimpleCommandLinePropertySource("--" + property))),
                "beside [orders-db]",
                "Correct its name");
        assertFails(runner.withSystemProperties(property), "beside [orders-db]", "Correct its name");
    }

    @ParameterizedTest
    @CsvSource({"orders-db, 1", "ordersDb, 1", "orders-db2, 2", "orders-db-read, 2", "billing, 2"})
    void theCommandLineMayChangeOrAddADomain(String name, int domains) {
        with().withInitializer(yaml(ORDERS_DB))
                .withInitializer(first(new SimpleCommandLinePropertySource(
                        "--shenyu.execution.blocking.domains." + name + ".max-concurrency=9")))
                .run(context -> {
                    var executor = context.getBean(BlockingTaskExecutor.class);
                    assertThat(executor.domains()).hasSize(domains);
                    assertThat(executor.domain(name).maxConcurrency()).isEqualTo(9);
                });
    }

    @Test
    void aVariableMakesNoTwinOfACustomizersDomain() {
        var customized = with().withBean(
                        BlockingTaskExecutorCustomizer.class,
                        () -> builder -> builder.domain("orders-db", domain -> {}));
        assertFails(
                customized.withInitializer(variables(Map.of(VARIABLE + "DOMAINS_ORDERDB_MODE", "virtual"))),
                "beside [orders-db]",
                "a customizer registers");
        customized
                .withInitializer(variables(Map.of(VARIABLE + "DOMAINS_ORDERSDB_MODE", "virtual")))
                .run(context ->
                        assertThat(context).getFailure().hasMessageContaining("already registered as 'ordersdb'"));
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

    private static void assertSlots(ApplicationContext context, Tuple nameAndSlots) {
        assertThat(context.getBean(BlockingTaskExecutor.class).domains())
                .extracting(Domain::name, Domain::maxConcurrency)
                .containsExactly(nameAndSlots);
    }

    private static ApplicationContextInitializer<ConfigurableApplicationContext> first(PropertySource<?> source) {
        return context -> context.getEnvironment().getPropertySources().addFirst(source);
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
            assertThat(analysis.getAction()).contains(fix).doesNotContain("'default'");
        });
    }

    @ImportAutoConfiguration(BlockingTaskAutoConfiguration.class)
    static class OnlyOurs {}
}
