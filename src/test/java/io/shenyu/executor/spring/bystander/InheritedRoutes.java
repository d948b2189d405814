package io.shenyu.executor.spring.bystander;

import org.springframework.web.bind.annotation.GetMapping;

/** A route that never uses the executor, and whose return type no subclass in another package can name. */
public abstract class InheritedRoutes {

    @GetMapping("/inherited")
    public Greeting greet() {
        return new Greeting("hello");
    }

    record Greeting(String text) {}
}
