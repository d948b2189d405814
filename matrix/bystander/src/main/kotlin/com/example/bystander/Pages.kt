package com.example.bystander

import org.springframework.core.env.Environment
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.RequestParam
import org.springframework.web.bind.annotation.RestController

/** Kotlin computes these defaults from the controller's fields, which a stand-in for the controller would lack. */
@RestController
open class Pages(private val environment: Environment) {
    private val limit = 20

    @GetMapping("/from-field")
    open fun fromField(@RequestParam size: Int = limit) = "size=$size"

    @GetMapping("/from-bean")
    open fun fromBean(@RequestParam host: String = environment.getRequiredProperty("server.address")) = "host=$host"
}
