package io.shenyu.executor.spring.http;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.util.ReflectionUtils;

/** Builds a request of Spring's again with one value replaced. Its fields are final, and the JDK is ending writes to those. */
record RequestCopier(Constructor<?> constructor, List<Field> arguments, Field replaced) {

    /** Finds the constructor that has a parameter for each field. */
    static RequestCopier of(Class<?> type, String replaced) throws ReflectiveOperationException {
        List<Field> fields = Stream.of(type.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .toList();
        fields.forEach(ReflectionUtils::makeAccessible);
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            List<Field> arguments = Stream.of(constructor.getParameters())
                    .flatMap(parameter -> fieldFor(parameter, fields))
                    .toList();
            if (constructor.getParameterCount() == fields.size()
                    && Set.copyOf(arguments).size() == fields.size()) {
                return new RequestCopier(constructor, arguments, type.getDeclaredField(replaced));
            }
        }
        throw new NoSuchMethodException("No constructor sets each of " + fields);
    }

    /** The type decides, and among fields of one type the name. */
    private static Stream<Field> fieldFor(Parameter parameter, List<Field> fields) {
        return fields.stream()
                .filter(field -> field.getType() == parameter.getType())
                .max(Comparator.comparing(field -> field.getName().equals(parameter.getName())))
                .stream();
    }

    ClientHttpRequest copy(ClientHttpRequest request, UnaryOperator<Object> replacement) {
        @Nullable Object[] values = new Object[arguments.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = ReflectionUtils.getField(arguments.get(i), request);
            values[i] = arguments.get(i).equals(replaced) ? replacement.apply(requireNonNull(value)) : value;
        }
        var copy = (ClientHttpRequest) BeanUtils.instantiateClass(constructor, values);
        request.getHeaders().forEach(copy.getHeaders()::put); // a factory may have set some
        return copy;
    }
}
