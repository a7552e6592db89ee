package io.github.redisid.actuate;

import io.github.redisid.internal.core.Engine;
import io.github.redisid.internal.core.TableStatus;
import java.util.List;
import java.util.Map;
import org.springframework.aot.hint.annotation.RegisterReflectionForBinding;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/** {@code /actuator/redisid}: each table as this instance knows it. */
@Endpoint(id = "redisid")
final class TablesEndpoint {

    private final Engine engine;

    TablesEndpoint(Engine engine) {
        this.engine = engine;
    }

    @ReadOperation
    @RegisterReflectionForBinding(TableStatus.class)
    public Map<String, List<TableStatus>> tables() {
        return Map.of("tables", engine.tables());
    }
}
