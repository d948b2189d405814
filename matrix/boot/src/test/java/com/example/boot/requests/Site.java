package com.example.boot.requests;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.shenyu.executor.TaskContext;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.http.ResponseEntity;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.multipart.MultipartFile;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.mvc.method.annotation.SseEmitter;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

/** An ordinary application, with Spring Security and a catch-all handler. A request may ask it to dawdle. */
@EnableAutoConfiguration
@RestController
class Site {
    static final int DOWNLOAD = 4 << 20;

    private final JdbcTemplate jdbc;

    Site(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
        jdbc.execute("CREATE TABLE orders (id int)");
    }

    @Bean
    static SecurityFilterChain security(HttpSecurity http) throws Exception {
        return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                .httpBasic(Customizer.withDefaults())
                .csrf(csrf -> csrf.disable())
                .cors(cors -> cors.configurationSource(request -> new CorsConfiguration().applyPermitDefaultValues()))
                .build();
    }

    @Bean
    static UserDetailsService users() {
        return name -> {
            if (name.equals("slow")) {
                stall();
            }
            return User.withUsername(name).password("{noop}secret").build();
        };
    }

    /** Reads a parameter ahead of MVC, as the filter against CSRF does, which makes the container read an upload. */
    @Bean
    static Filter early() {
        return (request, response, chain) -> {
            String query = ((HttpServletRequest) request).getQueryString();
            if ("early".equals(query) && request.getParameter("fail") != null) {
                throw new IOException("a filter's own failure");
            }
            chain.doFilter(request, response);
        };
    }

    @Bean
    static InTask inTask() {
        return new InTask();
    }

    @ExceptionHandler
    ResponseEntity<String> anything(Exception failure) {
        return ResponseEntity.internalServerError()
                .body("caught " + failure.getClass().getSimpleName());
    }

    @GetMapping("/json")
    Map<String, List<Integer>> json() {
        return Map.of("caf\u00e9", List.of(1, 2));
    }

    @GetMapping("/text")
    void text(HttpServletResponse response) throws IOException {
        response.setContentType("text/plain;charset=UTF-8");
        response.getWriter().print("discarded");
        response.resetBuffer();
        response.getWriter().printf("caf\u00e9 %d%n", 7);
    }

    @GetMapping("/redirect")
    void redirect(HttpServletResponse response) throws IOException {
        response.sendRedirect("json");
    }

    @GetMapping("/forward")
    ModelAndView forward(@RequestParam(defaultValue = "/text") String to) {
        return new ModelAndView("forward:" + to);
    }

    @GetMapping("/teapot")
    void teapot(HttpServletResponse response) throws IOException {
        response.sendError(418);
    }

    @GetMapping("/bug")
    void bug() {
        throw new IllegalStateException("bug");
    }

    @GetMapping({"/left", "/exports/left"})
    String left() {
        return TaskContext.find().map(task -> "" + task.remaining().toMillis()).orElse("no task");
    }

    @GetMapping("/stall")
    void half(HttpServletResponse response) throws IOException {
        response.setStatus(201);
        response.setHeader("Cache-Control", "max-age=3600");
        response.setHeader("Content-Disposition", "attachment");
        response.getWriter().print("half an answer");
        stall();
    }

    /** Swallows the interrupt, and goes on as if nothing had happened. */
    @GetMapping("/stubborn")
    Object stubborn(@RequestParam String then, HttpServletResponse response) throws IOException {
        try {
            stall();
        } catch (IllegalStateException swallowed) {
            switch (then) {
                case "insert" -> jdbc.update("INSERT INTO orders VALUES (1)");
                case "flush" -> response.flushBuffer();
                case "redirect" -> response.sendRedirect("json");
                case "forward" -> {
                    return new ModelAndView("forward:/json");
                }
                case "error" -> response.sendError(403);
                case "async" -> {
                    return (Callable<String>) () -> "late";
                }
                case "endless" -> {
                    while (true) {
                        response.getOutputStream().write(new byte[1024]);
                    }
                }
                default -> {}
            }
        }
        return "late";
    }

    @GetMapping("/orders")
    int orders() {
        return jdbc.queryForObject("SELECT count(*) FROM orders", Integer.class);
    }

    /** It never flushes: the container commits the response when it sees fit. */
    @GetMapping("/download")
    void download(@RequestParam long dawdle, HttpServletResponse response) throws Exception {
        response.getOutputStream().write(new byte[DOWNLOAD / 2]);
        Thread.sleep(dawdle);
        response.getOutputStream().write(new byte[DOWNLOAD / 2]);
    }

    @GetMapping("/stream")
    StreamingResponseBody stream(@RequestParam long dawdle) {
        return out -> out.write(future(dawdle).join().getBytes());
    }

    @GetMapping("/events")
    SseEmitter events(@RequestParam long dawdle) throws IOException {
        var events = new SseEmitter();
        events.send("first");
        after(dawdle).execute(() -> {
            try {
                events.send("second");
                events.complete();
            } catch (IOException e) {
                events.completeWithError(e);
            }
        });
        return events;
    }

    @GetMapping("/future")
    CompletableFuture<String> future(@RequestParam long dawdle) {
        return CompletableFuture.supplyAsync(() -> "later", after(dawdle));
    }

    @PostMapping("/upload")
    String upload(@RequestParam MultipartFile file, HttpServletRequest request) throws IOException {
        if (request.getParameter("stall") != null) {
            stall();
        }
        return new String(file.getBytes());
    }

    @PostMapping("/count")
    long count(@RequestParam boolean text, HttpServletRequest request) throws IOException {
        return text
                ? request.getReader().lines().count()
                : request.getInputStream().readAllBytes().length;
    }

    private static Executor after(long millis) {
        return CompletableFuture.delayedExecutor(millis, MILLISECONDS);
    }

    private static void stall() {
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    @Endpoint(id = "intask")
    public static class InTask {
        @ReadOperation
        public boolean inTask() {
            return TaskContext.find().isPresent();
        }
    }
}
