package dev.gyre.examples.spring;

import dev.gyre.Gyre;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Starts the service. */
@SpringBootApplication
public class ChatApplication {
    public static void main(String[] args) {
        SpringApplication.run(ChatApplication.class, args);
    }

    /** All conversations share this, and Spring closes it. */
    @Bean
    Gyre gyre() {
        return Gyre.create();
    }
}
