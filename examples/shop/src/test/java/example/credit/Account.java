package example.credit;

import jakarta.persistence.Entity;
import jakarta.persistence.EntityListeners;
import jakarta.persistence.Id;
import org.hibernate.annotations.Filter;
import org.hibernate.annotations.FilterDef;
import org.springframework.data.annotation.LastModifiedBy;
import org.springframework.data.jpa.domain.support.AuditingEntityListener;

@Entity
@EntityListeners(AuditingEntityListener.class)
@FilterDef(name = "solvent")
@Filter(name = "solvent", condition = "balance > 0")
public class Account {
    @Id
    String owner;

    String password;
    long balance;

    @LastModifiedBy
    String changedBy;
}
