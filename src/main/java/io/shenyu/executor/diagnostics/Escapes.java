package io.shenyu.executor.diagnostics;

/** Keeps foreign text, such as a property's value, from breaking the format of the doctor's output. */
final class Escapes {
    private Escapes() {}

    /** Escapes everything outside printable ASCII, so the result is one line in any console encoding. */
    static String oneLine(String text) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= ' ' && c <= '~') {
                line.append(c);
            } else {
                line.append("\\u%04x".formatted((int) c));
            }
        }
        return line.toString();
    }

    /** Returns a JSON string literal. */
    static String quoted(String text) {
        return '"' + oneLine(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }
}
