package io.shenyu.executor.carrierbench;

import java.util.List;

/** What a request makes the server do, with a light and a moderate rate in requests a second. */
enum Handler {
    AT_ONCE("at-once", 1000, 4000),
    HTTP("http", 500, 2000),
    POSTGRES("postgres", 500, 2000);

    private final String path;
    private final int light;
    private final int moderate;

    Handler(String path, int light, int moderate) {
        this.path = path;
        this.light = light;
        this.moderate = moderate;
    }

    List<Integer> rates() {
        return List.of(light, moderate);
    }

    @Override
    public String toString() {
        return path;
    }
}
