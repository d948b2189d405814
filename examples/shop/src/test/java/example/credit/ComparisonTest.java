package example.credit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Until a limit or a deadline is reached, the application does what it does without the executor. */
class ComparisonTest {

    @ParameterizedTest(name = "virtual threads: {0}")
    @ValueSource(booleans = {false, true})
    void theResponsesAndTheTablesAreTheSame(boolean virtual) {
        assumeTrue(!virtual || Runtime.version().feature() >= 21, "needs virtual threads");
        String threads = "--spring.threads.virtual.enabled=" + virtual;
        List<String> without;
        try (var credit = new RunningCredit(false, threads)) {
            without = visit(credit);
        }
        try (var credit = new RunningCredit(true, threads)) {
            assertThat(visit(credit)).containsExactlyElementsOf(without);
            assertThat(credit.domain("db").stats().submitted()).isGreaterThan(20);
        }

        assertThat(without)
                .contains(
                        "200 ada de south",
                        "200 1,20 in south",
                        "409 overdrawn",
                        "403",
                        "401",
                        "200 [\"ada\",\"bob\",\"cy\"]",
                        "south.account[ada, new, 350, ada]",
                        "south.account[bob, old, 1630, ada]",
                        "south.entry[ada paid 120, south, ada]",
                        "south.entry[bonus for ada de south, south, ada]",
                        "north.account[ada, old, 505, bob]");
    }

    private static List<String> visit(RunningCredit credit) {
        List<String> seen = new ArrayList<>();
        seen.add(post(credit, "south", "ada:old", "/me/greeting"));
        seen.add(post(credit, "south", "ada:old", "/me/password/new"));
        seen.add(post(credit, "south", "ada:old", "/me/greeting"));
        seen.add(post(credit, "south", "ada:new", "/me/transfer/ada/bob/120"));
        seen.add(post(credit, "south", "ada:new", "/me/transfer/bob/ada/120"));
        seen.add(post(credit, "north", "bob:old", "/me/transfer/bob/ada/5"));
        seen.add(post(credit, "south", "ada:new", "/me/two-transfers/10/20"));
        seen.add(post(credit, "south", "ada:new", "/me/two-transfers/30/4000"));
        seen.add(post(credit, "south", "ada:new", "/me/bonus"));
        seen.add(post(credit, "south", "ada:new", "/me/solvent"));
        seen.addAll(RunningCredit.tables());
        return seen;
    }

    /** Leaves out the body of Boot's error page, which has the time in it. */
    private static String post(RunningCredit credit, String tenant, String login, String path) {
        String basic = "Basic " + Base64.getEncoder().encodeToString(login.getBytes(StandardCharsets.UTF_8));
        return credit.post(path, "X-Tenant", tenant, "Authorization", basic, "Accept-Language", "de")
                .join()
                .replaceAll("\\{\"timestamp.*", "")
                .strip();
    }
}
