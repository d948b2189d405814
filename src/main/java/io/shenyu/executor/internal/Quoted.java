package io.shenyu.executor.internal;

/** Puts a caller's text into a message without letting it forge a log line or flood the log. */
public final class Quoted {
    private static final int LONGEST = 100;

    private Quoted() {}

    /** Returns the start of the text, on one line and in quotes. */
    public static String text(String text) {
        return "'" + shortLine(text) + "'";
    }

    /** Returns the start of the text, on one line. */
    public static String shortLine(String text) {
        if (text.length() <= LONGEST) {
            return oneLine(text);
        }
        // Half a surrogate pair would make a whole JSON answer invalid.
        int end = Character.isHighSurrogate(text.charAt(LONGEST - 1)) ? LONGEST - 1 : LONGEST;
        return oneLine(text.substring(0, end)) + "...";
    }

    /** Replaces each control character and line separator. */
    public static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", "?");
    }
}
