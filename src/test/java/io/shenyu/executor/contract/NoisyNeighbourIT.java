package io.shenyu.executor.contract;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A quiet key beside keys that flood or hang. Time moves in ticks, and a healthy call takes one to three of them. */
class NoisyNeighbourIT extends SteppedContract {
    private static final Duration TICK = ofMillis(10);
    private static final int TIMEOUT_TICKS = 50;
    private static final int LONGEST_HEALTHY_CALL = 3;
    private static final int TICKS = 250;

    enum Noise {
        /** Calls as quick as the quiet key's. */
        FLOOD,
        /** Calls that take twelve times as long. */
        SLOW_FLOOD,
        /** Calls that end only when they time out. */
        HANG,
        /** Calls that never give their slots back. */
        HANG_FOR_GOOD
    }

    private final List<Sent> live = new ArrayList<>();
    private final List<Sent> quiet = new ArrayList<>();
    private final Random random = new Random(1);
    private int now;

    @ParameterizedTest
    @CsvSource({"16, 1", "16, 2", "64, 2"})
    void aQuietKeyIsNeverRefusedAndTakesAtMostTwiceItsOwnTime(int slots, int noisyKeys) {
        for (Noise noise : Noise.values()) {
            play(slots, noisyKeys, noise, true);

            assertThat(domain.stats().rejected()).as("noise rejected").isPositive();
            assertThat(quiet).as("beside %s", noise).allSatisfy(sent -> {
                assertThat(sent.call.handle.completion()).isCompletedWithValue("done");
                assertThat(sent.endedAt - sent.sentAt).isLessThanOrEqualTo(2 * LONGEST_HEALTHY_CALL);
            });
        }
    }

    @ParameterizedTest
    @EnumSource
    void withoutKeysTheSameTrafficShutsItOut(Noise noise) {
        play(16, 1, noise, false);

        assertThat(quiet)
                .filteredOn(sent ->
                        sent.call.handle.completion().toCompletableFuture().isCompletedExceptionally())
                .hasSizeGreaterThan(quiet.size() / 2);
    }

    /** Each noisy key sends at least three times the capacity. The second begins once the first has its share. */
    private void play(int slots, int noisyKeys, Noise noise, boolean keyed) {
        open(
                slots,
                2 * slots,
                settings ->
                        settings.taskTimeout(TICK.multipliedBy(TIMEOUT_TICKS)).shedLateTasks(true));
        live.clear();
        quiet.clear();
        int callsPerTick = noise == Noise.FLOOD ? 3 * slots / 2 : slots / 8;
        for (now = 0; now < TICKS; now++) {
            for (int key = 0; key < noisyKeys && now >= key * TICKS / 10; key++) {
                for (int i = 0; i < callsPerTick; i++) {
                    send(keyed ? "noisy" + key : NO_KEY, noise);
                }
            }
            if (now % 5 == 0 && now < TICKS - 10) {
                quiet.add(send(keyed ? "quiet" : NO_KEY, Noise.FLOOD));
            }
            live.forEach(Sent::noteStart);
            kit.advance(TICK);
            live.removeIf(Sent::tick);
            settle();
        }
    }

    private Sent send(String key, Noise noise) {
        int quick = random.nextInt(1, LONGEST_HEALTHY_CALL + 1);
        var sent = new Sent(submit(keyed(key)), noise, noise == Noise.SLOW_FLOOD ? 12 * quick : quick);
        live.add(sent);
        return sent;
    }

    private final class Sent {
        final Call call;
        final Noise noise;
        final int ticks;
        final int sentAt = now;
        int startedAt = -1;
        int endedAt;

        Sent(Call call, Noise noise, int ticks) {
            this.call = call;
            this.noise = noise;
            this.ticks = ticks;
        }

        void noteStart() {
            if (startedAt < 0 && call.hasStarted()) {
                startedAt = now;
            }
        }

        /** Returns true once the call has left the domain. */
        boolean tick() {
            if (startedAt < 0) {
                return call.isDone() && !call.hasStarted();
            }
            endedAt = now + 1;
            boolean over = switch (noise) {
                case FLOOD, SLOW_FLOOD -> call.isDone() || endedAt - startedAt >= ticks;
                case HANG -> call.isDone();
                case HANG_FOR_GOOD -> false;
            };
            return over && call.reply.complete("done");
        }
    }
}
