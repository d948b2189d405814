package io.shenyu.executor.spring.configuration;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;
import org.springframework.util.unit.DataSize;

/**
 * A property whose key is understood.
 *
 * @param key canonical, and relative to the prefix
 */
record Setting(String key, Class<?> type, String value, TypedProperty typed) {

    /** Returns whether the key only heads others, as {@code domains} does. */
    boolean isSection() {
        return type == Map.class || type.isRecord();
    }

    /** Refuses the values that Boot would bind without complaint, but not as they were meant. */
    void checkUnambiguous() {
        if (key.endsWith("]") && type != List.class) {
            throw invalid("Do not write it as a list.", null);
        }
        if (isSection() && !value.isEmpty()) {
            throw invalid("Put keys under it instead of a value.", null);
        }
        if (!isSection() && type != List.class && type != String.class && value.isEmpty()) {
            throw malformed(null);
        }
        if (TypedProperty.CLOCK_TIME.matcher(value).matches()) {
            throw invalid(
                    "YAML reads digits with a colon as one number in base 60. Set it to " + expectedForm() + ".", null);
        }
        boolean smallAndBare = value.matches("\\+?0*[1-9][0-9]{0,2}");
        if (smallAndBare && type == Duration.class) {
            throw invalid("Add the unit: " + value + "s or " + value + "ms.", null);
        }
        if (smallAndBare && type == DataSize.class) {
            throw invalid("Add the unit: " + value + "MB, " + value + "KB or " + value + "B.", null);
        }
    }

    /** Reports a value that is not of the key's type. */
    InvalidSettingException malformed(@Nullable Throwable cause) {
        return invalid("Set it to " + expectedForm() + ".", cause);
    }

    /** Reports a value of the right type that breaks a rule. */
    InvalidSettingException refused(String rule, Throwable cause) {
        return invalid("It must be " + rule + ". Set it to " + expectedForm() + ".", cause);
    }

    private InvalidSettingException invalid(String fix, @Nullable Throwable cause) {
        return new InvalidSettingException(
                "The value '" + value + "' of " + typed.describe() + " is invalid.", fix, cause);
    }

    private String expectedForm() {
        Class<?> boxed = ClassUtils.resolvePrimitiveIfNecessary(type);
        if (type.isEnum()) {
            return "one of " + Arrays.toString(type.getEnumConstants()).toLowerCase(Locale.ROOT);
        } else if (type == Duration.class) {
            return "a whole number and a unit with no space between, such as 3s or 1500ms. If you want no"
                    + " limit, write a long time such as 365d";
        } else if (type == DataSize.class) {
            return "a whole number and a unit in capitals, such as 512KB or 64MB";
        } else if (boxed == Integer.class) {
            return "a whole number in plain digits, at most " + Integer.MAX_VALUE;
        }
        return boxed == Boolean.class ? "true or false" : "a list of names, numbered from 0 without gaps";
    }
}
