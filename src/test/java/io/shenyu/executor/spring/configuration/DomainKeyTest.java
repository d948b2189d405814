package io.shenyu.executor.spring.configuration;

import static org.assertj.core.api.Assertions.assertThat;

import io.shenyu.executor.Domain;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DomainKeyTest {

    @Test
    void everyKeyOfADomainIsInTheTable() {
        assertThat(DomainKey.ALL)
                .extracting(DomainKey::name)
                .containsExactlyElementsOf(Keys.OF_DOMAIN.types().keySet());
    }

    @Test
    void everySettingThatTextCanExpressHasAKey() {
        var settings = Stream.of(Domain.Builder.class.getMethods())
                .filter(method -> method.getReturnType() == Domain.Builder.class)
                .map(Method::getName)
                .filter(name -> !name.equals("virtualThreads"))
                .map(Spelling::dashed);
        assertThat(settings)
                .containsExactlyInAnyOrderElementsOf(Keys.OF_DOMAIN.types().keySet());
    }
}
