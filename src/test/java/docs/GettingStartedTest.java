package docs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import demo.Prices;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** Starts the service of docs/getting-started.md with the settings on that page. */
class GettingStartedTest {
    @Test
    void aStalledCallIsAnsweredWith504(@TempDir Path folder) throws Exception {
        String yaml = Files.readString(Path.of("docs/getting-started.md"))
                .split("```yaml", -1)[1]
                .split("```", -1)[0];
        Path settings = Files.write(folder.resolve("application.yml"), yaml.getBytes(UTF_8));

        try (var service = new SpringApplicationBuilder(Prices.class)
                .registerShutdownHook(false)
                .properties(
                        "spring.config.location=" + settings.toUri(),
                        "spring.main.banner-mode=off",
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "logging.level.root=warn")
                .run()) {
            String port = service.getEnvironment().getRequiredProperty("local.server.port");
            var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/price?delay=60000"));

            var response = HttpClient.newHttpClient().send(request.build(), BodyHandlers.discarding());

            assertThat(response.statusCode()).isEqualTo(504);
        }
    }
}
