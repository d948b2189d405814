package io.shenyu.executor.study.data;

/** What a gateway has counted about itself. */
public record Usage(double allocatedBytes, double pinnedMillis) {

    public static Usage parse(String prometheusText) {
        return new Usage(
                value(prometheusText, "gateway_allocated_bytes "),
                1000 * value(prometheusText, "gateway_pinned_seconds_total "));
    }

    public Usage since(Usage earlier) {
        return new Usage(allocatedBytes - earlier.allocatedBytes, pinnedMillis - earlier.pinnedMillis);
    }

    private static double value(String text, String start) {
        return text.lines()
                .filter(line -> line.startsWith(start))
                .mapToDouble(line -> Double.parseDouble(line.substring(start.length())))
                .findFirst()
                .orElseThrow();
    }
}
