package example.chain;

import io.shenyu.executor.BlockingTaskExecutor;
import java.util.ArrayList;
import java.util.List;
import org.springframework.boot.builder.SpringApplicationBuilder;
import reactor.core.publisher.Hooks;

/** Starts the gateway and the services, abandons requests whose query waits for a lock, and prints what became of them. */
public final class Chain {
    private static final int WARM_UP = 20;

    /** Each of these takes a whole {@link Customer#PATIENCE_MILLIS}. */
    private static final int PLAIN_REQUESTS = 5;

    private static final String ROW = "%-22s %-9s %8s %10s %10s %10s %16s %10s%n";

    private Chain() {}

    public static void main(String[] arguments) throws Exception {
        Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
            failure.printStackTrace();
            System.exit(1); // the servers' threads would keep the JVM alive
        });
        System.exit(run(System.getenv("DATABASE_URL"), Integer.parseInt(arguments[0])) ? 0 : 1);
    }

    private static boolean run(String url, int requests) throws Exception {
        Hooks.onErrorDropped(afterItsClientLeft -> {}); // the plain route's
        var services =
                BlockingTaskExecutor.builder().domain("service", domain -> {}).build();
        OrderService guarded = OrderService.withExecutor(url, services.domain("service"));
        OrderService plain = OrderService.plain(url);
        var gateway = new SpringApplicationBuilder(OrderGateway.class)
                .properties(
                        "spring.config.name=chain",
                        "orders.guarded-port=" + guarded.port(),
                        "orders.plain-port=" + plain.port())
                .run();
        int port = gateway.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
        var stock = new Stock(url);
        var with = new Customer(port, "/with", guarded, stock);
        var without = new Customer(port, "/without", plain, stock);
        for (int i = 0; i < WARM_UP; i++) {
            with.order();
            without.order();
            with.abandon(i % 2 == 0);
        }

        System.out.println("\nFrom the moment a request is abandoned until its query is gone from PostgreSQL:\n");
        System.out.printf(ROW, "", "executor", "requests", "median", "p99", "longest", "there after 1 s", "committed");
        boolean asPromised = true;
        for (boolean leaves : new boolean[] {true, false}) {
            asPromised &= report(with, "with", leaves, requests, stock) == 0;
            asPromised &= report(without, "without", leaves, PLAIN_REQUESTS, stock) > 0;
        }
        return asPromised;
    }

    /** Returns how many of the abandoned orders were committed. */
    private static long report(Customer customer, String executor, boolean leaves, int requests, Stock stock)
            throws Exception {
        long soldBefore = stock.sold();
        List<Double> millis = new ArrayList<>();
        while (millis.size() < requests) {
            customer.abandon(leaves).ifPresent(millis::add);
        }
        millis.sort(null);
        long committed = stock.sold() - soldBefore;
        System.out.printf(
                ROW,
                leaves ? "The client leaves" : "The deadline passes",
                executor,
                requests,
                percentile(millis, 0.5),
                percentile(millis, 0.99),
                percentile(millis, 1),
                millis.stream().filter(time -> time.isInfinite()).count(),
                committed);
        return committed;
    }

    private static String percentile(List<Double> sorted, double share) {
        double millis = sorted.get((int) Math.ceil(share * sorted.size()) - 1);
        return Double.isInfinite(millis) ? "-" : String.format("%.1f ms", millis);
    }
}
