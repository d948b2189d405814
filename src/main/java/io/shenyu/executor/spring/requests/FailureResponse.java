package io.shenyu.executor.spring.requests;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.shenyu.executor.spring.web.HttpErrors;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.web.server.ResponseStatusException;

/**
 * Answers a request that was rejected or cut off. Not with {@code sendError}: the error page would run with no deadline,
 * and Spring Security may turn it into a 403.
 */
final class FailureResponse {
    /** These describe the answer that is discarded. All others stay, such as those of CORS and of Spring Security. */
    private static final Pattern DISCARDED = Pattern.compile(
            "content-(?!security-policy).*|transfer-encoding|accept-ranges|etag|last-modified|location|refresh"
                    + "|www-authenticate|.*cdn-cache-control|surrogate-control",
            Pattern.CASE_INSENSITIVE);

    private FailureResponse() {}

    static void write(Exception failure, HttpServletResponse response) throws IOException {
        Map<String, List<String>> kept = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : response.getHeaderNames()) {
            if (!DISCARDED.matcher(name).matches()) {
                kept.put(name, List.copyOf(response.getHeaders(name)));
            }
        }
        if (!String.valueOf(kept.get(HttpHeaders.CACHE_CONTROL)).contains("no-store")) {
            kept.put(HttpHeaders.CACHE_CONTROL, List.of("no-store"));
        }
        response.reset();
        kept.forEach((name, values) -> {
            values.stream().limit(1).forEach(value -> response.setHeader(name, value)); // a reset leaves a few
            values.stream().skip(1).forEach(value -> response.addHeader(name, value));
        });

        ResponseStatusException error = HttpErrors.withStatus(failure);
        HttpStatus status = HttpStatus.valueOf(error.getStatusCode().value());
        String body = "{\"type\":\"about:blank\",\"title\":\"" + status.getReasonPhrase() + "\",\"status\":"
                + status.value() + ",\"detail\":\"" + error.getReason() + "\"}";
        response.setStatus(status.value());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        response.getOutputStream().write(body.getBytes(UTF_8));
    }
}
