package example.credit;

import java.util.ArrayList;
import java.util.List;
import org.springframework.stereotype.Component;
import org.springframework.web.context.annotation.RequestScope;

@Component
@RequestScope
class Receipt {
    private final List<String> lines = new ArrayList<>();

    void add(String line) {
        lines.add(line);
    }

    String print() {
        return String.join("; ", lines);
    }
}
