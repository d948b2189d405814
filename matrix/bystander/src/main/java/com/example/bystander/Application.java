package com.example.bystander;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Starts, prints its own answer to each path among the arguments, and stops. */
@SpringBootApplication
@RestController
public class Application {

    @GetMapping("/hello")
    String hello() {
        return "hello";
    }

    public static void main(String[] args) throws Exception {
        try (var context = SpringApplication.run(Application.class, args)) {
            String server = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
            HttpClient client = HttpClient.newHttpClient();
            for (String path : args) {
                if (path.startsWith("/")) {
                    var request =
                            HttpRequest.newBuilder(URI.create(server + path)).build();
                    var response = client.send(request, HttpResponse.BodyHandlers.ofString());
                    System.out.println("answer: " + response.statusCode() + " " + response.body());
                }
            }
        }
    }
}
