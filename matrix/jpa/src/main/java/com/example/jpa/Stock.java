package com.example.jpa;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Stock {
    @Id
    private Long id;

    private long amount;

    void takeOne() {
        amount--;
    }
}
