package example.credit;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityListeners;
import jakarta.persistence.Id;
import org.hibernate.annotations.TenantId;
import org.springframework.data.annotation.CreatedBy;
import org.springframework.data.jpa.domain.support.AuditingEntityListener;

/** A line of the journal. */
@Entity
@EntityListeners(AuditingEntityListener.class)
public class Entry {
    @Id
    String note;

    @TenantId
    String tenant;

    @CreatedBy
    String createdBy;

    protected Entry() {}

    Entry(String note) {
        this.note = note;
    }
}
