package io.shenyu.executor.spring;

import static io.shenyu.executor.spring.Applications.with;
import static io.shenyu.executor.spring.ConfigurationAsTypedTest.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.BlockingTaskExecutor;
import io.shenyu.executor.Domain;
import net.bytebuddy.ByteBuddy;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class PluginsTest {
    /** Stands in for ShenYu, in a class loader that no other test sees. The starter's tests run a real gateway. */
    private static final Class<?> SHENYU_HANDLER = new ByteBuddy()
            .subclass(Object.class)
            .name("org.apache.shenyu.web.handler.ShenyuWebHandler")
            .make()
            .load(PluginsTest.class.getClassLoader())
            .getLoaded();

    @ParameterizedTest
    @CsvSource({"grpc, grpc", "springCloud, spring-cloud", "My Auth_v2, my-auth-v2", "3ds, plugin-3ds"})
    void aListedPluginGetsADomainWithTheDefaults(String plugin, String name) {
        with("plugins=" + plugin, "max-pending-tasks=5").run(context -> {
            Domain domain =
                    context.getBean(BlockingPlugins.class).domain(plugin).orElseThrow();
            assertThat(domain)
                    .extracting(Domain::name, Domain::maxConcurrency, Domain::maxPendingTasks)
                    .containsExactly(name, 64, 5);
        });
    }

    @ParameterizedTest
    @CsvSource({"认证", "--"})
    void aNameThatNoDomainCanHaveIsRefused(String plugin) {
        assertFails(with("plugins=" + plugin), plugin, "ASCII");
    }

    @Test
    void theStarterIsToldWhatIsListedAndWhatComesLater() {
        with("plugins=grpc,myAuth,my-auth", "plugins-loaded-later=my_auth,unlisted")
                .run(context -> {
                    var plugins = context.getBean(BlockingPlugins.class);
                    assertThat(plugins.listed()).containsExactly("grpc", "myAuth");
                    assertThat(plugins.isLoadedLater("myAuth")).isTrue();
                    assertThat(plugins.isLoadedLater("grpc")).isFalse();
                    assertThat(plugins.isLoadedLater("unlisted")).isFalse();
                    assertThat(plugins.domain("unlisted")).isEmpty();
                });
    }

    @Test
    void anOwnExecutorMustHaveTheListedDomains() {
        assertFails(
                with("plugins=grpc")
                        .withBean(
                                BlockingTaskExecutor.class,
                                () -> BlockingTaskExecutor.builder().build()),
                "'grpc' is unknown",
                "declare the domain");
    }

    @Test
    void aGatewayThatMovesNothingDoesNotStart() {
        assertFails(gateway("plugins=dubbo,grpc"), "[dubbo, grpc]", "shenyu-executor-starter");
        assertFails(gateway("plugins=late", "plugins-loaded-later=late"), "[late]", "shenyu-executor-starter");
        assertFails(gateway("plugins=own,grpc").withBean(OwnPlugin.class), "[grpc]", "shenyu-executor-starter");
    }

    @Test
    void aGatewayStartsIfEveryListedPluginIsMoved() {
        gateway("plugins=").run(context -> assertThat(context).hasNotFailed());
        gateway("plugins=own")
                .withBean(OwnPlugin.class)
                .run(context -> assertThat(context).hasNotFailed());
        gateway("plugins=dubbo,grpc")
                .withBean(Starter.class)
                .run(context -> assertThat(context).hasNotFailed());
    }

    @Test
    void aSliceOfAGatewayStartsWithoutTheStarter() {
        with("plugins=dubbo")
                .withClassLoader(SHENYU_HANDLER.getClassLoader())
                .run(context -> assertThat(context).hasNotFailed());
    }

    private static ApplicationContextRunner gateway(String... properties) {
        return with(properties).withClassLoader(SHENYU_HANDLER.getClassLoader()).withBean(SHENYU_HANDLER);
    }

    static final class OwnPlugin {
        OwnPlugin(BlockingPlugins plugins) {
            assertThat(plugins.domain("own")).isPresent();
        }
    }

    static final class Starter {
        Starter(BlockingPlugins plugins) {
            assertThat(plugins.listed()).isNotEmpty();
        }
    }
}
