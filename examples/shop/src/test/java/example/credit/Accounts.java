package example.credit;

import io.shenyu.executor.spring.BlockingTask;
import jakarta.persistence.EntityManager;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.MDC;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.core.userdetails.UsernameNotFoundException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@BlockingTask("db")
class Accounts implements UserDetailsService {
    private final EntityManager entities;
    private final Receipt receipt;
    private final ApplicationEventPublisher events;

    Accounts(EntityManager entities, Receipt receipt, ApplicationEventPublisher events) {
        this.entities = entities;
        this.receipt = receipt;
        this.events = events;
    }

    @Override
    public UserDetails loadUserByUsername(String owner) {
        Account account = entities.find(Account.class, owner);
        if (account == null) {
            throw new UsernameNotFoundException(owner);
        }
        return User.withUsername(owner).password("{noop}" + account.password).build();
    }

    /** Like many a real one, it does nothing if it finds no user. */
    @Transactional
    void changePassword(String password) {
        CreditApplication.user().ifPresent(owner -> entities.find(Account.class, owner).password = password);
    }

    @Transactional
    @PreAuthorize("#from.equals(authentication.name)")
    public void transfer(String from, String to, long amount) {
        entities.find(Account.class, from).balance -= amount;
        entities.find(Account.class, to).balance += amount;
        receipt.add(String.format(LocaleContextHolder.getLocale(), "%.2f in %s", amount / 100.0, MDC.get("tenant")));
        events.publishEvent(new Entry(from + " paid " + amount));
    }

    void addBonus(Account account) {
        account.balance += 1000;
    }

    List<String> owners() {
        return entities.createQuery("select owner from Account order by owner", String.class)
                .getResultList();
    }

    CompletableFuture<List<String>> ownersLater() {
        return CompletableFuture.completedFuture(owners());
    }

    @BlockingTask(value = "db", isolated = true)
    String greeting() {
        return CreditApplication.user().orElse("nobody") + " " + LocaleContextHolder.getLocale() + " "
                + MDC.get("tenant");
    }
}
