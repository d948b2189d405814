package com.example.jpa;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Purchase {
    @Id
    private Long id;

    protected Purchase() {}

    Purchase(long id) {
        this.id = id;
    }
}
