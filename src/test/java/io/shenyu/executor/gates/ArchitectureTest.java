package io.shenyu.executor.gates;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;

import io.shenyu.executor.internal.Log;
import io.shenyu.executor.internal.Timer;
import io.shenyu.executor.internal.engine.DomainSettings;
import io.shenyu.executor.internal.engine.Engine;
import io.shenyu.executor.internal.engine.ExecutorSettings;
import java.util.ServiceLoader;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.StampedLock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
    private static final String ROOT = "io.shenyu.executor";
    private static final String[] ADAPTERS = {"reactor", "micrometer", "dubbo", "grpc", "jdbc", "diagnostics", "testing"
    };

    @Test
    void packagesDependDownwardsOnly() {
        var layers = layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .withOptionalLayers(true)
                .layer("spring")
                .definedBy(ROOT + ".spring..")
                .layer("api")
                .definedBy(ROOT)
                .layer("engine")
                .definedBy(ROOT + ".internal.engine")
                .layer("shedding")
                .definedBy(ROOT + ".internal.shedding")
                .layer("internal")
                .definedBy(ROOT + ".internal", ROOT + ".internal.jfr")
                .whereLayer("spring")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("shedding")
                .mayOnlyBeAccessedByLayers("engine")
                .whereLayer("shedding")
                .mayNotAccessAnyLayer()
                .whereLayer("internal")
                .mayOnlyAccessLayers("api");
        for (String adapter : ADAPTERS) {
            layers = layers.layer(adapter)
                    .definedBy(ROOT + "." + adapter + "..")
                    .whereLayer(adapter)
                    .mayOnlyBeAccessedByLayers("spring");
        }
        layers.whereLayer("engine")
                .mayOnlyBeAccessedByLayers("api", "spring", "testing")
                .check(BaseClasses.IMPORTED);
    }

    @Test
    void theTopPackageHoldsOnlyTheApiAndNamesOnlyTheEnginesEntry() {
        classes()
                .that()
                .resideInAPackage(ROOT)
                .and()
                .areTopLevelClasses()
                .and()
                .doNotHaveSimpleName("package-info")
                .should()
                .bePublic()
                .check(BaseClasses.IMPORTED);
        noClasses()
                .that()
                .resideInAPackage(ROOT)
                .should()
                .dependOnClassesThat(resideInAPackage(ROOT + ".internal..")
                        .and(not(belongToAnyOf(Engine.class, ExecutorSettings.class, DomainSettings.class))))
                .check(BaseClasses.IMPORTED);
    }

    @Test
    void sheddingHasNoThreadClockOrCallback() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + ".internal.shedding")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, Runnable.class, Callable.class, CompletableFuture.class, Log.class)
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethodWhere(target(owner(assignableTo(Timer.class))))
                .check(BaseClasses.IMPORTED);
    }

    /** A lock that queues its waiters may wake a virtual thread that has no carrier, and leave the others behind it. */
    @Test
    void theCoreTakesNoLockThatQueues() {
        noClasses()
                .that()
                .resideInAnyPackage(ROOT, ROOT + ".internal", ROOT + ".internal.shedding", ROOT + ".internal.engine")
                .should()
                .dependOnClassesThat(assignableTo(Lock.class).or(belongToAnyOf(StampedLock.class, Semaphore.class)))
                .check(BaseClasses.IMPORTED);
    }

    /** On busy cores a yield costs a whole round of the scheduler. */
    @Test
    void onlyAConvoyOfInlineCallsYields() {
        noClasses()
                .that()
                .doNotHaveSimpleName("InlineCall")
                .should()
                .callMethod(Thread.class, "yield")
                .check(BaseClasses.IMPORTED);
    }

    @ParameterizedTest
    @CsvSource({
        "'', ''",
        ".internal, ''",
        ".internal.shedding, ''",
        ".internal.engine, ''",
        ".jdbc, ''",
        ".testing, ''",
        ".internal.jfr, jdk.jfr..",
        ".diagnostics, ''",
        ".reactor, reactor.. org.reactivestreams.. io.micrometer.context..",
        ".micrometer, io.micrometer..",
        ".grpc, io.grpc..",
        ".dubbo, org.apache.dubbo.."
    })
    void aPackageUsesOnlyTheJdkAndItsOwnLibrary(String name, String libraries) {
        classes()
                .that()
                .resideInAPackage(ROOT + name)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage((ROOT + ".. java.. javax.. org.jspecify.. " + libraries).split(" "))
                .allowEmptyShould(true)
                .check(BaseClasses.IMPORTED);
    }

    @Test
    void nothingUsesServiceLoaderOrTheJdksPrivateClasses() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(ServiceLoader.class)
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage("sun..", "jdk.internal..")
                .check(BaseClasses.IMPORTED);
    }
}
