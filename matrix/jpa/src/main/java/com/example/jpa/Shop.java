package com.example.jpa;

import jakarta.persistence.EntityManager;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Shop {
    private final Stocks stocks;
    private final EntityManager entities;
    private final JdbcTemplate jdbc;
    private final String sleep;

    Shop(Stocks stocks, EntityManager entities, JdbcTemplate jdbc, @Value("${spring.datasource.url}") String url) {
        this.stocks = stocks;
        this.entities = entities;
        this.jdbc = jdbc;
        this.sleep = url.startsWith("jdbc:postgresql:") ? "SELECT pg_sleep(?)" : "SELECT SLEEP(?)";
    }

    @Transactional
    public void takeOne() {
        stocks.findById(1L).orElseThrow().takeOne();
    }

    /** Writes through JPA, and then runs a slow query through a template, in one transaction. */
    @Transactional
    public void buy(long id, int queryMillis) {
        entities.persist(new Purchase(id));
        entities.flush();
        jdbc.queryForList(sleep, queryMillis / 1000.0);
    }
}
