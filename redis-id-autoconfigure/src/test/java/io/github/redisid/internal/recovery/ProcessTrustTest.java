package io.github.redisid.internal.recovery;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProcessTrustTest {

    private static final long POLL = MILLISECONDS.toNanos(200);

    private final ProcessTrust trust = new ProcessTrust();

    @Test
    void aCrashLoopAndALaterFailbackAreBelieved() {
        for (int poll = 0; poll < 100; poll++) {
            trust.note("process " + poll / 2, poll % 2 == 0, poll * POLL, poll * POLL + 1);
        }
        trust.note("process 0", true, 100 * POLL, 100 * POLL + 1);

        assertThat(trust.isTrusted()).isTrue();
    }

    @ParameterizedTest(name = "interpreters that this instance meets: {0}")
    @ValueSource(ints = {1, 2, 16})
    void aServerWithSeveralInterpretersIsNot(int interpreters) {
        for (int poll = 0; poll <= interpreters; poll++) {
            trust.note("interpreter " + poll % interpreters, true, poll * POLL, poll * POLL + 1);
        }

        assertThat(trust.isTrusted()).isFalse();
    }

    @Test
    void theReplyThatFoundARestartMayArriveAfterALaterOne() {
        trust.note("restarted", false, 1, 5);
        trust.note("restarted", true, 0, 6);

        assertThat(trust.isTrusted()).isTrue();
    }
}
