package io.shenyu.executor.benchmarks.interfaces;

import io.shenyu.executor.benchmarks.contenders.AsyncContender;
import io.shenyu.executor.benchmarks.contenders.Contender;
import io.shenyu.executor.benchmarks.contenders.Limits;
import io.shenyu.executor.benchmarks.contenders.Ours;

/**
 * The interfaces that users call. Each opens us behind that interface, or a peer behind what its users would write in
 * its place, as one more {@link Contender}. So every load can drive every interface.
 */
public enum Through {
    SUBMIT,
    CALL,
    INLINE,
    ASYNC,
    MONO,
    DEFER,
    ANNOTATION,
    ISOLATED,
    ANNOTATED_STAGE,
    FEW_KEYS,
    MANY_KEYS,
    VIEW,
    CONTEXT,
    METRICS,
    TRACES;

    public Contender open(String name, Limits limits) {
        return switch (this) {
            case SUBMIT -> Contender.open(name, limits);
            case CALL -> calling(Contender.open(name, limits));
            case INLINE -> Inline.open(name, limits);
            case ASYNC -> Backend.behind(AsyncContender.open(name, limits));
            case MONO -> Monos.fromCallable(name, limits);
            case DEFER -> Monos.defer(name, limits);
            case ANNOTATION -> AnnotatedApplication.plainMethod(name, limits);
            case ISOLATED -> AnnotatedApplication.isolatedMethod(name, limits);
            case ANNOTATED_STAGE -> AnnotatedApplication.stageMethod(name, limits);
            case FEW_KEYS -> new Keys(4).open(name, limits);
            case MANY_KEYS -> new Keys(100_000).open(name, limits);
            case VIEW -> View.open(name, limits);
            case CONTEXT -> Context.open(name, limits);
            case METRICS -> new Metrics().open(name, limits);
            case TRACES -> new Traces().open(name, limits);
        };
    }

    /** Returns whether this contender runs a task on its caller, behind this interface. */
    public boolean staysOnCaller(String name) {
        return this == INLINE || Contender.isInline(name) || (this == ANNOTATION && Ours.isNamed(name));
    }

    private static Contender calling(Contender opened) {
        return Contender.of(timeout -> opened.callingWithTimeout(timeout).asSubmitter(), opened::close);
    }
}
