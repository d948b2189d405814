package example.credit;

import jakarta.persistence.EntityManager;
import java.util.List;
import org.hibernate.Session;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Routes {
    private final Accounts accounts;
    private final Journal journal;
    private final Receipt receipt;
    private final EntityManager entities;

    Routes(Accounts accounts, Journal journal, Receipt receipt, EntityManager entities) {
        this.accounts = accounts;
        this.journal = journal;
        this.receipt = receipt;
        this.entities = entities;
    }

    @PostMapping("/me/greeting")
    String greeting() {
        return accounts.greeting();
    }

    @PostMapping("/me/password/{password}")
    void changePassword(@PathVariable String password) {
        accounts.changePassword(password);
    }

    @PostMapping("/me/transfer/{from}/{to}/{amount}")
    String transfer(@PathVariable String from, @PathVariable String to, @PathVariable long amount) {
        accounts.transfer(from, to, amount);
        return receipt.print();
    }

    /** The second transfer must undo the first if it overdraws the account. */
    @PostMapping("/me/two-transfers/{first}/{second}")
    @Transactional
    String twoTransfers(@PathVariable long first, @PathVariable long second) {
        accounts.transfer("ada", "bob", first);
        accounts.transfer("ada", "cy", second);
        if (entities.find(Account.class, "ada").balance < 0) {
            throw new ArithmeticException("overdrawn");
        }
        return receipt.print();
    }

    @PostMapping("/me/bonus")
    @Transactional
    void bonus() {
        accounts.addBonus(entities.find(Account.class, "bob"));
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                journal.record(new Entry("bonus for " + accounts.greeting()));
            }
        });
    }

    @PostMapping("/me/solvent")
    List<String> solvent() {
        entities.unwrap(Session.class).enableFilter("solvent");
        return accounts.owners();
    }

    @ExceptionHandler
    @ResponseStatus(HttpStatus.CONFLICT)
    String overdrawn(ArithmeticException failure) {
        return failure.getMessage();
    }
}
