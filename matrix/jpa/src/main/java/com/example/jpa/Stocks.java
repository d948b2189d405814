package com.example.jpa;

import org.springframework.data.jpa.repository.JpaRepository;

interface Stocks extends JpaRepository<Stock, Long> {}
