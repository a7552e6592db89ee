package io.github.redisid.support;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Assumptions;

/** A loopback port that drops packets, as a listener does once its backlog is full. */
public final class Firewall {

    private Firewall() {}

    public static int droppingPort(Lab lab) throws IOException {
        ServerSocket listener = lab.closeLater(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
        for (int i = 0; i < 10; i++) {
            try {
                lab.closeLater(new Socket()).connect(listener.getLocalSocketAddress(), 300);
            } catch (SocketTimeoutException e) {
                return listener.getLocalPort();
            } catch (IOException e) {
                break;
            }
        }
        return Assumptions.abort("A full backlog drops no packets on this system");
    }
}
