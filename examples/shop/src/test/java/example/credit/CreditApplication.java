package example.credit;

import com.zaxxer.hikari.HikariDataSource;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.data.domain.AuditorAware;
import org.springframework.data.jpa.repository.config.EnableJpaAuditing;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.method.configuration.EnableMethodSecurity;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.SecurityFilterChain;

/** The shop's store credit: an application that depends on its request's thread in every usual way. */
@SpringBootApplication
@EnableJpaAuditing
@EnableMethodSecurity
class CreditApplication {

    static Optional<String> user() {
        return Optional.ofNullable(SecurityContextHolder.getContext().getAuthentication())
                .map(Authentication::getName);
    }

    @Bean
    AuditorAware<String> auditor() {
        return () -> user().or(() -> Optional.of("system"));
    }

    @Bean
    SecurityFilterChain security(HttpSecurity http) throws Exception {
        return http.csrf(csrf -> csrf.disable())
                .httpBasic(Customizer.withDefaults())
                .authorizeHttpRequests(requests -> requests.requestMatchers("/me/**")
                        .authenticated()
                        .anyRequest()
                        .permitAll())
                .build();
    }

    @Bean
    HikariDataSource north() {
        return pool("north");
    }

    @Bean
    HikariDataSource south() {
        return pool("south");
    }

    /** With a default target, a lost tenant is no error: the rows go to the north. */
    @Bean
    @Primary
    DataSource byTenant() {
        var router = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return Tenants.current();
            }
        };
        router.setTargetDataSources(Map.of("south", south()));
        router.setDefaultTargetDataSource(north());
        return router;
    }

    static HikariDataSource pool(String schema) {
        var pool = new HikariDataSource();
        pool.setJdbcUrl(RunningCredit.URL);
        pool.setMinimumIdle(0);
        if (RunningCredit.POSTGRESQL) {
            pool.setSchema(schema);
        } else {
            pool.setCatalog(schema);
        }
        return pool;
    }
}
