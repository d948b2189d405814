package com.example.annotated

import io.shenyu.executor.TaskContext
import io.shenyu.executor.TaskTimeoutException
import io.shenyu.executor.spring.BlockingTask
import java.util.concurrent.CompletableFuture
import org.springframework.boot.SpringApplication
import org.springframework.boot.WebApplicationType
import org.springframework.boot.autoconfigure.EnableAutoConfiguration
import reactor.core.publisher.Mono

data class Item(val name: String, val shop: String)

@BlockingTask("prices")
open class Prices {
    @BlockingTask("prices", key = "#item.shop")
    open fun price(item: Item, currency: String = "EUR") = "${item.name} in $currency from ${domain()}"

    open fun future() = CompletableFuture.completedFuture(domain())

    open fun mono() = Mono.just(domain())

    @BlockingTask("quick")
    open fun slow() = Thread.sleep(60_000)

    @BlockingTask("quick", timeout = "\${patience:1h}", isolated = true)
    open fun isolated(caller: Thread) =
        "moved ${caller != Thread.currentThread()}, patient ${TaskContext.current().remaining().toMinutes() > 50}"

    private fun domain() = TaskContext.current().domain()
}

class Final {
    @BlockingTask("prices")
    fun price() = 1
}

open class Suspending {
    @BlockingTask("prices")
    open suspend fun price() = 1
}

@EnableAutoConfiguration
open class Application

/** Starts with the bean that the first argument names, and prints what [Prices] answers. */
fun main(args: Array<String>) {
    val application = SpringApplication(Application::class.java, Class.forName("com.example.annotated.${args[0]}"))
    application.setWebApplicationType(WebApplicationType.NONE)
    application.run(*args).use { context ->
        val prices = context.getBean(Prices::class.java)
        println("answer: ${prices.price(Item("tea", "corner"))}")
        println("answer: ${prices.future().get()}")
        println("answer: ${prices.mono().block()}")
        println("answer: ${prices.isolated(Thread.currentThread())}")
        try {
            prices.slow()
        } catch (timeout: TaskTimeoutException) {
            println("answer: timeout in ${timeout.domain()}")
        }
    }
}
