package io.shenyu.executor.diagnostics;

import static java.util.stream.Collectors.joining;

import io.shenyu.executor.Resolution;
import io.shenyu.executor.internal.SocketAgent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The doctor's findings, in its two output formats. */
record DoctorReport(
        Jvm jvm,
        Resolution resolution,
        boolean virtualThreads,
        @Nullable Throwable taskFailure) {
    KnownRisks risks() {
        return new KnownRisks(jvm, resolution.adapter());
    }

    String toLines() {
        StringJoiner lines = new StringJoiner(System.lineSeparator());
        entries().forEach((key, value) -> {
            for (Object item : value instanceof List<?> items ? items : List.of(value)) {
                lines.add(key + "=" + Escapes.oneLine(item.toString()));
            }
        });
        return lines.toString();
    }

    String toJson() {
        return entries().entrySet().stream()
                .map(entry -> json(entry.getKey()) + ":" + json(entry.getValue()))
                .collect(joining(",", "{", "}"));
    }

    private static String json(Object value) {
        if (value instanceof List<?> items) {
            return items.stream().map(DoctorReport::json).collect(joining(",", "[", "]"));
        }
        return value instanceof String text ? Escapes.quoted(text) : value.toString();
    }

    private Map<String, Object> entries() {
        Map<String, Object> entries = new LinkedHashMap<>();
        entries.put("java", String.valueOf(jvm.property("java.version")));
        entries.put("vm", String.valueOf(jvm.property("java.vm.name")));
        entries.put("os", String.valueOf(jvm.property("os.name")));
        entries.put("cpus", jvm.cpus());
        entries.put("adapter", resolution.adapter().name().toLowerCase(Locale.ROOT));
        entries.put("virtual-threads", virtualThreads);
        resolution.fallbackReason().ifPresent(reason -> entries.put("fallback-reason", reason));
        entries.put("agent", SocketAgent.isActive());
        entries.put("task", taskFailure == null ? "ok" : taskFailure.toString());
        KnownRisks risks = risks();
        entries.put("warning", risks.warnings());
        entries.put("note", risks.notes());
        return entries;
    }
}
