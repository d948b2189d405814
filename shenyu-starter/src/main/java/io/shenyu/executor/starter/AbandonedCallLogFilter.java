package io.shenyu.executor.starter;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import org.apache.shenyu.plugin.grpc.client.ShenyuGrpcClient;
import org.apache.shenyu.plugin.grpc.proto.MessageWriter;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;

/** Drops the errors that ShenYu logs for each gRPC call that we cancel. Other failures are logged as before. */
final class AbandonedCallLogFilter extends TurboFilter {
    private AbandonedCallLogFilter() {}

    static void install() {
        var logging = (LoggerContext) LoggerFactory.getILoggerFactory();
        logging.getTurboFilterList().removeIf(AbandonedCallLogFilter.class::isInstance);
        var filter = new AbandonedCallLogFilter();
        filter.start();
        logging.addTurboFilter(filter);
    }

    @Override
    public FilterReply decide(
            @Nullable Marker marker,
            Logger logger,
            Level level,
            @Nullable String format,
            Object @Nullable [] arguments,
            @Nullable Throwable failure) {
        String name = logger.getName();
        return level.equals(Level.ERROR)
                        && (name.equals(MessageWriter.class.getName()) || name.equals(ShenyuGrpcClient.class.getName()))
                        && GrpcTransport.inAbandonedCall()
                ? FilterReply.DENY
                : FilterReply.NEUTRAL;
    }
}
