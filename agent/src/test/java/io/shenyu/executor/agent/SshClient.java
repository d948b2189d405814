package io.shenyu.executor.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.jcraft.jsch.ChannelExec;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Session;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.auth.UserAuthNoneFactory;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.command.AbstractCommandSupport;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;

/** JSch, with one session for all calls, against a server whose commands print their own name. */
final class SshClient {
    private SshClient() {}

    static Client start(Rig rig) throws IOException, JSchException {
        SshServer server = rig.closing(SshServer.setUpDefaultServer());
        server.setHost(Rig.HOST);
        server.setKeyPairProvider(new SimpleGeneratorHostKeyProvider());
        server.setUserAuthFactories(List.of(UserAuthNoneFactory.INSTANCE));
        server.setCommandFactory((channel, command) -> new Echo(command, rig.stall));
        server.start();

        Session session = new JSch().getSession("test", Rig.HOST, server.getPort());
        session.setConfig("StrictHostKeyChecking", "no");
        session.connect();
        rig.atEnd(session::disconnect);
        return number -> {
            var channel = (ChannelExec) session.openChannel("exec");
            channel.setCommand(String.valueOf(number));
            try (InputStream output = channel.getInputStream()) {
                channel.connect();
                return Integer.parseInt(new String(output.readAllBytes(), UTF_8));
            } finally {
                channel.disconnect();
            }
        };
    }

    private static final class Echo extends AbstractCommandSupport {
        private final Stall stall;
        private final boolean stalls;

        Echo(String number, Stall stall) {
            super(number, null);
            this.stall = stall;
            this.stalls = Integer.parseInt(number) == Stall.NUMBER;
        }

        @Override
        public void run() {
            if (stalls) {
                stall.arrive();
                stall.released.join();
            }
            try {
                getOutputStream().write(getCommand().getBytes(UTF_8));
                getOutputStream().flush();
                onExit(0);
            } catch (IOException channelClosed) {
                // The client has left.
            }
        }

        @Override
        public void destroy(ChannelSession channel) throws Exception {
            if (stalls) {
                stall.abandoned.complete(null);
            }
            super.destroy(channel);
        }
    }
}
