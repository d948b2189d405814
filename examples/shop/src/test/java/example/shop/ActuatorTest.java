package example.shop;

import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** What an operator reads while a JPA query waits for a lock, under Spring's proxies on one of Tomcat's threads. */
class ActuatorTest extends RunningShop {

    @Test
    void aBlockedQueryShowsItsNameItsDriverAndTheShopsFrames() throws Exception {
        awaitFreeSlots();
        String report;
        CompletableFuture<String> purchase;
        try (var holder = new Database();
                var server = new Database()) {
            holder.execute("BEGIN");
            holder.execute("SELECT * FROM product FOR UPDATE");
            purchase = send("POST", "/products/1/purchases");
            awaitThat("the query waits", () -> server.isRunning("from product"));
            report = send("GET", "/actuator/blockingtasks").get();
        }
        purchase.get();

        assertThat(report).startsWith("200 {\"summary\":{");
        var json = JsonPath.parse(report.substring("200 ".length()));
        assertThat(json.<String>read("summary.db")).contains("1 of 8 in use");
        assertThat(json.<String>read("domains.db.oldestTasks[0].name")).endsWith("Inventory.takeOne");
        assertThat(json.<List<String>>read("domains.db.oldestTasks[0].stack"))
                .hasSizeLessThan(10)
                .anyMatch(frame -> frame.matches(".*org\\.(postgresql|mariadb)\\..*"))
                .map(frame -> frame.replaceAll(".*\\.(\\w+)\\(.*", "$1"))
                .containsSubsequence("findLockedById", "takeOne", "buy");
    }
}
