package example.credit;

import io.shenyu.executor.spring.BlockingTask;
import jakarta.persistence.EntityManager;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.event.TransactionalEventListener;

@Service
@BlockingTask("db")
class Journal {
    private final EntityManager entities;

    Journal(EntityManager entities) {
        this.entities = entities;
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    @TransactionalEventListener
    public void record(Entry entry) {
        entities.persist(entry);
    }
}
