package io.shenyu.executor.internal;

/**
 * Makes a stack that is nearly full overflow before a step, and not half way through it. The JDK cannot start or wake a
 * thread by halves: a virtual thread whose {@code start} overflows may still run, and is then lost when it parks.
 */
public final class StackRoom {
    /** At least 1.5 kB once compiled, since each frame must keep its arguments. */
    private static final int FRAMES = 32;

    private StackRoom() {}

    /** Throws {@link StackOverflowError} unless there is room to start a thread. */
    public static void require() {
        long unused = descend(FRAMES, 1, 2, 3, 4, 5, 6, 7);
    }

    private static long descend(int frames, long a, long b, long c, long d, long e, long f, long g) {
        return frames == 0 ? a : ((((descend(frames - 1, b, c, d, e, f, g, a) ^ a) * b ^ c) * d ^ e) * f ^ g) + frames;
    }
}
