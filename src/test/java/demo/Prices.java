package demo;

import io.shenyu.executor.spring.BlockingTask;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
public class Prices {
    public static void main(String[] args) {
        SpringApplication.run(Prices.class, args);
    }

    @GetMapping("/price")
    @BlockingTask("prices")
    public String price(@RequestParam("delay") long delay) throws InterruptedException {
        Thread.sleep(delay); // stands for a query or a remote call
        return "42";
    }
}
