package example.shop;

import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;

/** Spring Security is on the tests' class path for the store credit. The rest of the shop has no users. */
@Configuration
@ConditionalOnWebApplication
class OpenDoors {

    @Bean
    SecurityFilterChain everyone(HttpSecurity http) throws Exception {
        return http.csrf(csrf -> csrf.disable()).build();
    }
}
